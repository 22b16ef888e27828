"""What the views of a recurrent run draw."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nnstudio.dynamics.guarantees import Guarantee
from nnstudio.dynamics.limit import Limit
from nnstudio.model.arrays import Floats, Integers
from nnstudio.model.recurrent import RecurrentSetup

if TYPE_CHECKING:
    from nnstudio.dynamics.walker import Tick


class Trace(NamedTuple):
    """The run's recent past, a row for each recorded position. Its arrays never change."""

    positions: Integers
    times: Floats  # in sweeps or time units
    whole: np.ndarray  # whether the row ends a sweep
    states: Floats
    outputs: Floats  # the states, except in continuous time
    energies: Floats  # E and the pair energy

    def rows(self, part: slice | np.ndarray) -> "Trace":
        return Trace._make(array[part] for array in self)

    def joined(self, later: "Trace") -> "Trace":
        return Trace._make(map(np.concatenate, zip(self, later, strict=True)))

    def since(self, time: float) -> "Trace":
        return self.rows(slice(int(np.searchsorted(self.times, time)), None))


@dataclass(frozen=True, eq=False)
class RecurrentFrame:
    setup: RecurrentSetup
    trace: Trace  # its last row is now
    tick: "Tick | None"  # the last one, in discrete time
    weights: Floats
    guarantee: Guarantee
    limit: Limit | None  # once it is known

    @property
    def time(self) -> float:
        return float(self.trace.times[-1])

    @property
    def state(self) -> Floats:
        return self.trace.states[-1]

    @property
    def outputs(self) -> Floats:
        return self.trace.outputs[-1]

    @property
    def active(self) -> Integers:
        return self.tick.active if self.tick else np.empty(0, np.int64)

    @property
    def cycling(self) -> Integers:
        return self.limit.cycling if self.limit else np.empty(0, np.int64)

    def outputs_before_tick(self) -> Floats:
        before = self.outputs.copy()
        if self.tick:
            before[self.tick.active] = self.tick.old
        return before

    def rate(self, i: int) -> float:
        """du_i/dt, in continuous time."""
        network = self.setup.network
        pull = self.weights[i] @ self.outputs + network.bias[i] - self.state[i]
        return float(pull / network.tau[i])
