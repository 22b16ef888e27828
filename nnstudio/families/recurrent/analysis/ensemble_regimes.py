"""Naming the regime of every run in an ensemble, by the rules of `settle`."""

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.core.work import Work
from nnstudio.families.recurrent.analysis.ensemble import Ensemble, Flags
from nnstudio.families.recurrent.analysis.notation import (
    CHAOTIC,
    PERIODIC,
    QUASI_PERIODIC,
    REGIMES,
    STATIONARY,
    UNDECIDED,
)
from nnstudio.families.recurrent.analysis.symmetry import Symmetries
from nnstudio.families.recurrent.dynamics import is_random
from nnstudio.families.recurrent.simulation import flow_limits
from nnstudio.families.recurrent.simulation import limit_state as limit
from nnstudio.families.recurrent.simulation.guarantees import guarantee
from nnstudio.families.recurrent.simulation.settling import settling

MAX_WORK = 10**13  # runs × sweeps × N², for a budget that the caller fixes

Budget = tuple[float, float]  # the transient, and the duration over which the exponent is measured
# In sweeps. Chaos may be a transient, so it gets three rounds; the last is for the undecided.
_ROUNDS = ((500, 1000), (5000, 5000), (20_000, 10_000), (60_000, 30_000))
_INERTIAS_FOR_A_SWEEP = 0.2
_AFFORDABLE = 3e11  # of MAX_WORK's kind, for a further round
_SETTLING, _BOUNDED, _ESCAPED = -5, 3, 40  # logs of growth; the last takes a rounding error to 1

_TRANSIENT = Number(
    Message("Transient"),
    Message("How long a run goes on before its regime is measured."),
    low=0,
    high=1e9,
)
_DURATION = Number(
    Message("Duration"), Message("For how long the regime of a run is measured."), low=1, high=1e9
)


@dataclass(frozen=True, eq=False)
class Regimes:
    """What each run came to. `period` is 0 where there is none."""

    codes: NDArray[np.int8]  # places in REGIMES
    period: Floats | Integers
    lyapunov: Floats | None  # the largest exponent; None where f has no derivative
    progress: float

    @property
    def regime(self) -> NDArray[np.str_]:
        return np.array([str(regime) for regime in REGIMES])[self.codes]


