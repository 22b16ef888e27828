"""A discrete-time run in progress."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.core.activations import LOGISTIC, SIGN, STEP
from nnstudio.core.arrays import Floats, Integers, aligned_copy, aligned_zeros
from nnstudio.families.recurrent.dynamics import Annealing, Dynamics
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.orders import GROUP
from nnstudio.families.recurrent.simulation import stepping_kernels as stepping
from nnstudio.families.recurrent.simulation.kernel_inputs import network_arrays, schedule_of
from nnstudio.families.recurrent.simulation.neuron_kernels import fields_from_level
from nnstudio.jit.activation_kernels import activate_all
from nnstudio.jit.interpreter import Interpreter, Result

_INTERPRETED_UP_TO = 128  # neurons


@dataclass(frozen=True)
class Tick:
    """The numbers that a tick really used, one entry for each active neuron."""

    active: Integers
    old: Floats
    new: Floats
    fields: Floats
    gain: float
    probabilities: Floats | None = None  # of stochastic neurons
    draws: Floats | None = None


class DiscreteRun:
    def __init__(
        self,
        network: Network,
        start: Floats,
        dynamics: Dynamics,
        seed: int = 0,
        annealing: Annealing | None = None,
    ) -> None:
        size = network.size
        self.network, self.dynamics = network, dynamics
        self.net = network_arrays(network, dynamics)
        self.schedule = schedule_of(network, dynamics, seed, annealing)
        u, x, old, new, field, draw = aligned_zeros(6, size)
        active, counts = np.zeros(size, np.int64), np.zeros(6, np.int64)
        self.arrays = stepping.RunArrays(
            x, u, active, old, new, field, draw, np.arange(size), counts
        )
        # Products with outputs of 0 and ±1 are exact, so Python and machine code agree.
        self._interpretable = size <= _INTERPRETED_UP_TO and self.net.code in (SIGN, STEP)
        self.place(start)

    def call(self, kernel: Callable[..., Result], *arguments: Any) -> Result:
        """A kernel whose first argument is the network."""
        if self._interpretable:
            return Interpreter.call(kernel, self.net, *arguments)
        return kernel(self.net, *arguments)

    def place(self, state: Floats) -> None:
        self.arrays.x[:] = state
        self.arrays.counts[stepping.ACTIVE] = 0  # no tick led here
        if self.net.tracked:
            x, u, rows = self.arrays.x, self.arrays.u, self.arrays.active
            self.call(fields_from_level, self.network.matrix.row_sums, x, u, rows)

    @property
    def state(self) -> Floats:
        return self.arrays.x

    @property
    def tick(self) -> int:
        return int(self.arrays.counts[stepping.TICK])

    @property
    def ticks_per_sweep(self) -> float:
        return self.schedule.ticks_per_sweep

    @property
    def random(self) -> bool:
        return self.schedule.kind >= GROUP

    def advance(self, ticks: int) -> float:
        return self.call(stepping.advance, self.schedule, self.arrays, ticks)

    def record(self, ticks: Integers) -> tuple[Floats, Floats]:
        """The state at each of these ticks, ascending, and its E and pair energy."""
        states, energies = np.empty((len(ticks), self.network.size)), np.empty((len(ticks), 2))
        self.call(stepping.record, self.schedule, self.arrays, ticks, states, energies)
        return states, energies

    def ticks_in_a_slice(self) -> int:
        """About two milliseconds of them."""
        neuron = self.net.links.shape[1] + 30 if len(self.net.links) else self.network.size + 100
        cost = len(self.schedule.members) * neuron / self.ticks_per_sweep
        return max(1, int(4e6 / cost))

    def record_some(self, ticks: Integers, slices: int = 1) -> tuple[Floats, Floats]:
        """`record`, for as many of the ticks as so many slices of work reach."""
        most, size = slices * self.ticks_in_a_slice(), self.network.size
        record_cost = size * (min(size, 100) if self.net.tracked else size)
        reached = ticks[: 1 + slices * 4_000_000 // record_cost]
        if reached[-1] > self.tick + most:
            reached = reached[: np.searchsorted(reached, self.tick + most, "right")]
        if not len(reached):
            self.advance(most)
        return self.record(reached)

    def saved(self) -> stepping.RunArrays:
        saved = stepping.RunArrays._make(map(np.ndarray.copy, self.arrays))
        return saved._replace(u=aligned_copy(saved.u[None])[0])

    def restore(self, saved: stepping.RunArrays) -> None:
        for array, source in zip(self.arrays, saved, strict=True):
            array[:] = source

    def copy(self) -> "DiscreteRun":
        twin = object.__new__(DiscreteRun)
        twin.__dict__.update(self.__dict__, arrays=self.saved())
        return twin

    def take_over(self, earlier: "DiscreteRun") -> None:
        """Go on from where a run of another network or schedule has got to."""
        self.restore(earlier.arrays)
        self.place(self.network.nearest_state(earlier.state))
        counts = self.arrays.counts
        if self.ticks_per_sweep != earlier.ticks_per_sweep:  # the next sweep begins at once
            sweeps = math.ceil((earlier.tick - 0.5) / earlier.ticks_per_sweep)
            counts[stepping.TICK] = int(sweeps * self.ticks_per_sweep + 0.5)
        counts[stepping.PLACE] = self.tick % (len(self.schedule.offsets) - 1)
        counts[stepping.LAST_CHANGE] = self.tick

    def last_tick(self) -> Tick | None:
        arrays = self.arrays
        count = arrays.counts[stepping.ACTIVE]
        if not count:
            return None
        by_index = np.argsort(arrays.active[:count])
        fields = arrays.field[by_index]
        gain = self.call(stepping.gain_at, self.schedule, self.tick - 1)
        used = arrays.active[by_index], arrays.old[by_index], arrays.new[by_index], fields, gain
        if self.network.activation != "stochastic":
            return Tick(*used)
        probabilities = np.empty(count)
        activate_all(LOGISTIC, 2 * gain, fields, probabilities)
        return Tick(*used, probabilities, arrays.draw[by_index])
