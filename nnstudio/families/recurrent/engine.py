"""The Dynamics workspace's run."""

import math
from typing import Any

import numpy as np

from nnstudio.core.engine import Ending, Engine, Verdict
from nnstudio.core.values import same
from nnstudio.core.work import Work, quietly
from nnstudio.families.recurrent.checkpoint import RecurrentCheckpoint
from nnstudio.families.recurrent.frame import RecurrentFrame, Trajectory
from nnstudio.families.recurrent.memory.storage import storing
from nnstudio.families.recurrent.recorders import recorder_type
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.guarantees import guarantee
from nnstudio.families.recurrent.simulation.limit_state import Limit, Regime
from nnstudio.families.recurrent.verdict import as_forecast, verdict_of

_TRACE_NUMBERS = 200_000
_ROUNDS_OF_A_CYCLE = 20
_ROUNDS_WITHOUT_END = 300
_MOST_ROUNDS = 100_000


class RecurrentEngine(Engine[RecurrentSetup, RecurrentCheckpoint]):
    def __init__(self, setup: RecurrentSetup, seed: int) -> None:
        self._seed = seed
        self._adopt(setup)
        self._search_from_here()
        self._trace = self._recorder.now()

    @staticmethod
    def preparing(setup: RecurrentSetup) -> Work[RecurrentSetup]:
        return setup if setup.ready else (yield from quietly(storing(setup)))

    def _adopt(self, setup: RecurrentSetup) -> None:
        self._setup = setup
        self._recorder = recorder_type(setup)(setup, self._seed)
        self._guarantee = guarantee(setup.network, setup.dynamics)
        self._rows = min(4096, max(64, _TRACE_NUMBERS // setup.network.size))
        self.lead_in = math.ceil(self._rows * self._recorder.steps_per_row)

    def _search_from_here(self) -> None:
        """Each stage of a run, between two edits, has its own limit state."""
        self._origin = self._recorder.saved()
        self._limit: Limit | None = None
        self._search: Work[Limit] | None = self._recorder.search()
        self._word_verdict()
        self._rest, self._arrival = math.inf, 0

    def _word_verdict(self) -> None:
        from_start = not self._origin["position"][0]
        self._verdict = verdict_of(self._setup, self._limit, self._guarantee, from_start)
        self._forecast = as_forecast(self._verdict)

    def advance(self, steps: int) -> None:
        if self.position < self._rest:
            steps = int(min(steps, self._rest - self.position))
        new = self._recorder.advance(steps, self._rows)
        self.position = self._recorder.position
        if len(new.positions) >= self._rows - 1:
            self._trace = new
        elif len(new.positions):
            self._trace = self._trace.rows(slice(len(new.positions) - self._rows, None)).joined(new)

    def elapsed(self) -> tuple[int, int]:
        steps, ticks = self._recorder.steps_per_round, self.position - self._recorder.offset
        sweeps = math.floor((ticks + 0.5) / steps)
        return sweeps, ticks - int(sweeps * steps + 0.5)

    def _position_of(self, sweeps: float) -> int:
        return int(sweeps * self._recorder.steps_per_round + 0.5) + self._recorder.offset

    def next_round(self) -> int:
        return max(self._position_of(self.elapsed()[0] + 1), self.position + 1)

    def checkpoint(self) -> RecurrentCheckpoint:
        state, trajectory = self._recorder.saved(), self._trace._asdict()
        return RecurrentCheckpoint(self.position, state, self._origin, trajectory)

    def restore(self, checkpoint: RecurrentCheckpoint, setup: RecurrentSetup) -> None:
        stage, present = (checkpoint.origin, setup.run_inputs), self._setup.run_inputs
        if same(stage, (self._origin, present)):
            self.notice(setup)
        else:
            self._adopt(setup)
            self._recorder.restore(checkpoint.origin)
            self._search_from_here()
        self._recorder.restore(checkpoint.state)
        contiguous, self.position = checkpoint.position <= self.position, checkpoint.position
        if checkpoint.trajectory:
            self._trace = Trajectory(**checkpoint.trajectory)
        else:
            self._end_trace_here(contiguous)

    def retune(self, setup: RecurrentSetup) -> None:
        earlier = self._recorder
        self._adopt(setup)
        self._recorder.take_over(earlier)
        self._search_from_here()
        self._end_trace_here()

    def _end_trace_here(self, contiguous: bool = True) -> None:
        past = self._trace.rows((self._trace.positions < self.position) & contiguous)
        self._trace = past.joined(self._recorder.now())

    def notice(self, setup: RecurrentSetup) -> None:
        renamed, self._setup = setup.memory is not self._setup.memory, setup
        if renamed:
            self._word_verdict()

    def frame(self) -> RecurrentFrame:
        setup, trace = self._setup, self._trace
        if trace.positions[-1] != self.position:
            trace = trace.joined(self._recorder.now())
        tick = self._recorder.last_tick()
        weights = setup.network.weights
        return RecurrentFrame(setup, trace, tick, weights, self._guarantee, self._limit)

    def verdict(self) -> Verdict:
        return self._forecast if self.position < self._arrival else self._verdict

    def ending(self) -> Ending | None:
        return Ending.RESTING if self.position >= self._rest else None

    def judge(self) -> bool:
        if self._search is None:
            return False
        try:
            next(self._search)
        except StopIteration as end:
            self._search, self._limit = None, end.value
            self._word_verdict()
            if end.value.regime in (Regime.STATIONARY, Regime.PERIODIC) and end.value.transient:
                self._arrival = self._position_of(end.value.transient)
            if end.value.regime in (Regime.QUASI_PERIODIC, Regime.CHAOTIC):
                # No moment marks their arrival, so the run must have shown a good stretch.
                stretch = round(_ROUNDS_WITHOUT_END * self._recorder.steps_per_round)
                self._arrival = int(self._origin["position"][0]) + stretch
            if end.value.regime == Regime.STATIONARY and end.value.transient is not None:
                # One more sweep shows that nothing changes.
                self._rest = self._position_of(end.value.transient + 1)
        return True

    def outcome_position(self) -> int:
        limit, setup = self._limit, self._setup
        assert limit is not None
        if limit.transient is None:
            annealed = setup.annealing.sweeps * (setup.network.activation == "stochastic")
            return self._position_of(_ROUNDS_WITHOUT_END + min(annealed, _MOST_ROUNDS))
        cycles = (
            max(_ROUNDS_OF_A_CYCLE, 3 * (limit.period or 0)) if limit.regime == "periodic" else 1
        )
        return self._position_of(min(int(limit.transient + cycles + 1), _MOST_ROUNDS))

    def concluding(self) -> Work[dict[str, Any]]:
        while self.judge():
            yield
        limit = self._limit
        assert limit is not None
        exponents = None
        if limit.lyapunov is not None:  # JSON has no infinity
            exponents = [float(value) if np.isfinite(value) else "-inf" for value in limit.lyapunov]
        return {
            "regime": str(limit.regime),
            "period": limit.period,
            "transient": limit.transient,
            "cycling": limit.cycling.tolist(),
            "lyapunov": exponents,
            "start": self._setup.start.tolist(),
            "state": limit.state.tolist(),
        }


ENGINE = RecurrentEngine
