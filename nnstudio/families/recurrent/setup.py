"""Everything that the Dynamics workspace edits."""

import math
from typing import Annotated, Any

import numpy as np

from nnstudio.core.arrays import checked_array
from nnstudio.core.engine import Setup
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import RESTARTS, Flag
from nnstudio.core.pixels import near_square
from nnstudio.core.values import Value, same
from nnstudio.families.recurrent.dynamics import (
    Annealing,
    ContinuousTime,
    Dynamics,
    Sequential,
    checked_start,
)
from nnstudio.families.recurrent.memory.patterns import Memory
from nnstudio.families.recurrent.network import Network

STEPS_IN_A_TIME_UNIT = 20  # of continuous time, as the window shows it


class RecurrentSetup(Value, Setup, frozen=True, tag="recurrent"):
    network: Network
    start: np.ndarray
    dynamics: Dynamics = Sequential()
    annealing: Annealing = Annealing()  # acts on stochastic neurons alone
    memory: Memory = Memory()
    symmetric: Annotated[
        bool,
        Flag(
            Message("Symmetric"),
            Message(
                "Keeps the weights equal in both directions. Turning this on replaces each such "
                "pair by its mean."
            ),
        ),
    ] = True
    no_self_links: Annotated[
        bool,
        Flag(Message("No self-links"), Message("Keeps the diagonal of the matrix at zero.")),
    ] = True
    restarts: Annotated[bool, RESTARTS] = True
    columns: int | None = None  # of the pixel grid; None is as near a square as can be
    positions: np.ndarray | None = None  # in the graph, one (x, y) a neuron; None is automatic

    def _validate(self) -> None:
        self._set("start", checked_start(self.network, self.start, self.dynamics))
        size, matrix = self.network.size, self.network.matrix
        if self.symmetric and not matrix.symmetric:
            raise InputError("“Symmetric” is turned on, but the weights are not symmetric.")
        if self.no_self_links and matrix.diagonal.any():
            raise InputError("Turn off “No self-links” to set a self-link.")
        if any(len(pattern.pixels) != size for pattern in self.memory.patterns):
            raise InputError("Each pattern needs one pixel for each neuron.")
        if self.columns is not None and not 1 <= self.columns <= size:
            raise InputError("The grid cannot have more columns than there are neurons.")
        if self.positions is not None:
            self._set("positions", checked_array(self.positions, Message("Positions"), 2))
            if self.positions.shape != (size, 2):
                raise InputError("Each neuron needs one position in the graph.")

    @classmethod
    def default(cls) -> "RecurrentSetup":
        return cls(Network([[0, -1, -3], [-1, 0, 2], [-3, 2, 0]]), np.array([1, 1, -1]))

    @classmethod
    def empty(cls) -> "RecurrentSetup":
        return cls(Network(np.zeros((2, 2))), np.ones(2))

    @property
    def run_inputs(self) -> tuple[Any, ...]:
        stored = tuple(pattern.pixels for pattern in self.memory.stored)
        return self.network, self.start, self.dynamics, self.annealing, stored, self.ready

    @property
    def ready(self) -> bool:
        return self.memory.weights_from != "pending"

    def continues(self, earlier: "RecurrentSetup") -> bool:
        return same(self.start, earlier.start) and self.continuous == earlier.continuous

    def clock(self, rounds: int, steps: int) -> Message:
        if self.continuous:
            return Message("time {time:.2f}", time=rounds + steps / STEPS_IN_A_TIME_UNIT)
        if steps:
            return Message("sweep {sweeps}, tick {ticks}", sweeps=rounds + 1, ticks=steps)
        return Message("sweep {sweeps}", sweeps=rounds)

    @property
    def continuous(self) -> bool:
        return isinstance(self.dynamics, ContinuousTime)

    @property
    def state_letter(self) -> str:
        """The state is the outputs x or, in continuous time, the potentials u."""
        return "u" if self.continuous else "x"

    @property
    def grid(self) -> tuple[int, int]:
        """Rows and columns of the pixel grid. Its last row may be short."""
        size = self.network.size
        columns = self.columns or (size if size <= 5 else near_square(size)[1])
        return math.ceil(size / columns), columns


SETUP = RecurrentSetup
