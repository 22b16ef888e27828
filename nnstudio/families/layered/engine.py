"""Training as a run of steps: three for each pattern, which are forward, deltas and update."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.engine import Checkpoint, Ending, Engine, Verdict
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import Joined, Message
from nnstudio.core.values import same
from nnstudio.core.work import Work, finished
from nnstudio.families.layered.descent import Descent
from nnstudio.families.layered.diagnosis import HEADLINES, LET_IT_RUN, Finding, diagnose, diverged
from nnstudio.families.layered.history import EPOCH, TEST, Others, TrainingHistory
from nnstudio.families.layered.layer_kernels import GOING, OVERFLOWED
from nnstudio.families.layered.layered_descent import LayeredDescent
from nnstudio.families.layered.network import LayeredNetwork, unflattened
from nnstudio.families.layered.problem import Problem, Results
from nnstudio.families.layered.series_descent import SeriesDescent
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.stochastic import sampled_errors
from nnstudio.families.layered.task import Learner, TrainingTask
from nnstudio.families.layered.trainers import PHASES
from nnstudio.families.layered.worked_step import WorkedStep, work_step
from nnstudio.project.project import Project

State = tuple[int, Floats]
_LONGEST_CALL = 1_000_000  # epochs, whose errors are held at once


@dataclass(frozen=True, eq=False)
class LearningFrame:
    setup: LearningSetup
    seed: int
    problem: Problem
    position: int
    epoch: int  # how many are complete
    weights: Floats  # flat
    curve: Floats  # with the columns of `history`
    history: TrainingHistory
    step: WorkedStep | None  # the pattern that the last step belongs to
    _task: TrainingTask

    @cached_property
    def task(self) -> TrainingTask:
        """The present network with the training data, as it is scaled, and the rule."""
        return self._task.at(self.weights)

    @property
    def network(self) -> Learner:
        return self.task.network

    @property
    def layers(self) -> LayeredNetwork:
        assert isinstance(self.network, LayeredNetwork)
        return self.network

    @property
    def patterns(self) -> int:
        """How many the training error is summed over."""
        return len(self.problem.training) - getattr(self._task.network, "lag", 0)

    @cached_property
    def results(self) -> Results:
        """It calls kernels, so it is not for the window's thread."""
        return self.problem.results(self.network)


