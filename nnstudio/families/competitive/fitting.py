"""Train competitive neurons from Python, and use them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.dataset import Dataset, columns_of
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED
from nnstudio.core.work import finished
from nnstudio.families.competitive.diagnosis import Diagnosis, EndOfRun, diagnosing
from nnstudio.families.competitive.measures import Measures, measuring
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.prototypes import Prototypes
from nnstudio.families.competitive.rules import LVQ, AnyRule, KMeans, Kohonen
from nnstudio.families.competitive.setup import (
    EPOCHS,
    CompetitiveLayer,
    CompetitiveSetup,
    check_classes,
    check_magnitudes,
    check_work,
)
from nnstudio.families.competitive.training import CompetitiveTask, Trained, training
from nnstudio.jit.nearest import Points, check_centre_count

_EPOCHS = replace(EPOCHS, low=0)


@dataclass(frozen=True, eq=False)
class CompetitiveFit:
    """`errors` holds the quantisation error before training, and after each epoch."""

    network: Prototypes
    errors: Floats
    epochs: int  # that were completed
    _task: CompetitiveTask = field(repr=False)
    _data: Dataset = field(repr=False)
    _trained: Trained = field(repr=False)

    @cached_property
    def _measures(self) -> Measures:
        task, grid = self._task, self.network.lattice
        layer = CompetitiveLayer(grid.layout, grid.rows, grid.columns, len(self.network))
        rule: AnyRule = task.rule  # type: ignore[assignment]
        setup = CompetitiveSetup(self._data, rule, layer, max(1, task.epochs), task.network)
        return finished(measuring(CompetitiveProblem(setup, task.seed), self.network.weights))

    @property
    def topographic_error(self) -> float | None:
        """None unless the network was trained as a Kohonen map."""
        return self._measures.topographic_error

    @property
    def hits(self) -> Integers:
        return self._measures.hits

    @property
    def tour(self) -> Integers | None:
        """Of a ring: the rows of the data, in the order of their winners."""
        ring = isinstance(self._task.rule, Kohonen) and self.network.layout == "ring"
        return self._measures.tour if ring else None

    @cached_property
    def finding(self) -> Diagnosis:
        """The diagnosis with its evidence and a remedy. It is worked out when first asked for."""
        trained = self._trained
        return finished(diagnosing(EndOfRun(self._measures, trained.escaped, trained.settled)))

    @property
    def diagnosis(self) -> str:
        return self.finding.name


def train(
    network: Prototypes, data: Dataset, trainer: AnyRule, epochs: int = 20, seed: int = 0
) -> CompetitiveFit:
    """With no scaling. It stops early if k-means comes to rest, or if a neuron runs away."""
    if not isinstance(data, Dataset) or not isinstance(trainer, AnyRule):
        raise InputError("Competitive neurons learn from a Dataset, by a competitive rule.")
    network.check_inputs(data.inputs)
    check_work(len(data), *network.weights.shape)
    check_magnitudes(data, network)
    labels = None
    if isinstance(trainer, KMeans):
        check_centre_count(len(network), len(data))
    elif isinstance(trainer, LVQ):
        check_classes(data)
        if network.labels is None:
            raise InputError("LVQ needs a class for each neuron: pass `labels` to Prototypes.")
        if network.labels.max() >= len(data.class_labels):
            raise InputError("A neuron has a class that the data does not have.")
        labels = data.labels
    limits = _EPOCHS.checked(epochs), SEED.checked(seed)
    task = CompetitiveTask(network, Points(data.inputs), labels, trainer, *limits)
    trained = finished(training(task))
    done = trained.steps // task.epoch_steps
    result = network.replace(weights=trained.weights)
    return CompetitiveFit(result, trained.errors, done, task, data, trained)


def predict(network: Prototypes, inputs: ArrayLike) -> Integers | int:
    """The number of each row's winner, from 0. `network.labels[winners]` are LVQ's classes.

    A flat list is one pattern, and gives one number; for a single input it is a column.
    """
    table = columns_of(inputs, Message("Inputs"))
    single = np.ndim(inputs) == 1 and network.weights.shape[1] > 1
    table = table.T if single else table
    network.check_inputs(table)
    if not len(table):
        return np.zeros(0, np.int64)
    winners = finished(Points(table).searching(network.weights)).winners
    return int(winners[0]) if single else winners
