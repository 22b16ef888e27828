"""The two kinds of recurrent run, as a count of steps that leaves a trace."""

import math
from typing import Any

import numpy as np

from nnstudio.core.arrays import Arrays, Floats, Integers, has_forms
from nnstudio.core.work import Work
from nnstudio.families.recurrent.dynamics import ContinuousTime
from nnstudio.families.recurrent.frame import Trajectory
from nnstudio.families.recurrent.setup import STEPS_IN_A_TIME_UNIT, RecurrentSetup
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun, Tick
from nnstudio.families.recurrent.simulation.energy import energy_of, outputs_of
from nnstudio.families.recurrent.simulation.flow import Flow
from nnstudio.families.recurrent.simulation.flow_kernels import (
    NEXT_STEP,
    NOW,
    TOLERANCE,
    Integration,
)
from nnstudio.families.recurrent.simulation.flow_limits import FlowSearch
from nnstudio.families.recurrent.simulation.kernel_inputs import schedule_of
from nnstudio.families.recurrent.simulation.limit_state import Limit
from nnstudio.families.recurrent.simulation.map_limits import MapSearch
from nnstudio.families.recurrent.simulation.stepping_kernels import ACTIVE, PLACE, RunArrays

_EVERY_TICK_UP_TO = 128  # neurons


class TickRecorder:
    """A step is a tick. Large networks are recorded a few times a sweep."""

    def __init__(self, setup: RecurrentSetup, seed: int) -> None:
        network = setup.network
        self._run = DiscreteRun(network, setup.start, setup.dynamics, seed, setup.annealing)
        self.offset = 0  # from the run's own ticks, which jump when a sweep changes its length
        self.steps_per_round = self._run.ticks_per_sweep
        few = 16 if network.kind.discrete else 1  # a graded energy costs as much as a sweep
        every_tick = network.size <= _EVERY_TICK_UP_TO
        self._rows_per_round = min(self.steps_per_round, math.inf if every_tick else few)
        self.steps_per_row = self.steps_per_round / self._rows_per_round

    @property
    def position(self) -> int:
        return self._run.tick + self.offset

    def advance(self, steps: int, rows: int) -> Trajectory:
        """Gives at most the last `rows` rows that the steps passed."""
        run = self._run
        end = run.tick + steps
        last = int(end / self.steps_per_row) + 1
        first = max(last - rows, int(run.tick / self.steps_per_row))
        ticks = (np.arange(first, last + 1) * self.steps_per_row + 0.5).astype(np.int64)
        trace = self._trace(ticks[(ticks > run.tick) & (ticks <= end)])
        run.advance(end - run.tick)
        return trace

    def now(self) -> Trajectory:
        return self._trace(np.array([self._run.tick]))

    def last_tick(self) -> Tick | None:
        return self._run.last_tick()

    def saved(self) -> Arrays:
        return {"position": np.array([self.position]), **self._run.saved()._asdict()}

    def restore(self, saved: Arrays) -> None:
        self._run.restore(RunArrays(*(saved[name] for name in RunArrays._fields)))
        self.offset = int(saved["position"][0]) - self._run.tick

    @staticmethod
    def accepts(saved: Arrays, setup: RecurrentSetup) -> bool:
        """Kernels check no index, so those in a file are checked here."""
        network, size = setup.network, setup.network.size
        forms = dict.fromkeys(RunArrays._fields, np.empty(size))
        for name, length in {"position": 1, "active": size, "order": size, "counts": 6}.items():
            forms[name] = np.empty(length, np.int64)
        if not has_forms(saved, forms) or not all(np.isfinite(a).all() for a in saved.values()):
            return False
        counts, places = saved["counts"], len(schedule_of(network, setup.dynamics).offsets) - 1
        return bool(
            0 <= counts.min() <= counts.max() < 2**62
            and counts[PLACE] < places
            and counts[ACTIVE] <= size
            and 0 <= saved["active"].min() <= saved["active"].max() < size
            and np.array_equal(np.sort(saved["order"]), np.arange(size))
            and np.allclose(network.nearest_state(saved["x"]), saved["x"])
        )

    def take_over(self, earlier: Any) -> None:
        self._run.take_over(earlier._run)
        self.offset = earlier.position - self._run.tick

    def search(self) -> Work[Limit]:
        return MapSearch(self._run.copy()).run()

    def _trace(self, ticks: Integers) -> Trajectory:
        states, energies = self._run.record(ticks)
        times = ticks / self.steps_per_round
        whole = (times.round() * self.steps_per_round + 0.5).astype(np.int64) == ticks
        return Trajectory(ticks + self.offset, times, whole, states, states, energies)


class FlowRecorder:
    """A step is a twentieth of a time unit."""

    steps_per_round = float(STEPS_IN_A_TIME_UNIT)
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

    def saved(self) -> Arrays:
        points, rates, _, clock = self._flow.saved()
        where = {"position": np.array([self.position]), "potentials": self._state}
        return {**where, "points": points, "rates": rates, "clock": clock}

    def restore(self, saved: Arrays) -> None:
        self.position, self._state = int(saved["position"][0]), saved["potentials"]
        scratch = np.zeros((2, len(self._state)))
        self._flow.restore(Integration(saved["points"], saved["rates"], scratch, saved["clock"]))

    @staticmethod
    def accepts(saved: Arrays, setup: RecurrentSetup) -> bool:
        size = setup.network.size
        forms = {"position": np.empty(1, np.int64), "potentials": np.empty(size)}
        forms |= {"points": np.empty((7, size)), "rates": np.empty((7, size)), "clock": np.empty(4)}
        if not has_forms(saved, forms) or not all(np.isfinite(a).all() for a in saved.values()):
            return False
        clock, time = saved["clock"], saved["position"][0] / STEPS_IN_A_TIME_UNIT
        return bool(clock[NOW] >= time and clock[NEXT_STEP] > 0 and clock[TOLERANCE] >= 1e-13)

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


def recorder_type(setup: RecurrentSetup) -> type[TickRecorder] | type[FlowRecorder]:
    return FlowRecorder if setup.continuous else TickRecorder
