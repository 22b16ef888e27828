"""A setup and a seed, worked into what training needs: the split, the scaling and the start."""

from functools import cached_property

import numpy as np

from nnstudio.core.arrays import Floats, Integers, frozen
from nnstudio.core.dataset import Dataset
from nnstudio.core.principal_components import principal_components
from nnstudio.core.scale import Scale, standardising
from nnstudio.core.work import finished
from nnstudio.families.competitive.prototypes import Prototypes
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.families.competitive.training import CompetitiveTask
from nnstudio.files.columns import input_columns
from nnstudio.jit.nearest import Points, spreading_centres

_NEAR = 0.1  # deviations from the mean, within which neurons start near the centre
_SAMPLE = 3000  # patterns that stand for more
_WIDE = 500  # inputs: with more, fewer patterns must do


def _scale(data: Dataset, inputs: Floats) -> Scale:
    """The inputs of a column of text stay 0 or 1. Standardised, they would outweigh the numbers."""
    centres, units = standardising(inputs).columns(inputs.shape[1])
    for column in input_columns(data):
        if column.categories:
            centres[column.inputs], units[column.inputs] = 0, 1
    return Scale(centres, units)


class CompetitiveProblem:
    def __init__(self, setup: CompetitiveSetup, seed: int) -> None:
        self.setup, self.seed = setup, seed
        self.test_rows = self._held_out()
        self.rows = np.delete(np.arange(len(setup.data)), self.test_rows)
        self.data = data = setup.data.filled_from(self.rows)
        inputs = data.inputs[self.rows] if len(self.test_rows) else data.inputs
        self.scale = _scale(data, inputs) if setup.scaled else Scale()
        self.points = Points(self.scale.applied(inputs) if setup.scaled else inputs)
        self.labels = None if data.labels is None else frozen(data.labels[self.rows])

    def _held_out(self) -> Integers:
        rng, labels = np.random.default_rng([self.seed, 2]), self.setup.data.labels
        parts = [
            rng.permutation(np.flatnonzero(labels == label))[:count]
            for label, count in enumerate(self.setup.test_counts)
        ]
        return np.sort(np.concatenate([np.zeros(0, np.int64), *parts]))

    @cached_property
    def task(self) -> CompetitiveTask:
        setup, grid = self.setup, self.setup.grid
        weights = self.scale.applied(setup.start.weights) if setup.start else self._drawn_weights()
        network = Prototypes(weights, (grid.rows, grid.columns), grid.layout, setup.neuron_labels)
        return CompetitiveTask(
            network, self.points, self.labels, setup.rule, setup.epochs, self.seed
        )

    @cached_property
    def test_points(self) -> Points:
        return Points(self.scale.applied(self.data.inputs[self.test_rows]))

    @cached_property
    def input_ranges(self) -> tuple[Floats, Floats]:
        inputs = self.data.inputs[self.rows]
        return inputs.min(axis=0), inputs.max(axis=0)

    @cached_property
    def spread(self) -> float:
        """The mean distance from the patterns to their mean: the error of a single neuron."""
        return float(np.sqrt(self.points.nearest(self.mean[None]).squares).mean())

    @cached_property
    def mean(self) -> Floats:
        return self.points.rows.mean(axis=0)

    @cached_property
    def components(self) -> Floats:
        """The first two principal axes, as columns."""
        rows = self.points.rows
        sample = rows[:: 1 + len(rows) // (_SAMPLE if rows.shape[1] <= _WIDE else _WIDE)]
        found = principal_components(sample, centred=True)
        assert found
        return np.pad(found.axes[:2], ((0, max(0, 2 - len(found.axes))), (0, 0))).T

    def _drawn_weights(self) -> Floats:
        """For LVQ, each neuron is placed among the patterns of its own class."""
        rng, classes = np.random.default_rng([self.seed, 0]), self.setup.neuron_labels
        if classes is None:
            return self._placed(self.points, self.setup.neuron_count, rng)
        weights = np.empty((len(classes), self.points.rows.shape[1]))
        for label in np.unique(classes):
            own = Points(self.points.rows[self.labels == label])
            weights[classes == label] = self._placed(own, int((classes == label).sum()), rng)
        return weights

    def _placed(self, points: Points, count: int, rng: np.random.Generator) -> Floats:
        x, way = points.rows, self.setup.layer.first
        if way == "centre":
            return x.mean(axis=0) + _NEAR * x.std(axis=0) * rng.uniform(-1, 1, (count, x.shape[1]))
        if way == "box":
            return rng.uniform(x.min(axis=0), x.max(axis=0), (count, x.shape[1]))
        if way == "spread" and count <= len(x):
            if len(x) > (most := max(_SAMPLE, count)):
                points = Points(x[rng.choice(len(x), most, replace=False)])
            return finished(spreading_centres(points, count, rng))
        return x[rng.choice(len(x), count, replace=count > len(x))]