class LearningEngine(Engine):
    def __init__(self, project: Project) -> None:
        self._sources: tuple[Any, ...] = ()
        self._verdict: Verdict | None = None
        self._adopt(project)
        self._start()

    def _start(self) -> None:
        self.position = 0
        self._before: State | None = None  # the batch that the last step belongs to
        error = self._descent.error()
        self._overflowed = not error <= MAX_MAGNITUDE
        error = min(MAX_MAGNITUDE, error)
        self._history = TrainingHistory.starting(error, self._others(0), self._descent.weights())

    def _adopt(self, project: Project) -> None:
        setup, seed = project.learning, project.seed
        if not same(self._sources, Problem.sources(setup, seed)):
            self._problem, self._sources = Problem(setup, seed), Problem.sources(setup, seed)
        self._setup, self._seed = setup, seed
        self._task = TrainingTask(setup.first_network(seed), self._problem.training, setup.trainer)
        self._descent: Descent = self._task.descent(seed, setup.stop.goal)
        self._spare = self._task.descent(seed)  # for the worked step
        self.pace = PHASES * self._descent.count
        self._judge_afresh()

    def _judge_afresh(self) -> None:
        self._judged: tuple[TrainingHistory, bool] | None = None
        self._judging: Work[Verdict] | None = None

    @staticmethod
    def inputs(project: Project) -> tuple[Any, ...]:
        setup = project.learning
        return *_origin(setup, project.seed), setup.design, setup.trainer, setup.stop

    @property
    def _epoch(self) -> int:
        return self._descent.seen // self._descent.count

    def advance(self, steps: int) -> None:
        last = self._setup.stop.epochs
        target = self.position + steps
        target = target if last is None else min(target, last * self.pace)
        if self.ending() or target <= self.position:
            return
        shown = (target - 1) // PHASES
        going = self._run(shown)
        self._before = None
        if going and target % PHASES == 0:
            before = self._descent.state()
            going = self._run(shown + 1)
            self._before = before if self._descent.seen > shown else None
        self.position = target if going else PHASES * self._descent.seen
        if self.ending():
            self._judge_afresh()

    def _run(self, until: int) -> bool:
        """Apply the batches that end by pattern `until`. False if training ended on the way."""
        descent = self._descent
        while True:
            epoch, row = self._epoch, self._history.next_row(self._epoch)
            end = min(until, min(row, epoch + _LONGEST_CALL) * descent.count)
            errors = np.empty(max(1, end // descent.count - epoch))
            ending = descent.run(end, errors)
            self._overflowed = ending == OVERFLOWED
            history = self._history.with_errors(errors[: self._epoch - epoch - self._overflowed])
            if self._epoch == row:
                history = history.with_errors(history.recent[-1:]) if self._overflowed else history
                history = history.with_row(row, self._others(row), descent.weights())
            self._history = history
            if ending != GOING or end == until:
                return ending == GOING

    def _others(self, epoch: int) -> Others:
        """The test error and, for stochastic neurons, the sampled error and the cross-entropy."""
        descent, test = self._descent, self._problem.test
        test_error = sampled = cross_entropy = np.nan
        if isinstance(descent, SeriesDescent) and isinstance(test, Series):
            test_error = descent.error_on(test)
        elif isinstance(descent, LayeredDescent):
            if isinstance(test, Dataset):
                test_error = descent.error_on(test.inputs, test.targets)
            if self._setup.design.output == "stochastic":
                fields, beta = descent.last_layer("fields"), self._setup.design.gain
                sampled, cross_entropy = sampled_errors(
                    fields, self._task.targets, beta, self._seed, epoch
                )
        return test_error, sampled, cross_entropy

    def next_round(self) -> int:
        return (self.position // self.pace + 1) * self.pace

    def ending(self) -> Ending | None:
        stop = self._setup.stop
        solved = stop.goal is not None and self._history.recent[-1] < stop.goal
        last = stop.epochs is not None and self._epoch >= stop.epochs
        return Ending.FINISHED if self._overflowed or solved or last else None

    def checkpoint(self) -> Checkpoint:
        state, history = self._descent.state(), self._history
        size = 2 * state[1].nbytes + history.curve.nbytes + history.recent.nbytes
        return Checkpoint(self.position, (state, self._before, history, self._overflowed), size)

    def restore(self, checkpoint: Checkpoint, project: Project) -> None:
        self._adopt(project)
        state, self._before, self._history, self._overflowed = checkpoint.state
        self._descent.load(state)
        self.position = checkpoint.position

    def retune(self, project: Project) -> bool:
        old, new = self._setup, project.learning
        if not same(_origin(old, self._seed), _origin(new, project.seed)):
            return False
        state, weights = self._descent.state(), self._descent.finite_weights()
        self._adopt(project)
        if self.position == 0:
            self._start()
            return True
        self._descent.load(state)
        if old.design == new.design and old.trainer == new.trainer:
            return True  # only the goal or the last epoch
        self._descent.restart_from(self._task.at(weights).network.flat)
        if not _same_course(old, new):
            self._descent.forget_changes()
        self._before, self._overflowed = None, False
        # A smaller batch may have ended already, and then it is applied now.
        self._run((self.position - 1) // PHASES)
        error = min(MAX_MAGNITUDE, self._descent.error())
        self._history = self._history.retuned(self._epoch, error)
        return True

    def frame(self) -> LearningFrame:
        descent, epoch = self._descent, self._epoch
        weights, history = descent.finite_weights(), self._history
        between_rows = epoch > history.curve[-1, 0]
        unknown = (np.nan, np.nan, np.nan)
        whole = between_rows and descent.seen % descent.count == 0
        curve = history.curve_to(epoch, self._others(epoch) if whole else unknown)
        return LearningFrame(
            *(self._setup, self._seed, self._problem, self.position, epoch),
            *(weights, curve, history, self._worked_step(weights), self._task),
        )

    def _worked_step(self, weights: Floats) -> WorkedStep | None:
        shown, phase = divmod(self.position - 1, PHASES)
        state = self._before or (self._descent.seen, self._descent.memory)
        stopped_early = self.ending() and self._epoch != self._setup.stop.epochs
        if shown < state[0] or stopped_early or self._overflowed:
            return None
        with np.errstate(all="ignore"):
            return work_step(self._task, self._spare, state, shown, phase + 1, weights)

    def clock(self) -> Message:
        epoch, steps = divmod(self.position, self.pace)
        if not steps:
            return Message("epoch {epoch}", epoch=epoch)
        pattern = (steps - 1) // PHASES + 1
        return Message("epoch {epoch}, pattern {pattern}", epoch=epoch + 1, pattern=pattern)

    @property
    def _case(self) -> tuple[TrainingHistory, bool]:
        """What a verdict is of: the history, and whether these settings' first epoch is begun."""
        return self._history, len(self._history.recent) == 1 and self.position % self.pace > 0

    def judge(self) -> bool:
        if self._judging is None:
            if self._judged == self._case:
                return False
            self._judged, self._judging = self._case, self._judge()
        try:
            with np.errstate(all="ignore"):
                next(self._judging)
        except StopIteration as end:
            self._verdict, self._judging = end.value, None
        return True

    def verdict(self) -> Verdict | None:
        return self._verdict

    def _judge(self) -> Work[Verdict]:
        """Of the last whole epoch, whatever the run does meanwhile."""
        (history, begun), epoch, stop = self._case, self._epoch, self._setup.stop
        ended, untried = self.ending(), len(history.recent) == 1
        task, problem = self._task.at(self._descent.safe_weights()), self._problem
        if self._overflowed:
            return _verdict(diverged(max(1, epoch)))
        finding = yield from diagnose(task, history.recent, stop.goal)
        yield
        evidence: Message = Joined(finding.evidence, problem.results(task.network).summary())
        # The views show the present weights, which move on within an epoch.
        if untried:
            evidence = Message("At the start with these settings: {facts}", facts=evidence)
        elif not ended:
            evidence = Message("After epoch {epoch}: {facts}", epoch=epoch, facts=evidence)
        headline, notes = finding.headline, []
        # Errors from before a change of the settings may be of another loss or another scale.
        curve = history.curve[history.curve[:, EPOCH] > max(history.marks, default=-1)]
        if finding.name in ("learning", "solved", "plateau") and _overfits(curve[:, TEST]):
            best = int(curve[curve[:, TEST].argmin(), EPOCH])
            notes.append(
                Message("Overfitting: the test error was least at epoch {epoch}.", epoch=best)
            )
        if ended and finding.name != "solved" and (untried or finding.name == "learning"):
            headline = Message("Last epoch") if finding.name == "learning" else headline
            notes = notes or [
                Message("Run starts again with these settings. To go on, raise “Last epoch”.")
            ]
        elif begun and finding.name == "learning":
            headline = HEADLINES["learning"]
            notes.append(Message("E is measured again when the epoch ends."))
        if not notes or finding.remedy is not LET_IT_RUN:
            notes.insert(0, finding.remedy)
        if problem.test is not None:  # the plot then shows E per pattern
            count = len(problem.training) - getattr(task.network, "lag", 0)
            notes.append(
                Message(
                    "E is summed over the patterns: {mean:.3g} per pattern.",
                    mean=history.recent[-1] / count,
                )
            )
        return Verdict(finding.name, headline, evidence, Joined(*notes))

    def report(self) -> dict[str, Any]:
        end = self._setup.stop.last_epoch * self.pace
        while self.position < end and not self.ending():
            self.advance(min(end - self.position, self.pace * max(1, 10**9 // self._task.cost)))
        with np.errstate(all="ignore"):
            self._verdict, self._judged = finished(self._judge()), self._case
            frame = self.frame()
            results = frame.results
            measures = {
                "training_accuracy": results.accuracy(),
                "test_accuracy": results.accuracy(test=True),
                "training_rmse": results.rmse(),
                "test_rmse": results.rmse(test=True),
                "free_running_test_rmse": results.rmse(test=True, free=True),
            }
        weights, biases = unflattened(frame.weights, self._setup.sizes)
        return {
            "diagnosis": self._verdict.name,
            "epochs": self._epoch,
            "error": float(self._history.recent[-1]),
            **{name: value for name, value in measures.items() if value is not None},
            "weights": [layer.tolist() for layer in weights],
            "biases": [layer.tolist() for layer in biases],
        }


def _origin(setup: LearningSetup, seed: int) -> tuple[Any, ...]:
    """What a run cannot go on without."""
    shape = setup.sizes, setup.taps, type(setup.trainer)
    return setup.data, setup.preparation, *shape, setup.start, setup.design.spread, seed


def _same_course(old: LearningSetup, new: LearningSetup) -> bool:
    """Whether the last changes, or a dynamic neuron's sensitivities, still mean what they did."""

    def course(setup: LearningSetup) -> tuple[Any, ...]:
        trainer = setup.trainer
        return (
            setup.design.bias_mode,
            getattr(trainer, "momentum", 0) > 0,
            getattr(trainer, "rule", ""),
        )

    return course(old) == course(new)


def _verdict(finding: Finding) -> Verdict:
    return Verdict(finding.name, finding.headline, finding.evidence, finding.remedy)


def _overfits(tests: Floats) -> bool:
    """Whether the test error has stayed well above its least for a fifth of the run."""
    if len(tests) < 20 or not np.isfinite(tests).all():
        return False
    part = len(tests) // 5
    best = np.median(np.lib.stride_tricks.sliding_window_view(tests, 5), axis=1).min()
    return bool(tests[-part:].min() > 1.25 * best + 0.01 * tests[0])
