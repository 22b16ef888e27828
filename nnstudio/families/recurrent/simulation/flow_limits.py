"""Finding the limit state in continuous time."""

import math

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work
from nnstudio.families.recurrent.dynamics import ContinuousTime
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation import flow_kernels
from nnstudio.families.recurrent.simulation import limit_state as limit
from nnstudio.families.recurrent.simulation.flow import Flow
from nnstudio.families.recurrent.simulation.guarantees import guarantee
from nnstudio.families.recurrent.simulation.limit_state import Limit, Regime

# Times are in units of the largest inertia.
_WATCHES = (10, 10, 20, 40, 80, 160, 320, 640, 1280)
_MEASURED = 3000
_ROUNDS = 4
TOLERANCE = 1e-8
RESTING = 1e-9
# Returns to a section, relative to the size of the orbit: see limit.CLOSED and limit.SAME.
CLOSED, SAME = 2e-6, 2e-4
# Exponents per inertia are noisier than exponents per sweep, by about this factor.
NOISE = 4
_EIGENVALUES_UP_TO = 200  # neurons
# The budget for stiff or large networks: slices of about two milliseconds, but at least some steps.
_SLICES, _STEPS = 800, 3000


class FlowSearch:
    """Follows a run until its fate is known."""

    def __init__(self, network: Network, start: Floats, tolerance: float, time: float = 0) -> None:
        self.network, self.start, self.began = network, start, time
        self.tolerance = min(tolerance, TOLERANCE)
        self.unit = float(network.tau.max())
        # One tangent keeps the steps short enough to damp a slow spiral into rest.
        self.flow = self._with_tangents(start, time, 1)
        self.budget = self.slices_left = max(_SLICES, _STEPS // self.flow.steps_in_a_slice())

    def run(self) -> Work[Limit]:
        regime, exponents = Regime.UNDECIDED, None
        for _ in range(_ROUNDS):
            for duration in _WATCHES:
                if found := (yield from self._closed(duration * self.unit)):
                    return found
            if self.slices_left <= 0 and self.flow.time < self.began + _WATCHES[0] * self.unit:
                break  # too stiff to get anywhere
            exponents, stretches, returns = yield from self._measure(_MEASURED * self.unit)
            if found := (yield from self._closed(_WATCHES[-2] * self.unit)):
                return found
            if len(stretches) > 2 and not guarantee(self.network, ContinuousTime()).outcome:
                stretch, recurs = (
                    _MEASURED * self.unit / limit.STRETCHES,
                    limit.keeps_returning(returns),
                )
                regime = limit.aperiodic_regime(stretches, stretch, recurs, NOISE / self.unit)
            if regime != Regime.UNDECIDED or self.slices_left <= 0:
                break
        orbit = yield from self._orbit(150 * self.unit)
        cycling = np.flatnonzero(np.ptp(orbit, axis=0) > limit.SAME)
        return Limit(regime, orbit[-1], orbit, None, None, exponents, cycling, self.flow.time)

    def _with_tangents(self, state: Floats, time: float, count: int) -> Flow:
        tangents = limit.first_tangents(self.network.size, count)
        return Flow(self.network, state, self.tolerance, time, tangents)

    def _resting(self) -> bool:
        residual = np.abs(self.flow.rate * self.network.tau).max()
        return bool(residual <= RESTING * max(1.0, np.abs(self.flow.state).max()))

    def _closed(self, duration: float) -> Work[Limit | None]:
        """Watch for a while, and describe the point or the cycle that the run has reached."""
        if self.slices_left <= 0:
            return None
        returns, amplitude = yield from self._watch(duration, self._section(), self._no_growth())
        if self._resting():
            return (yield from self._rest())
        size = amplitude.max()
        if size < limit.ARRIVED or not (returns[:, 1] < CLOSED * size).any():
            return None
        period = float(returns[np.argmax(returns[:, 1] < SAME * size), 0])
        cycles = math.ceil(_MEASURED / 2 * self.unit / period / limit.STRETCHES) * limit.STRETCHES
        exponents, _, _ = yield from self._measure(cycles * period)
        orbit = yield from self._orbit(period)
        cycling = np.flatnonzero(amplitude > SAME * size)
        transient = yield from self._transient(orbit, 1e-2 * size)
        return Limit(
            Regime.PERIODIC, orbit[0], orbit, period, transient, exponents, cycling, self.flow.time
        )

    def _rest(self) -> Work[Limit | None]:
        size = self.network.size
        if size <= _EIGENVALUES_UP_TO:
            columns = Flow(self.network, self.flow.state, self.tolerance, 0, np.eye(size))
            jacobian = columns.integration.rates[6, size:].reshape(size, size)
            exponents = np.sort(np.linalg.eigvals(jacobian).real)[::-1][: limit.tangent_count(size)]
        else:
            exponents, _, _ = yield from self._measure(30 * self.unit)
        reached = self.flow.state.copy()
        if exponents[0] > 0:
            escape = min(limit.LARGEST_LOG_GROWTH / exponents[0], _MEASURED * self.unit)
            yield from self._watch(escape, self._section(), self._no_growth())
        # It may only have been passing a saddle, and be at rest somewhere else by now.
        if not self._resting() or np.abs(self.flow.state - reached).max() > SAME:
            return None
        state = self.flow.state.copy()
        transient = yield from self._transient(state[None], 1e-4 * max(1, np.abs(state).max()))
        return Limit(
            Regime.STATIONARY,
            state,
            state[None],
            transient=transient,
            lyapunov=exponents,
            examined=self.flow.time,
        )

    def _transient(self, orbit: Floats, near: float) -> Work[float | None]:
        """Replay the run until it comes near the orbit, to the nearest half of an inertia."""
        replay = Flow(self.network, self.start, self.tolerance, self.began)
        time = self.began
        for _ in range(self.budget):
            times = time + np.arange(8) * self.unit / 2
            for state in replay.sample(times, replay.steps_in_a_slice()):
                if np.abs(orbit - state).max(axis=1).min() <= near:
                    return time
                time += self.unit / 2
            if time > self.flow.time:
                break
            yield
        return None

    def _orbit(self, duration: float) -> Work[Floats]:
        flow = Flow(self.network, self.flow.state, self.tolerance)
        times = np.linspace(0, duration, limit.orbit_length(self.network.size))
        parts: list[Floats] = []
        while (done := sum(map(len, parts))) < len(times) and len(parts) < self.budget // 8:
            parts.append(flow.sample(times[done:], flow.steps_in_a_slice()))
            yield
        return np.concatenate(parts)

    def _measure(self, duration: float) -> Work[tuple[Floats, Floats, Floats]]:
        """The spectrum, the largest exponent in each stretch, and the distances of return."""
        count, stretch = limit.tangent_count(self.network.size), duration / limit.STRETCHES
        self.flow = self._with_tangents(self.flow.state, self.flow.time, count)
        spare, self.slices_left = self.slices_left, self.budget // 10
        yield from self._watch(stretch, self._section(), self._no_growth())  # tangents line up
        self.slices_left = self.budget
        section, began, returns = self._section(), self.flow.time, []
        sums: list[Floats] = []
        while len(sums) < limit.STRETCHES and self.slices_left > 0:
            sums.append(self._no_growth())
            returns.append((yield from self._watch(stretch, section, sums[-1]))[0][:, 1])
        exponents = limit.spectrum(np.sum(sums, axis=0), self.flow.time - began, math.inf)
        self.slices_left = spare - (self.budget - self.slices_left)
        self.flow = self._with_tangents(self.flow.state, self.flow.time, 1)
        return exponents, np.array(sums)[:, 0, 0] / stretch, np.concatenate(returns)

    def _section(self) -> Floats:
        return np.array([self.flow.state, self.flow.rate])

    def _tangents(self) -> Floats:
        return self.flow.integration.points[6].reshape(-1, self.network.size)[1:]

    def _no_growth(self) -> Floats:
        return np.zeros((2, len(self._tangents())))

    def _watch(
        self, duration: float, section: Floats, growth: Floats
    ) -> Work[tuple[Floats, Floats]]:
        """The times, from now, and distances of returns to the section; each neuron's amplitude."""
        flow, began, tangents = self.flow, self.flow.time, self._tangents()
        amplitude, found = np.zeros(self.network.size), [np.empty((0, 2))]
        while flow.time < began + duration and self.slices_left > 0:
            rows = np.empty((flow.steps_in_a_slice(), 2))
            count = flow_kernels.watch(
                flow.net,
                flow.integration,
                began + duration,
                section,
                rows,
                amplitude,
                tangents,
                growth,
            )
            found.append(rows[:count] - (began, 0))
            self.slices_left -= 1
            yield
        return np.concatenate(found), amplitude