def fixed_budget(
    transient: float | None, duration: float | None, runs: int, neurons: int
) -> Budget | None:
    if transient is None and duration is None:
        return None
    transient = _TRANSIENT.checked(_ROUNDS[0][0] if transient is None else transient)
    duration = _DURATION.checked(_ROUNDS[0][1] if duration is None else duration)
    if transient + duration > (longest := MAX_WORK // (runs * max(neurons, 4) ** 2)):
        raise InputError(
            "With so many runs, the transient and the duration may add up to at most {limit}.",
            limit=longest,
        )
    return transient, duration


class RegimeClassifier:
    """A run whose stable cycle is proved is done. The others can be examined again, for longer."""

    def __init__(self, ensemble: Ensemble, cycle_span: int = 180) -> None:
        self.ensemble, self.cycle_span = ensemble, cycle_span
        count, dynamics = len(ensemble.networks), ensemble.dynamics
        self.codes = np.full(count, UNDECIDED, np.int8)
        self.period = np.zeros(count, float if ensemble.continuous else np.int64)
        self.lyapunov = np.zeros(count)
        self.seen, self.proved = np.zeros((2, count), bool)
        self.latest = np.empty(0, np.int64)  # the runs that were examined last
        self.graded = not ensemble.network.kind.discrete
        self.noise = flow_limits.NOISE / ensemble.unit if ensemble.continuous else 1.0
        self.sweep_time = _INERTIAS_FOR_A_SWEEP * ensemble.unit if ensemble.continuous else 1
        guaranteed = all(
            guarantee(member, dynamics).outcome for member in ensemble.networks.extremes()
        )
        self.random = is_random(dynamics, ensemble.size)
        self.may_be_aperiodic = not guaranteed and not self.random

    def rounds(
        self, batches: Iterable[Integers], budget: Budget | None = None
    ) -> Generator[float | None, None, None]:
        """Examine the batches in turn, then again. Yields the progress when there is more to see.

        Every run has been seen once when the progress reaches a half.
        """
        rounds = (
            [budget] if budget else [(t * self.sweep_time, d * self.sweep_time) for t, d in _ROUNDS]
        )
        for cells in batches:
            yield from self.examine(cells, *rounds[0])
            yield self.seen.mean() / (1 if budget else 2)
        age = sum(rounds[0])
        for number, (transient, duration) in enumerate(rounds[1:], 1):
            wanted = ~self.proved & ~self.ensemble.abandoned
            if number == len(rounds) - 1:
                wanted &= self.codes == UNDECIDED
            cells = np.flatnonzero(wanted)
            if not len(cells) or not self._affordable(len(cells), number):
                continue
            parts = np.array_split(cells, math.ceil(len(cells) / (512 * self.ensemble.workers)))
            for done, part in enumerate(parts, 1):
                yield from self.examine(part, transient, duration, age)
                yield 0.5 + 0.49 * (number - 1 + done / len(parts)) / (len(rounds) - 1)
            age += transient + duration

    def _affordable(self, runs: int, number: int) -> bool:
        if self.random:  # more time could only show a slow approach to rest
            return number == 1
        sweep_cost = 12 if self.ensemble.continuous else 1
        work = runs * sum(_ROUNDS[number]) * self.ensemble.size**2 * sweep_cost
        return number == 1 or work <= _AFFORDABLE

    def examine(
        self, cells: Integers, transient: float, duration: float, age: float = 0
    ) -> Work[None]:
        """Judge runs that have been followed for the time `age` so far."""
        symmetries = Symmetries(self.ensemble, cells)
        yield from symmetries.find()
        yield from self._judge(cells, transient, duration, age)
        time, left = age + transient + duration, []
        settled = yield from symmetries.broken_here_alone(time)
        for cell in self._held(cells):
            escape, period = _ESCAPED / self.lyapunov[cell], max(1, int(self.period[cell]))
            if (yield from self.ensemble.replay(cell, time + min(escape, time), period)):
                left.append(cell)
            elif escape <= time:
                self.proved[cell] = True
        if left:
            yield from self._judge(np.array(left), transient, duration, age)
        for cell in settled:
            yield from self._settle(cell)
        self.seen[cells], self.latest = True, cells
        self.ensemble.release(cells[self.proved[cells]])

    def _settle(self, cell: int) -> Work[None]:
        """Take the window's verdict, for a run that the ensemble cannot follow."""
        ensemble = self.ensemble
        network = ensemble.networks.member(cell)
        found = yield from settling(network, ensemble.starts[cell], ensemble.dynamics)
        self.codes[cell], self.period[cell] = REGIMES.index(found.regime), found.period or 0
        self.lyapunov[cell] = 0 if found.lyapunov is None else found.lyapunov[0]
        ensemble.states[cell], self.proved[cell] = found.state, True

    def _held(self, cells: Integers) -> Integers:
        """The runs that have moved on to a point or cycle that repels.

        Rounding decides whether such a run stays, and an ensemble rounds differently from the run
        in the window. That run has the last word, so that the views agree.
        """
        ensemble = self.ensemble
        if not ensemble.rounding_matters:
            return cells[:0]
        exact = self.codes[cells] <= (STATIONARY if ensemble.continuous else PERIODIC)
        cells = cells[exact & (self.lyapunov[cells] > limit.NEUTRAL * self.noise)]
        return cells[(ensemble.states[cells] != ensemble.starts[cells]).any(axis=1)]

    def _judge(self, cells: Integers, transient: float, duration: float, age: float) -> Work[None]:
        self.codes[cells], self.period[cells], self.proved[cells] = UNDECIDED, 0, False
        if not self.graded:
            closed, _ = yield from self.seek(cells, transient + duration, age)
            self.proved[closed] = True
        else:
            alignment = self._whole(min(transient, duration / limit.STRETCHES / 2))
            closed, others = yield from self.seek(cells, transient - alignment, age)
            span = min(duration, max(self.cycle_span * self.ensemble.unit, age))
            yield from self._confirm(closed, span)
            others = np.concatenate([others, closed[~self.proved[closed]]])
            closed = yield from self._measure(others, alignment, duration)
            yield from self._confirm(closed, min(duration, 2 * span))
            if not self.ensemble.continuous:
                rounded = cells[limit.made_by_rounding(self.period[cells], self.lyapunov[cells])]
                self.codes[rounded], self.period[rounded] = CHAOTIC, 0

    def seek(self, cells: Integers, time: float, age: float = 0) -> Work[tuple[Integers, Integers]]:
        """Brent's search. Gives the runs that closed a cycle, which it names, and the others."""
        ensemble, found, end = self.ensemble, [cells[:0]], age + self._whole(time)
        shortest = 8 * ensemble.unit if ensemble.continuous else 32 if self.graded else 4
        longest = limit.LONGEST_PERIOD * ensemble.unit if self.graded else math.inf
        while age < end and len(cells):
            span = self._whole(min(max(shortest, age / 2), longest))
            span = end - age if end - age < 1.5 * span else span
            ensemble.mark(cells)
            yield from ensemble.watch(cells, span)
            closed = self._name_cycles(cells)
            found.append(cells[closed])
            cells, age = cells[~closed], age + span + 1e-9 * ensemble.continuous
        return np.concatenate(found), cells

    def _whole(self, time: float) -> float:
        return time if self.ensemble.continuous else math.ceil(time)

    def _name_cycles(self, cells: Integers) -> Flags:
        closed = self.ensemble.closed(cells)
        resting, self.period[cells[closed]] = self.ensemble.cycles(cells[closed])
        self.codes[cells[closed]] = np.where(resting, STATIONARY, PERIODIC)
        return closed

    def _confirm(self, cells: Integers, span: float) -> Work[None]:
        """Measure over whole cycles. One that repels counts only if the run is exactly on it."""
        if not len(cells):
            return
        ensemble = self.ensemble
        periods = np.where(self.period[cells] > 0, self.period[cells], ensemble.unit)
        spans = periods * np.ceil(span / periods)
        ensemble.renew_tangents(cells)
        yield from ensemble.watch(cells, self._whole(span / 8), tangents=True)
        ensemble.take_growth(cells)
        ensemble.mark(cells)
        yield from ensemble.watch(cells, spans, tangents=True)
        growth = ensemble.take_growth(cells)
        self.lyapunov[cells] = growth / spans
        stable = (growth / spans <= limit.NEUTRAL * self.noise) | (
            growth > limit.LARGEST_LOG_GROWTH
        )
        # A cycle in continuous time has a zero exponent, and may end just short of its mark.
        on_cycle = ensemble.continuous & (self.codes[cells] == PERIODIC) & (growth < _BOUNDED)
        stayed = self._name_cycles(cells) | on_cycle
        self.proved[cells] = stayed & (stable | on_cycle)
        self.codes[cells[~stayed]], self.period[cells[~stayed]] = UNDECIDED, 0

    def _measure(self, cells: Integers, alignment: float, duration: float) -> Work[Integers]:
        """Name runs by their exponents. Gives those that closed a cycle in the meantime."""
        if not len(cells):
            return cells
        ensemble = self.ensemble
        self.codes[cells], self.period[cells] = UNDECIDED, 0
        yield from ensemble.watch(cells, alignment, tangents=True)
        ensemble.take_growth(cells)
        ensemble.mark(cells)
        ends = np.unique(
            [self._whole(duration * k / limit.STRETCHES) for k in range(limit.STRETCHES + 1)]
        )
        spans = np.diff(ends)
        # A run keeps returning if it comes nearer to the mark late than it does at first.
        early = self._whole(spans[0] if ensemble.continuous else min(limit.EARLY_RETURNS, spans[0]))
        yield from ensemble.watch(cells, early, tangents=True)
        soon, late = ensemble.take_nearest(cells), np.full(len(cells), np.inf)
        growth, going = np.zeros((len(spans), len(cells))), np.arange(len(cells))
        total, widest_early = np.zeros((2, len(cells)))
        for number, span in enumerate(spans):
            runs = cells[going]
            yield from ensemble.watch(runs, span - (0 if number else early), tangents=True)
            grown, nearest = ensemble.take_growth(runs), ensemble.take_nearest(runs)
            growth[number][going] = grown
            total[going] += grown
            self.lyapunov[runs] = total[going] / ends[number + 1]
            if number == 1:
                widest_early[going] = ensemble.take_farthest(runs)
            if number >= 2:
                late[going] = np.minimum(late[going], nearest)
            # A run that contracts fast may have settled since the mark, as transient chaos does.
            contracting = grown + growth[number - 1][going] < _SETTLING
            going = going[~self._name_cycles(runs) | (grown > 0)]
            ensemble.mark(runs[contracting])
        if self.may_be_aperiodic and len(spans) == limit.STRETCHES:
            runs, exponents = cells[going], growth[:, going] / spans[:, None]
            shrunk = limit.has_shrunk(
                widest_early[going], ensemble.take_farthest(runs), late[going]
            )
            recurs = (late < soon)[going] & ~shrunk
            chaotic, quasi = limit.aperiodic_signs(exponents, spans.mean(), recurs, self.noise)
            unnamed = (self.codes[runs] == UNDECIDED) & ~ensemble.abandoned[runs]
            self.codes[runs[chaotic & unnamed]] = CHAOTIC
            self.codes[runs[quasi & unnamed]] = QUASI_PERIODIC
        return cells[self.codes[cells] <= PERIODIC]

    def regimes(self, cells: Integers, progress: float) -> Regimes:
        """A copy of what is known, in the shape of `cells`."""
        exponents = self.lyapunov[cells] if self.graded else None
        return Regimes(self.codes[cells], self.period[cells], exponents, progress)
