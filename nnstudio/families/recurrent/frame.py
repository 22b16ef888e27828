"""What the views of a recurrent run draw."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.engine import Frame
from nnstudio.core.messages import Message
from nnstudio.core.noise import denoised, sum_scale
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.discrete_run import Tick
from nnstudio.families.recurrent.simulation.energy import energy_scale
from nnstudio.families.recurrent.simulation.guarantees import Guarantee
from nnstudio.families.recurrent.simulation.limit_state import Limit, Regime

_LISTED = 6  # neurons
_NEAR_ZERO = 1e-6  # f of rounding noise is this small, unless f(0) is not zero


class Trajectory(NamedTuple):
    """The run's recent past, a row for each recorded position. Its arrays never change."""

    positions: Integers
    times: Floats  # in sweeps or time units
    whole: np.ndarray  # whether the row ends a sweep
    states: Floats
    outputs: Floats  # the states, except in continuous time
    energies: Floats  # E and the pair energy

    def rows(self, part: slice | np.ndarray) -> "Trajectory":
        return Trajectory._make(array[part] for array in self)

    def joined(self, later: "Trajectory") -> "Trajectory":
        return Trajectory._make(map(np.concatenate, zip(self, later, strict=True)))

    def since(self, time: float) -> "Trajectory":
        return self.rows(slice(int(np.searchsorted(self.times, time)), None))


@dataclass(frozen=True, eq=False)
class RecurrentFrame(Frame):
    setup: RecurrentSetup
    trace: Trajectory  # its last row is now
    tick: Tick | None  # the last one, in discrete time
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
        proved = self.limit and self.limit.regime != Regime.UNDECIDED
        return self.limit.cycling if self.limit and proved else np.empty(0, np.int64)

    def without_outcome(self) -> "RecurrentFrame":
        return replace(self, limit=None)

    def step_question(self) -> Message | None:
        if not 0 < len(self.active) <= _LISTED:
            return None
        neurons = ", ".join(str(i + 1) for i in self.active)
        if len(self.active) == 1:
            return Message("Neuron {neuron} updates. What is its new state?", neuron=neurons)
        return Message("Neurons {neurons} update. What are their new states?", neurons=neurons)

    def outputs_before_tick(self) -> Floats:
        before = self.outputs.copy()
        if self.tick:
            before[self.tick.active] = self.tick.old
        return before

    def rate(self, i: int) -> float:
        """du_i/dt, in continuous time."""
        network = self.setup.network
        drive = self.weights[i] @ self.outputs + network.bias[i] - self.state[i]
        scale = sum_scale(self.weights[i], self.outputs, network.bias[i]) + abs(self.state[i])
        return float(denoised(drive, scale) / network.tau[i])

    def denoised(self) -> "RecurrentFrame":
        """Of the present alone, for printing: what only rounding keeps from zero is zero."""
        network, now = self.setup.network, self.trace.rows(slice(-1, None))
        before, tick = self.outputs_before_tick(), self.tick
        states = denoised(now.states, np.abs(now.states).max())
        outputs = np.where(states == 0, denoised(now.outputs, network.gain), now.outputs)
        if tick:
            before = denoised(before, np.abs(before).max())
            scale = network.matrix.row_scale * np.abs(before).max() + np.abs(network.bias)
            zero = denoised(tick.fields, scale[tick.active]) == 0
            new = np.where(zero & (np.abs(tick.new) < _NEAR_ZERO), 0.0, tick.new)
            fields = np.where(zero, 0.0, tick.fields)
            tick = replace(tick, old=before[tick.active], new=new, fields=fields)
            before[tick.active] = new
            states = outputs = before[None]
        energies = denoised(now.energies, energy_scale(network))
        now = now._replace(states=states, outputs=outputs, energies=energies)
        return replace(self, trace=now, tick=tick)
