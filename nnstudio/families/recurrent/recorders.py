"""The two kinds of recurrent run, as a count of steps that leaves a trace."""

import math
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.work import Work
from nnstudio.families.recurrent.dynamics import ContinuousTime
from nnstudio.families.recurrent.frame import Trajectory
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun, Tick
from nnstudio.families.recurrent.simulation.energy import energy_of, outputs_of
from nnstudio.families.recurrent.simulation.flow import Flow
from nnstudio.families.recurrent.simulation.flow_limits import FlowSearch
from nnstudio.families.recurrent.simulation.limit_state import Limit
from nnstudio.families.recurrent.simulation.map_limits import MapSearch

_EVERY_TICK_UP_TO = 128  # neurons


class TickRecorder:
    """A step is a tick. Large networks are recorded a few times a sweep."""

    def __init__(self, setup: RecurrentSetup, seed: int) -> None:
        network = setup.network
        self._walker = DiscreteRun(network, setup.start, setup.dynamics, seed, setup.annealing)
        self.offset = 0  # from the walker's ticks, which jump when a sweep changes its length
        self.steps_per_round = self._walker.ticks_per_sweep
        few = 16 if network.kind.discrete else 1  # a graded energy costs as much as a sweep
        every_tick = network.size <= _EVERY_TICK_UP_TO
        self._rows_per_round = min(self.steps_per_round, math.inf if every_tick else few)
        self.steps_per_row = self.steps_per_round / self._rows_per_round

    @property
    def position(self) -> int:
        return self._walker.tick + self.offset

    def advance(self, steps: int, rows: int) -> Trajectory:
        """Gives at most the last `rows` rows that the steps passed."""
        walker = self._walker
        end = walker.tick + steps
        last = int(end / self.steps_per_row) + 1
        first = max(last - rows, int(walker.tick / self.steps_per_row))
        ticks = (np.arange(first, last + 1) * self.steps_per_row + 0.5).astype(np.int64)
        trace = self._trace(ticks[(ticks > walker.tick) & (ticks <= end)])
        walker.advance(end - walker.tick)
        return trace

    def now(self) -> Trajectory:
        return self._trace(np.array([self._walker.tick]))

    def last_tick(self) -> Tick | None:
        return self._walker.last_tick()

    def saved(self) -> Any:
        return (np.array([self.offset]), *self._walker.saved())

    def restore(self, saved: Any) -> None:
        self.offset = int(saved[0][0])
        self._walker.restore(saved[1:])

    def take_over(self, earlier: Any) -> None:
        self._walker.take_over(earlier._walker)
        self.offset = earlier.position - self._walker.tick

    def search(self) -> Work[Limit]:
        return MapSearch(self._walker.copy()).run()

    def _trace(self, ticks: Integers) -> Trajectory:
        states, energies = self._walker.record(ticks)
        times = ticks / self.steps_per_round
        whole = (times.round() * self.steps_per_round + 0.5).astype(np.int64) == ticks
        return Trajectory(ticks + self.offset, times, whole, states, states, energies)


class FlowRecorder:
    """A step is a twentieth of a time unit."""

    steps_per_round = 20.0
    steps_per_row = 1.0
    offset = 0

    def __init__(self, setup: RecurrentSetup, seed: int) -> None:
        assert isinstance(setup.dynamics, ContinuousTime)
        self._network, self._tolerance = setup.network, setup.dynamics.tolerance
        self._begin(0, setup.start)

    def _begin(self, position: int, state: Floats) -> None:
        self.position, self._state = position, state
        self._flow = Flow(self._network, state, self._tolerance, position / self.steps_per_round)

    def advance(self, steps: int, rows: int) -> Trajectory:
        positions = self.position + 1 + np.arange(min(steps, rows))
        budget = 3 * self._flow.steps_in_a_slice()
        states = self._flow.sample(positions / self.steps_per_round, budget)
        if len(states):
            self.position, self._state = self.position + len(states), states[-1].copy()
        return self._trace(positions[: len(states)], states)

    def now(self) -> Trajectory:
        return self._trace(np.array([self.position]), self._state[None].copy())

    def last_tick(self) -> None:
        return None

    def saved(self) -> Any:
        return (np.array([self.position]), self._state, *self._flow.saved())

    def restore(self, saved: Any) -> None:
        self.position, self._state = int(saved[0][0]), saved[1]
        self._flow.restore(saved[2:])

    def take_over(self, earlier: Any) -> None:
        self._begin(earlier.position, earlier._state)

    def search(self) -> Work[Limit]:
        time = self.position / self.steps_per_round
        return FlowSearch(self._network, self._state, self._tolerance, time).run()

    def _trace(self, positions: Integers, states: Floats) -> Trajectory:
        outputs = outputs_of(self._network, states)
        energy = energy_of(self._network, outputs)
        energies = np.column_stack([energy, np.full(len(energy), np.nan)])
        times, whole = positions / self.steps_per_round, np.ones(len(positions), bool)
        return Trajectory(positions, times, whole, states, outputs, energies)
