"""Competitive neurons: points among the inputs, which may also have places on a grid."""

from functools import cached_property
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, Integers, checked_array, frozen
from nnstudio.core.dataset import columns_of
from nnstudio.core.limits import MAX_CLASSES, MAX_NEURONS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice
from nnstudio.core.values import Value

MAX_WEIGHTS = 2_000_000
LAYOUTS = {
    "rectangular": Message("Rectangular"),
    "hexagonal": Message("Hexagonal"),
    "ring": Message("Ring"),
}
_LAYOUT = Choice(Message("Grid"), Message("Grid"), options=LAYOUTS)


class Lattice(Value, frozen=True):
    """Neurons are numbered row by row, and neighbours are 1 apart.

    Every second row of a hexagonal grid lies half a step to the right.
    """

    rows: int
    columns: int
    layout: str

    @property
    def is_line(self) -> bool:
        return min(self.rows, self.columns) == 1

    @property
    def span(self) -> float:
        """The longer side, in steps. No two neurons of a ring are more than half of it apart."""
        return self.columns / 2 if self.layout == "ring" else max(self.rows, self.columns)

    @cached_property
    def places(self) -> Floats:
        row, column = np.divmod(np.arange(self.rows * self.columns), self.columns)
        if self.layout == "hexagonal":
            return np.column_stack([column + row % 2 / 2, row * np.sqrt(0.75)])
        return np.column_stack([column, row]).astype(float)

    def distances(self, first: Any, second: Any) -> Floats:
        """Between neurons, by their numbers."""
        gaps = np.linalg.norm(self.places[first] - self.places[second], axis=-1)
        return np.minimum(gaps, self.columns - gaps) if self.layout == "ring" else gaps

    @cached_property
    def links(self) -> Integers:
        """Each pair of neighbours, once."""
        count, width = self.rows * self.columns, self.columns
        steps = np.unique([1, max(1, width - 1), width, width + 1])
        first = np.repeat(np.arange(count), len(steps))
        pairs = np.column_stack([first, first + np.tile(steps, count)])
        pairs = pairs[pairs[:, 1] < count]
        return pairs[self.distances(*pairs.T) < 1.01]

    @cached_property
    def triangles(self) -> Integers:
        """They tile the grid, and all go round it the same way."""
        index = np.arange(self.rows * self.columns).reshape(self.rows, -1)
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        shifted = (np.arange(self.rows - 1) % 2 == 1)[:, None] & (self.layout == "hexagonal")
        halves = (a, b, np.where(shifted, c, d)), (np.where(shifted, a, b), c, d)
        return np.concatenate([np.stack(half, axis=-1).reshape(-1, 3) for half in halves])


class Prototypes(Value, frozen=True):
    """`weights` has a row for each neuron. `grid` is (rows, columns), or one row if it is None.

    For LVQ, `labels` gives each neuron's class, counted from 0.
    """

    weights: np.ndarray
    grid: tuple[int, int] | None = None
    layout: str = "rectangular"
    labels: np.ndarray | None = None

    def _validate(self) -> None:
        self._set("weights", columns_of(self.weights, Message("Weights")))
        check_size(*self.weights.shape)
        _LAYOUT.checked(self.layout)
        if self.grid is not None:
            self._set("grid", self._checked_grid())
        if self.labels is not None:
            labels = checked_array(self.labels, Message("Classes"), 1)
            whole = ((labels % 1 == 0) & (labels >= 0) & (labels < MAX_CLASSES)).all()
            if len(labels) != len(self) or not whole:
                raise InputError("Give each neuron a class: a whole number, counted from 0.")
            self._set("labels", frozen(labels.astype(np.int64)))

    def _checked_grid(self) -> tuple[int, int]:
        sides = list(self.grid) if isinstance(self.grid, tuple | list | np.ndarray) else []
        whole = len(sides) == 2 and all(isinstance(s, int | np.integer) and s > 0 for s in sides)
        if not whole or sides[0] * sides[1] != len(self):
            raise InputError(
                "The grid's rows times its columns must equal the number of neurons, {count}.",
                count=len(self),
            )
        if self.layout == "ring" and sides[0] != 1:
            raise InputError("A ring has one row of neurons.")
        return int(sides[0]), int(sides[1])

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def lattice(self) -> Lattice:
        return Lattice(*(self.grid or (1, len(self))), self.layout)

    def check_inputs(self, inputs: Floats) -> None:
        if inputs.shape[1] != self.weights.shape[1]:
            raise InputError(
                "Each neuron has {needed} weights, but each pattern has {count} inputs.",
                needed=self.weights.shape[1],
                count=inputs.shape[1],
            )


def check_size(neurons: int, inputs: int) -> None:
    if not neurons or not inputs:
        raise InputError("There must be at least one neuron, with at least one weight.")
    if neurons > MAX_NEURONS:
        raise InputError(
            "That is {count} neurons, and the limit is {limit}.", count=neurons, limit=MAX_NEURONS
        )
    if neurons * inputs > MAX_WEIGHTS:
        raise InputError(
            "That is {count} weights, and the limit is {limit}.",
            count=neurons * inputs,
            limit=MAX_WEIGHTS,
        )
