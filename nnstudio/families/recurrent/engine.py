"""The Dynamics workspace's run."""

import math
from typing import Any

import numpy as np

from nnstudio.core.engine import Checkpoint, Ending, Engine, Verdict
from nnstudio.core.messages import Message
from nnstudio.core.values import same
from nnstudio.core.work import Work
from nnstudio.families.recurrent.frame import RecurrentFrame
from nnstudio.families.recurrent.recorders import FlowRecorder, TickRecorder
from nnstudio.families.recurrent.simulation.guarantees import guarantee
from nnstudio.families.recurrent.simulation.limit_state import Limit, Regime
from nnstudio.families.recurrent.verdict import verdict_of
from nnstudio.project.project import Project

_TRACE_NUMBERS = 200_000


class RecurrentEngine(Engine):
    def __init__(self, project: Project) -> None:
        self._adopt(project)
        self._trace = self._recorder.now()

    @staticmethod
    def inputs(project: Project) -> tuple[Any, ...]:
        setup, memory = project.recurrent, project.recurrent.memory
        run = setup.network, setup.start, setup.dynamics, setup.annealing, project.seed
        return (
            *run,
            tuple(pattern.pixels for pattern in memory.stored),
            memory.weights_from == "pending",
        )

    def _adopt(self, project: Project) -> None:
        setup = project.recurrent
        self._project = project
        self._stretch = object()  # of the timeline, between two edits: each has its own fate
        self._recorder = (FlowRecorder if setup.continuous else TickRecorder)(setup, project.seed)
        self._guarantee = guarantee(setup.network, setup.dynamics)
        self._rows = min(4096, max(64, _TRACE_NUMBERS // setup.network.size))
        self.lead_in = math.ceil(self._rows * self._recorder.steps_per_row)
        self._forget_limit()

    def _forget_limit(self) -> None:
        self._limit: Limit | None = None
        self._search: Work[Limit] | None = self._recorder.search()
        self._verdict = verdict_of(self._project.recurrent, None, self._guarantee)
        self._rest = math.inf

    def advance(self, steps: int) -> None:
        if self.position < self._rest:
            steps = int(min(steps, self._rest - self.position))
        new = self._recorder.advance(steps, self._rows)
        self.position = self._recorder.position
        if len(new.positions) >= self._rows - 1:
            self._trace = new
        elif len(new.positions):
            self._trace = self._trace.rows(slice(len(new.positions) - self._rows, None)).joined(new)

    def _sweeps_and_ticks(self) -> tuple[int, int]:
        steps, ticks = self._recorder.steps_per_round, self.position - self._recorder.offset
        sweeps = math.floor((ticks + 0.5) / steps)
        return sweeps, ticks - int(sweeps * steps + 0.5)

    def _position_of(self, sweeps: float) -> int:
        return int(sweeps * self._recorder.steps_per_round + 0.5) + self._recorder.offset

    def next_round(self) -> int:
        return max(self._position_of(self._sweeps_and_ticks()[0] + 1), self.position + 1)

    def checkpoint(self) -> Checkpoint:
        saved = self._recorder.saved()
        return Checkpoint(self.position, (self._stretch, saved), sum(a.nbytes for a in saved))

    def restore(self, checkpoint: Checkpoint, project: Project) -> None:
        stretch, saved = checkpoint.state
        if edited := stretch is not self._stretch:
            self._adopt(project)
            self._stretch = stretch
        self._recorder.restore(saved)
        contiguous = checkpoint.position <= self.position
        self.position = checkpoint.position
        past = self._trace.rows((self._trace.positions < self.position) & contiguous)
        self._trace = past.joined(self._recorder.now())
        if edited:
            self._forget_limit()

    def retune(self, project: Project) -> bool:
        old, new = self._project.recurrent, project.recurrent
        recorder = self._recorder
        if project.seed != self._project.seed or not same(old.start, new.start):
            return False
        if old.continuous != new.continuous:
            return False
        self._adopt(project)
        self._recorder.take_over(recorder)
        self._trace = self._trace.rows(self._trace.positions < self.position).joined(
            self._recorder.now()
        )
        self._forget_limit()
        return True

    def notice(self, project: Project) -> None:
        renamed = project.recurrent.memory is not self._project.recurrent.memory
        self._project = project
        if renamed:
            self._verdict = verdict_of(project.recurrent, self._limit, self._guarantee)

    def frame(self) -> RecurrentFrame:
        setup, trace = self._project.recurrent, self._trace
        if trace.positions[-1] != self.position:
            trace = trace.joined(self._recorder.now())
        tick = self._recorder.last_tick()
        weights = setup.network.weights
        return RecurrentFrame(setup, trace, tick, weights, self._guarantee, self._limit)

    def verdict(self) -> Verdict:
        return self._verdict

    def clock(self) -> Message:
        steps = self._recorder.steps_per_round
        if self._project.recurrent.continuous:
            return Message("time {time:.2f}", time=self.position / steps)
        sweeps, ticks = self._sweeps_and_ticks()
        if ticks:
            return Message("sweep {sweeps} + tick {ticks}", sweeps=sweeps, ticks=ticks)
        return Message("sweep {sweeps}", sweeps=sweeps)

    def ending(self) -> Ending | None:
        return Ending.RESTING if self.position >= self._rest else None

    def judge(self) -> bool:
        if self._search is None:
            return False
        try:
            next(self._search)
        except StopIteration as end:
            self._search, self._limit = None, end.value
            self._verdict = verdict_of(self._project.recurrent, end.value, self._guarantee)
            if end.value.regime == Regime.STATIONARY and end.value.transient is not None:
                # One more sweep shows that nothing changes.
                self._rest = self._position_of(end.value.transient + 1)
        return True

    def report(self) -> dict[str, Any]:
        while self.judge():
            pass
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
            "start": self._project.recurrent.start.tolist(),
            "state": limit.state.tolist(),
        }
