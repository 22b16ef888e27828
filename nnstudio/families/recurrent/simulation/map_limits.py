"""Finding the limit state in discrete time."""

import math
from dataclasses import replace

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work
from nnstudio.families.recurrent.orders import GREEDY
from nnstudio.families.recurrent.simulation import cycle_kernels
from nnstudio.families.recurrent.simulation import limit_state as limit
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.guarantees import guarantee
from nnstudio.families.recurrent.simulation.limit_state import Limit, Regime
from nnstudio.families.recurrent.simulation.stepping_kernels import LAST_CHANGE, PLACE

_SEARCHES = (60_000, 600_000)  # sweeps; the longer is for runs that the shorter leaves undecided
_MEASURED = 30_000
_SADDLES = 5


class MapSearch:
    """Drives a run on until its fate is known. Large networks get fewer sweeps."""

    def __init__(self, run: DiscreteRun) -> None:
        self.current = self.origin = run
        self.size = run.network.size
        self.ticks = math.ceil(run.ticks_per_sweep)
        self.sweep_cost = len(run.schedule.members) * (self.size + 100)

    def run(self) -> Work[Limit]:
        network, run = self.current.network, self.current
        if not run.random and (place := int(run.arrays.counts[PLACE])):
            run.advance(self.ticks - place)
        if not (run.random and network.kind.discrete):  # whose transient needs no replay
            self.origin = run.copy()
        if network.activation == "stochastic":
            yield from self._watch(self._affordable(100, 1e8, least=2))
            state = run.state.copy()
            return Limit(Regime.FLUCTUATING, state, state[None])
        if network.kind.discrete:
            sweeps = self._affordable(2000 if run.random else 4_000_000, 4e10, least=1000)
            if lag := (yield from self._seek(sweeps * (50 if run.random else 1), 0.0)):
                return (yield from self._cycle(lag))
            return (yield from self._aperiodic(Regime.UNDECIDED, None))
        for sweeps in _SEARCHES:
            found = yield from self._graded(self._affordable(sweeps, 4e9, least=400))
            if found.regime != Regime.UNDECIDED or self.sweep_cost * sweeps > 4e9:
                break
        return found

    def _affordable(self, sweeps: int, work: float, least: int = 1) -> int:
        return max(least, min(sweeps, int(work / self.sweep_cost)))

    def _slice(self, tangents: int = 0) -> int:
        return self._affordable(10**9, 4e6 / (1 + 3 * tangents))

    def _graded(self, sweeps: int) -> Work[Limit]:
        if found := (yield from self._stable_cycle(sweeps)):
            return found
        measured = self._affordable(_MEASURED, 2e9 / limit.tangent_count(self.size), least=300)
        exponents, stretches, returns = yield from self._measure(measured)
        # Chaos that was only a transient may have ended while it was being measured.
        if found := (yield from self._stable_cycle(min(sweeps, 3 * limit.LONGEST_PERIOD))):
            return found
        regime = Regime.UNDECIDED
        guaranteed = guarantee(self.current.network, self.current.dynamics).outcome
        if not self.current.random and not guaranteed:
            recurs = limit.keeps_returning(returns)
            regime = limit.aperiodic_regime(stretches, measured / limit.STRETCHES, recurs)
        found = yield from self._aperiodic(regime, exponents)
        return replace(found, shrinking=limit.is_dying_down(regime, exponents[0], returns))

    def _stable_cycle(self, sweeps: int) -> Work[Limit | None]:
        """A cycle that repels counts only if the run is exactly on it, and not just passing."""
        for _ in range(_SADDLES):
            if not (lag := (yield from self._seek(sweeps, limit.CLOSED))):
                break
            found = yield from self._cycle(lag)
            period = int(found.period or 1)
            cycles = math.ceil(self._affordable(300, 2e7, least=10) / period)
            # At rest the greedy order follows one disturbance, and tells nothing of the others.
            alone = self.current.schedule.kind == GREEDY and found.regime == Regime.STATIONARY
            exponents, _, _ = yield from self._measure(limit.STRETCHES * period * cycles, alone)
            if limit.made_by_rounding(period, exponents[0]):
                return (yield from self._aperiodic(Regime.CHAOTIC, exponents))
            if exponents[0] > limit.NEUTRAL:
                escape = min(sweeps, limit.LARGEST_LOG_GROWTH / exponents[0])
                yield from self._watch(period * math.ceil(escape / period))
            if np.abs(self.current.state - found.state).max() <= limit.ARRIVED:
                return replace(found, lyapunov=exponents)
        return None

    def _seek(self, sweeps: int, tolerance: float) -> Work[int]:
        run = self.current
        longest = sweeps if run.network.kind.discrete else limit.LONGEST_PERIOD
        mark, search, chunk = run.state.copy(), np.array((0, 1, longest)), self._slice()
        for _ in range(0, sweeps, chunk):
            if lag := run.call(
                cycle_kernels.seek_cycle, run.schedule, run.arrays, mark, search, tolerance, chunk
            ):
                return lag
            yield
        return 0

    def _cycle(self, lag: int) -> Work[Limit]:
        """Describe the cycle that the run is on; a lag of -1 means rest."""
        run = self.current
        period, cycling = 1, np.empty(0, np.int64)
        if lag > 0:
            returns, amplitude = yield from self._watch(lag)
            period = int(np.argmax(returns <= limit.SAME)) + 1
            cycling = np.flatnonzero(amplitude > limit.SAME)
        if lag < 0 and run.network.kind.discrete:
            transient = math.ceil(int(run.arrays.counts[LAST_CHANGE]) / run.ticks_per_sweep - 1e-9)
        else:
            transient = yield from self._transient(period)
        state = run.state.copy()
        if not len(cycling):
            return Limit(Regime.STATIONARY, state, state[None], 1, transient, examined=self._age())
        orbit = yield from self._orbit(period)
        return Limit(Regime.PERIODIC, state, orbit, period, transient, None, cycling, self._age())

    def _transient(self, period: int) -> Work[int]:
        """Replay the run beside one that is on the cycle already, and in step, until they meet."""
        behind = -((self.current.tick - self.origin.tick) // self.ticks) % period
        yield from self._watch(behind)
        replay, ahead, chunk = self.origin.copy(), self.current.copy(), self._slice()
        while replay.tick < self.current.tick and not replay.call(
            cycle_kernels.meet, replay.schedule, replay.arrays, ahead.arrays, limit.ARRIVED, chunk
        ):
            yield
        return math.ceil(min(replay.tick, self.current.tick) / replay.ticks_per_sweep - 1e-9)

    def _aperiodic(self, regime: Regime, exponents: Floats | None) -> Work[Limit]:
        orbit = yield from self._orbit(10**9)
        cycling = np.flatnonzero(np.ptp(orbit, axis=0) > limit.SAME)
        return Limit(regime, orbit[-1], orbit, None, None, exponents, cycling, self._age())

    def _orbit(self, sweeps: int) -> Work[Floats]:
        run, parts, chunk = self.current.copy(), [], self._slice()
        ticks = run.tick + self.ticks * np.arange(min(sweeps, limit.orbit_length(self.size)))
        for first in range(0, len(ticks), chunk):
            parts.append(run.record(ticks[first : first + chunk])[0])
            yield
        return np.concatenate(parts)

    def _measure(self, sweeps: int, alone: bool = False) -> Work[tuple[Floats, Floats, Floats]]:
        """The spectrum, the largest exponent in each stretch, and the distances of return."""
        tangents = limit.first_tangents(self.size, 1 if alone else limit.tangent_count(self.size))
        growth = np.zeros((1 + limit.STRETCHES, 2, len(tangents)))
        stretch = sweeps // limit.STRETCHES
        yield from self._watch(2 * stretch, tangents, growth[0])  # lets the tangents line up
        mark, returns = self.current.state.copy(), []
        for sums in growth[1:]:
            returns.append((yield from self._watch(stretch, tangents, sums, mark))[0])
        total = stretch * limit.STRETCHES
        rate = self.current.ticks_per_sweep / self.ticks  # a random group's sweep was rounded up
        exponents = limit.spectrum(growth[1:].sum(axis=0), total / rate, total)
        return exponents, growth[1:, 0, 0] / stretch, np.concatenate(returns)

    def _watch(
        self,
        sweeps: int,
        tangents: Floats | None = None,
        growth: Floats | None = None,
        mark: Floats | None = None,
    ) -> Work[tuple[Floats, Floats]]:
        run = self.current
        tangents = np.empty((0, self.size)) if tangents is None else tangents
        growth = np.empty((2, 0)) if growth is None else growth
        mark = run.state.copy() if mark is None else mark
        returns, amplitude, scratch = np.empty(sweeps), np.zeros(self.size), tangents.copy()
        inputs, chunk = (run.schedule, run.arrays), self._slice(len(tangents))
        for first in range(0, sweeps, chunk):
            part = returns[first : first + chunk]
            run.call(cycle_kernels.watch, *inputs, mark, part, amplitude, tangents, growth, scratch)
            yield
        return returns, amplitude

    def _age(self) -> int:
        return round(self.current.tick / self.current.ticks_per_sweep)
