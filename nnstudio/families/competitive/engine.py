"""Self-organisation as a count of steps: presentations or, for k-means, epochs."""

from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.engine import Ending, Engine, Verdict
from nnstudio.core.messages import Joined, Message
from nnstudio.core.work import Work, finished
from nnstudio.families.competitive.checkpoint import CompetitiveCheckpoint, LastStep
from nnstudio.families.competitive.diagnosis import Diagnosis, EndOfRun, diagnosing, error_words
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.measures import QUANTISATION, Measures, measuring
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.rules import KMeans
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.families.competitive.training import SLICE, Presenting

RUN_SECONDS = 300  # that a whole run takes at a speed of 1
_USUAL_K_MEANS = 15  # epochs


class CompetitiveEngine(Engine[CompetitiveSetup, CompetitiveCheckpoint]):
    def __init__(self, setup: CompetitiveSetup, seed: int) -> None:
        self._problem = CompetitiveProblem(setup, seed)
        self._setup, weights = setup, self._problem.task.network.weights
        errors = frozen(self._measured(weights).errors()[None])
        self.restore(CompetitiveCheckpoint(0, weights, np.zeros(len(weights)), errors), setup)

    def restore(self, checkpoint: CompetitiveCheckpoint, setup: CompetitiveSetup) -> None:
        if setup is not self._problem.setup:
            self._problem = CompetitiveProblem(setup, self._problem.seed)
        self._setup, task = setup, self._problem.task
        self._averages = isinstance(setup.rule, KMeans)
        self.pace = (_USUAL_K_MEANS if self._averages else task.steps) / RUN_SECONDS  # type: ignore[assignment]
        self._run = Presenting(task, checkpoint.position, checkpoint.weights, checkpoint.wins)
        self._winners: np.ndarray | None = None  # of k-means, at the present weights
        self._reach(checkpoint)

    def retune(self, setup: CompetitiveSetup) -> None:
        self.restore(self._state.replace(step=None, settled=False), setup)

    def notice(self, setup: CompetitiveSetup) -> None:
        self._setup = setup

    def _reach(self, state: CompetitiveCheckpoint) -> None:
        self._state, self.position = state, state.position
        self._judging: Work[Diagnosis] | None = None
        self.finding: Diagnosis | None = None
        self._verdict: Verdict | None = None

    def _measured(self, weights: Floats) -> Measures:
        return finished(measuring(self._problem, weights))

    def advance(self, steps: int) -> None:
        until = min(self.position + steps, self._problem.task.steps)
        while self.position < until and not self.ending():
            self._reach(self._averaged() if self._averages else self._presented(until))

    def _averaged(self) -> CompetitiveCheckpoint:
        state, points = self._state, self._problem.points
        earlier = points.nearest(state.weights).winners if self._winners is None else self._winners
        measures = self._measured(frozen(points.means(earlier, state.weights)))
        self._winners = measures.found.winners
        return state.replace(
            position=state.position + 1,
            weights=measures.weights,
            errors=frozen(np.vstack([state.errors, measures.errors()])),
            step=LastStep(state.weights, state.wins),
            settled=bool((self._winners == earlier).all()),
        )

    def _presented(self, until: int) -> CompetitiveCheckpoint:
        """The last step is taken by itself, so that it can be explained."""
        run, state, count, measured = self._run, self._state, self._setup.epoch_steps, []
        step = None
        while run.step < until and not run.escaped:
            if run.step == until - 1:
                before, row = run.weights, run.next_row
                run.run(until)
                step = LastStep(before, run.pulls.copy(), row, run.winner)
            else:
                run.run(min(until - 1, (run.step // count + 1) * count))
            if run.step % count == 0:
                measured.append(self._measured(run.weights).errors())
        errors = frozen(np.vstack([state.errors, *measured])) if measured else state.errors
        step = None if run.escaped else step
        return CompetitiveCheckpoint(
            run.step, run.weights, run.wins.copy(), errors, step, run.escaped
        )

    def next_round(self) -> int:
        return (self.elapsed()[0] + 1) * self._setup.epoch_steps

    def elapsed(self) -> tuple[int, int]:
        return divmod(self.position, self._setup.epoch_steps)

    def checkpoint(self) -> CompetitiveCheckpoint:
        return self._state

    def ending(self) -> Ending | None:
        state = self._state
        ended = state.escaped or state.settled or state.position >= self._problem.task.steps
        return Ending.FINISHED if ended else None

    def frame(self) -> CompetitiveFrame:
        state = self._state
        parts = state.position, state.weights, state.wins, state.errors, state.step
        return CompetitiveFrame(self._setup, self._problem, *parts, bool(self.ending()))

    def judge(self) -> bool:
        if self.finding or not self.ending():
            return False
        self._judging = self._judging or self._diagnosing()
        try:
            next(self._judging)
        except StopIteration as end:
            self.finding, self._verdict = end.value, end.value.verdict
        return True

    def _diagnosing(self) -> Work[Diagnosis]:
        state = self._state
        self._measures = yield from measuring(self._problem, state.weights)
        return (yield from diagnosing(EndOfRun(self._measures, state.escaped, state.settled)))

    def verdict(self) -> Verdict:
        self._verdict = self._verdict or self._interim_verdict()
        return self._verdict

    def _interim_verdict(self) -> Verdict:
        error = error_words(float(self._state.errors[-1, QUANTISATION]), None)
        if self.ending():
            return Verdict("pending", Message("Checking the result…"), error, Joined())
        if not self.position:
            advice = Message("Press Run, or step with the right arrow key.")
            return Verdict("ready", Message("Ready"), error, advice)
        evidence = Message(
            "After epoch {epoch} of {epochs}, the quantisation error is {error:.3g}.",
            epoch=self.elapsed()[0],
            epochs=self._setup.epochs,
            error=float(self._state.errors[-1, QUANTISATION]),
        )
        return Verdict("learning", Message("Learning"), evidence, Joined())

    def outcome_position(self) -> int:
        return self.position if self.ending() else self._problem.task.steps

    def concluding(self) -> Work[dict[str, Any]]:
        task = self._problem.task
        while not self.ending():
            self.advance(max(1, int(SLICE * task.epoch_steps / task.epoch_cost)))
            yield
        while self.judge():
            yield
        assert self.finding
        measures, scale = self._measures, self._problem.scale
        facts = {
            "diagnosis": self.finding.name,
            "epochs": self.elapsed()[0],
            "error": measures.error,
            "topographic_error": measures.topographic_error,
            "dead_neurons": len(measures.dead),
            "training_accuracy": measures.accuracy(False),
            "test_accuracy": measures.accuracy(True),
            "weights": scale.undone(measures.weights).tolist(),
            "hits": measures.hits.tolist(),
        }
        if self._setup.is_ring:
            facts |= {"tour": measures.tour.tolist(), "tour_length": measures.tour_length}
        return facts


ENGINE = CompetitiveEngine
