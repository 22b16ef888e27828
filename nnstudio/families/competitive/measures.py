"""What can be said of a set of weights on the data: errors, hits, classes, folds and the tour."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.work import Work
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.prototypes import Lattice
from nnstudio.jit.nearest import Nearest

QUANTISATION, TOPOGRAPHIC, MISTAKES, TEST_MISTAKES = range(4)  # the columns of a run's errors
_FAR_APART = 2.01  # steps on the grid
_SEGMENTS_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class Measures:
    problem: CompetitiveProblem
    weights: Floats
    found: Nearest

    @property
    def grid(self) -> Lattice:
        return self.problem.setup.grid

    @property
    def is_counted(self) -> bool:
        """Whether the patterns' winners have been found."""
        return bool(len(self.found.winners))

    @cached_property
    def error(self) -> float:
        return self.found.mean_distance

    @cached_property
    def hits(self) -> Integers:
        return np.bincount(self.found.winners, minlength=len(self.weights))

    @property
    def dead(self) -> Integers:
        return np.flatnonzero(self.hits == 0)

    @cached_property
    def _separations(self) -> Floats:
        """On the grid, between each pattern's two nearest neurons."""
        if self.found.runners_up is None:
            return np.zeros(1)
        return self.grid.distances(self.found.winners, self.found.runners_up)

    @property
    def topographic_error(self) -> float | None:
        return float((self._separations > 1.01).mean()) if self.problem.setup.is_map else None

    @property
    def torn_share(self) -> float:
        """Of the patterns whose two nearest neurons are more than two steps apart."""
        return float((self._separations > _FAR_APART).mean())

    @cached_property
    def folded_share(self) -> float:
        """With two inputs: the share of the net's area that lies face down."""
        a, b, c = self.weights[self.grid.triangles].transpose(1, 0, 2)
        areas = _cross(b - a, c - a)
        up, down = areas[areas > 0].sum(), -areas[areas < 0].sum()
        return float(min(up, down) / (up + down)) if up + down else 0.0

    @property
    def is_tour(self) -> bool:
        """Whether there are neurons enough on a ring for each pattern to have its own."""
        return self.problem.setup.is_ring and len(self.found.winners) <= len(self.weights)

    @cached_property
    def crossings(self) -> int:
        """With two inputs: how often a chain, a ring or its tour crosses itself."""
        if self.is_tour:
            stops = self.problem.points.rows[self.tour]
            return _crossings(stops, np.roll(stops, -1, axis=0))
        return _crossings(*self.weights[self.grid.links].transpose(1, 0, 2))

    @cached_property
    def tour(self) -> Integers:
        """The rows in their winners' order, from the first row. Those that share a winner go in
        the direction of the ring."""
        winners, w = self.found.winners, self.weights
        direction = np.roll(w, -1, axis=0) - np.roll(w, 1, axis=0)
        along = np.einsum("ij,ij->i", self.problem.points.rows, direction[winners])
        order = np.lexsort((along, winners))
        return np.roll(order, -int(order.argmin()))

    @cached_property
    def legs(self) -> Floats:
        """From each stop to the next, in the units of the data."""
        stops = self.problem.data.inputs[self.tour]
        return np.linalg.norm(np.roll(stops, -1, axis=0) - stops, axis=1)

    @property
    def tour_length(self) -> float:
        return float(self.legs.sum())

    @cached_property
    def class_hits(self) -> Integers | None:
        """For each neuron, the patterns of each class that it wins."""
        if (labels := self.problem.labels) is None:
            return None
        shape = len(self.weights), len(self.problem.data.class_labels)
        places = self.found.winners * shape[1] + labels
        return np.bincount(places, minlength=shape[0] * shape[1]).reshape(shape)

    @cached_property
    def classes(self) -> Integers | None:
        """Each neuron's: its own in LVQ, or else the commonest that it wins, or −1 with no hits."""
        if self.problem.setup.classifies or self.class_hits is None:
            return self.problem.setup.neuron_labels
        return np.where(self.hits > 0, self.class_hits.argmax(axis=1), -1)

    def confusion(self, test: bool) -> Integers:
        """For LVQ: a row for each true class, and a column for each answer."""
        problem, count = self.problem, len(self.problem.data.class_labels)
        assert self.classes is not None and problem.data.labels is not None
        winners = (problem.test_points.nearest(self.weights) if test else self.found).winners
        true = problem.data.labels[problem.test_rows if test else problem.rows]
        places = true * count + self.classes[winners]
        return np.bincount(places, minlength=count * count).reshape(count, count)

    def accuracy(self, test: bool) -> float | None:
        if not self.problem.setup.classifies or (test and not len(self.problem.test_rows)):
            return None
        table = self.confusion(test)
        return float(table.trace() / table.sum())

    def errors(self) -> Floats:
        """A row of a run's errors, with NaN for those that do not apply."""
        accuracies = np.array([self.accuracy(False), self.accuracy(True)], float)
        return np.append(np.array([self.error, self.topographic_error], float), 1 - accuracies)

    @cached_property
    def link_lengths(self) -> Floats:
        first, second = self.grid.links.T
        return np.linalg.norm(self.weights[first] - self.weights[second], axis=1)

    @cached_property
    def u_matrix(self) -> Floats:
        """Each neuron's mean distance to its neighbours on the grid."""
        ends, count = self.grid.links.ravel(), len(self.weights)
        totals = np.bincount(ends, np.repeat(self.link_lengths, 2), count)
        return totals / np.maximum(np.bincount(ends, minlength=count), 1)


def measuring(problem: CompetitiveProblem, weights: Floats) -> Work[Measures]:
    two = problem.setup.is_map and len(weights) > 1
    return Measures(problem, weights, (yield from problem.points.searching(weights, two)))


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _crossings(starts: Floats, ends: Floats) -> int:
    """Segments that only touch, or that overlap along one line, do not cross."""
    total, tiny = 0, 1e-12 * float(np.ptp(starts, axis=0).max() if len(starts) else 0) ** 2

    def straddles(a: Floats, b: Floats, c: Floats, d: Floats) -> np.ndarray:
        first, second = _cross(b - a, c - a), _cross(b - a, d - a)
        return (np.minimum(first, second) < -tiny) & (np.maximum(first, second) > tiny)

    for k in range(0, len(starts), _SEGMENTS_AT_ONCE):
        a, b = (each[k : k + _SEGMENTS_AT_ONCE, None] for each in (starts, ends))
        total += int((straddles(a, b, starts, ends) & straddles(starts, ends, a, b)).sum())
    return total // 2
