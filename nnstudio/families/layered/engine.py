"""Training as a run of steps: three for each pattern, which are forward, deltas and update."""

import operator
from typing import Any, ClassVar, cast

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.engine import Ending, Engine, Verdict
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.values import same
from nnstudio.core.work import Work
from nnstudio.families.layered.checkpoint import LearningCheckpoint, Progress
from nnstudio.families.layered.diagnosis import Case, DataTraits, Finding
from nnstudio.families.layered.diagnosis.validation import Validation, guessing_on, with_validation
from nnstudio.families.layered.early_stopping import BestEpoch, validation_error
from nnstudio.families.layered.findings import finding_for
from nnstudio.families.layered.first_network import first_network, making_first_network
from nnstudio.families.layered.frame import LearningFrame
from nnstudio.families.layered.history import VALIDATION, Others, TrainingHistory
from nnstudio.families.layered.layer_kernels import GOING, OVERFLOWED
from nnstudio.families.layered.layer_objective import LayerObjective
from nnstudio.families.layered.network import unflattened
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.problems.base import Problem
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.stochastic import sampled_errors
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.layered.training import finite_weights, in_slices
from nnstudio.families.layered.verdict import Moment, run_verdict
from nnstudio.families.layered.worked_step import PHASES, UPDATE, WorkedStep

_LONGEST_CALL = 1_000_000  # epochs, whose errors are held at once


class LearningEngine(Engine[LearningSetup, LearningCheckpoint]):
    worked_steps: ClassVar = PHASES

    def __init__(self, setup: LearningSetup, seed: int) -> None:
        self._seed, self._sources = seed, cast("tuple[Any, ...]", ())
        self._verdict: Verdict | None = None
        self._adopt(setup)
        self._before: Progress | None = None  # the batch that the last step belongs to
        error, weights = self._training.objective.error(), self._training.objective.weights()
        self._overflowed = not error <= MAX_MAGNITUDE
        self._best = self._present_as_best()
        self._history = TrainingHistory.starting(
            min(MAX_MAGNITUDE, error), self._others(0), weights
        )
        self._history = self._with_adapted(self._history)

    @staticmethod
    def beginning(setup: LearningSetup, seed: int) -> Work[None]:
        if setup.design.has_centres:  # they are remembered
            yield from making_first_network(setup, seed)

    def _adopt(self, setup: LearningSetup) -> None:
        seed = self._seed
        if not same(self._sources, Problem.sources(setup, seed)):
            self._problem, self._sources = problem_of(setup, seed), Problem.sources(setup, seed)
        self._setup = setup
        self._task = TrainingTask(first_network(setup, seed), self._problem.training, setup.trainer)
        self._traits = DataTraits(self._task)
        self._training = self._task.training(seed, setup.stop.goal)
        self._spare = self._task.training(seed)  # for the worked step
        self._known: Progress | None = None
        self.pace = PHASES * self._training.count
        self._judge_afresh()

    def _present_as_best(self) -> BestEpoch | None:
        validation = self._problem.validation
        if validation is None:
            return None
        return BestEpoch.at(self._epoch, self._training.objective, validation)

    def _judge_afresh(self) -> None:
        self._judged: tuple[TrainingHistory, Progress, bool] | None = None
        self._found: tuple[TrainingHistory, Finding] | None = None
        self._judging: Work[Verdict] | None = None

    @property
    def _epoch(self) -> int:
        return self._training.epoch

    @property
    def _progress(self) -> Progress:
        """Copied once for each update, however many frames and checkpoints ask for it."""
        if self._known is None or self._known.seen != self._training.seen:
            self._known = Progress(self._training.seen, self._training.state())
        return self._known

    def _load(self, progress: Progress) -> None:
        self._training.load(progress.seen, progress.state)
        self._known = None

    def work_ahead(self, steps: int) -> bool:
        updates = self.position + steps >= self.next_round() and not self.ending()
        return updates and self._training.work_ahead()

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
            before = self._progress
            going = self._run(shown + 1)
            self._before = before if self._training.seen > shown else None
        self.position = target if going else PHASES * self._training.seen
        if self.ending():
            self._before = None if self._cut_short() else self._before
            self._judge_afresh()

    def _run(self, until: int) -> bool:
        """Apply the batches that end by pattern `until`. False if training ended on the way."""
        training = self._training
        while True:
            epoch, row = self._epoch, self._history.next_row(self._epoch)
            longest = 1 if self._best else _LONGEST_CALL
            end = min(until, min(row, epoch + longest) * training.count)
            ending, errors = training.run(end)
            self._overflowed = ending == OVERFLOWED
            history = self._history.with_errors(errors)
            if self._epoch == row:
                history = history.with_errors(history.recent[-1:]) if self._overflowed else history
                history = history.with_row(row, self._others(row), training.objective.weights())
                history = self._with_adapted(history)
            self._history = history
            if self._best and len(errors) and (validation := self._problem.validation):
                error = validation_error(training.objective, validation)
                self._best = self._best.after(self._epoch, error, errors[-1], training.objective)
                if self._has_waited():
                    return False
            if ending != GOING or end == until:
                return ending == GOING

    def _with_adapted(self, history: TrainingHistory) -> TrainingHistory:
        if not (trainer := self._setup.trainer).adapts:
            return history
        with np.errstate(all="ignore"):
            values = trainer.adapted(self._progress.state)
        return history.replace(adapted=history.adapted_to(self._epoch, values))

    def _has_waited(self) -> bool:
        return bool(self._best and self._best.outlasts(self._setup.patience, self._epoch))

    def _kept(self) -> BestEpoch | None:
        """Once training has ended, the earlier epoch whose weights are its result."""
        if self._setup.patience is None or self._overflowed or not self.ending():
            return None
        return self._best if self._best and self._best.epoch < self._epoch else None

    def _weights(self) -> Floats:
        kept = self._kept()
        return kept.weights if kept else finite_weights(self._progress.state)

    def _others(self, epoch: int) -> Others:
        objective, problem, design = self._training.objective, self._problem, self._setup.design
        test, validation = (
            np.nan if part is None else objective.error_on(part)
            for part in (problem.test, problem.validation)
        )
        if design.output != "stochastic":
            return test, np.nan, np.nan, validation
        fields = cast(LayerObjective, objective).last_layer("fields")
        sampled = sampled_errors(fields, self._task.targets, design.gain, self._seed, epoch)
        return test, *sampled, validation

    def next_round(self) -> int:
        return (self.position // self.pace + 1) * self.pace

    def elapsed(self) -> tuple[int, int]:
        return divmod(self.position, self.pace)

    def ending(self) -> Ending | None:
        stop = self._setup.stop
        solved = stop.goal is not None and self._history.recent[-1] < stop.goal
        last = stop.epochs is not None and self._epoch >= stop.epochs
        stuck = self._overflowed or self._training.halted
        return Ending.FINISHED if stuck or solved or last or self._has_waited() else None

    def _cut_short(self) -> bool:
        """Whether the weights on screen are not those that the last step gave."""
        early = self.ending() and self._epoch != self._setup.stop.epochs
        return bool(self._overflowed or early or self._kept())

    def checkpoint(self) -> LearningCheckpoint:
        return LearningCheckpoint(
            self.position, self._progress, self._before, self._history, self._overflowed, self._best
        )

    def restore(self, checkpoint: LearningCheckpoint, setup: LearningSetup) -> None:
        if same(setup.run_inputs, self._setup.run_inputs):
            self._judge_afresh()
        else:
            self._adopt(setup)
        self._load(checkpoint.progress)
        self.position, self._before = checkpoint.position, checkpoint.before_update
        self._history, self._overflowed = checkpoint.history, checkpoint.overflowed
        self._best = checkpoint.best

    def retune(self, setup: LearningSetup) -> None:
        old, progress, weights = self._setup, self._progress, self._weights()
        stuck = self._overflowed or self._training.halted
        self._adopt(setup)
        if old.design == setup.design and old.trainer == setup.trainer:
            self._load(progress)  # only the goal or the last epoch has changed
            return
        state = self._task.trainer.first_state(self._task.network)
        if not stuck and setup.trainer.keeps_state_of(old.trainer):
            state |= {name: progress.state[name] for name in state.keys() & progress.state.keys()}
        state |= dict.fromkeys(("weights", "safe"), weights)
        self._load(Progress(progress.seen, state))
        self._before, self._overflowed = None, False
        if self._best and (old.design, old.trainer.loss) == (setup.design, setup.trainer.loss):
            self._best = self._best.replace(waiting_since=self._epoch)
        else:  # the errors so far are of another measure
            self._best = self._present_as_best()
        # A smaller batch may have ended already, and then it is applied now.
        self._run((self.position - 1) // PHASES)
        error = min(MAX_MAGNITUDE, self._training.objective.error())
        self._history = self._history.retuned(self._epoch, error)

    def frame(self) -> LearningFrame:
        training, epoch, history = self._training, self._epoch, self._history
        weights = self._weights()
        between_rows = epoch > history.curve[-1, 0]
        unknown = (np.nan, np.nan, np.nan, np.nan)
        whole = between_rows and training.seen % training.count == 0
        curve = history.curve_to(epoch, self._others(epoch) if whole else unknown)
        return LearningFrame(
            *(self._setup, self._seed, self._problem, self.position, epoch),
            *(weights, curve, history, self._worked_step(weights), self._task),
            best=self._best,
            state=self._progress.state,
        )

    def _worked_step(self, weights: Floats) -> WorkedStep | None:
        shown, phase = divmod(self.position - 1, PHASES)
        before, spare = self._before or self._progress, self._spare
        if shown < before.seen or self._cut_short():
            return None
        spare.load(before.seen, before.state)
        place, batch = (
            shown - before.seen + 1,
            min(spare.batch, spare.count - spare.seen % spare.count),
        )
        updated = phase + 1 == UPDATE and place == batch
        with np.errstate(all="ignore"):
            return WorkedStep(
                **vars(spare.pattern(shown)),
                phase=phase + 1,
                place=place,
                batch=batch,
                count=spare.count,
                rate=self._setup.trainer.pattern_rate(batch),
                before=before.state,
                after=self._progress.state | {"weights": weights} if updated else None,
            )

    @property
    def _moment(self) -> tuple[TrainingHistory, Progress, bool]:
        """What a verdict is of, with whether these settings' first epoch is begun."""
        begun = len(self._history.recent) == 1 and self.position % self.pace > 0
        return self._history, self._progress, begun

    def judge(self) -> bool:
        if self._judging is None:
            if self._judged and all(map(operator.is_, self._judged, self._moment)):
                return False
            self._judged, self._judging = self._moment, self._judge()
        try:
            with np.errstate(all="ignore"):
                next(self._judging)
        except StopIteration as end:
            self._verdict, self._judging = end.value, None
        return True

    def verdict(self) -> Verdict | None:
        return self._verdict

    def _judge(self) -> Work[Verdict]:
        """The diagnosis is of the last whole epoch. The scores, like the views, are of now."""
        (history, progress, begun), epoch, problem = self._moment, self._epoch, self._problem
        ended, overflow = bool(self.ending()), max(1, epoch) if self._overflowed else None
        first, within_epoch = self._task, progress.seen % self._training.count > 0
        weights, kept, validation = self._weights(), self._kept(), self._validation()
        halted = self._training.halted
        if not self._found or self._found[0] is not history:
            task, goal = first.at(progress.state["safe"]), self._setup.stop.goal
            case = Case(
                task,
                first.network,
                self._traits,
                history.recent,
                goal,
                ended,
                overflow,
                epoch,
                halted,
            )
            self._found = history, (yield from finding_for(case))
        finding = self._found[1]
        if overflow:
            return Verdict(finding.name, finding.headline, finding.evidence, finding.advice)
        yield
        finding = with_validation(finding, validation) if validation else finding
        results = problem.results(first.at(weights).network)
        now = Moment(epoch, begun, within_epoch and not kept, ended, bool(kept))
        verdict = run_verdict(finding, problem.summary(results), history, now)
        return problem.reviewed(verdict, results, ended)

    def _validation(self) -> Validation | None:
        if not (self._best and self._problem.validation):
            return None
        history, guessing = self._history, guessing_on(self._task, self._problem.validation)
        errors = history.settled_curve[:, VALIDATION], history.recent[-1], guessing
        return Validation(
            self._best, self._epoch, *errors, self._setup.patience, bool(self.ending())
        )

    def refitted_position(self, earlier: LearningSetup) -> int:
        trainer = self._setup.trainer
        alike = trainer.refits and earlier.trainer.refits
        alike = alike and (type(earlier.trainer) is type(trainer) or self._setup.stop.epochs == 1)
        return self.outcome_position() if alike else 0

    def outcome_position(self) -> int:
        return self._setup.stop.last_epoch * self.pace

    def concluding(self) -> Work[dict[str, Any]]:
        yield from self._finishing()
        while self.judge():
            yield
        assert self._verdict
        return {"diagnosis": self._verdict.name, **self._facts()}

    def measuring(self) -> Work[dict[str, Any]]:
        """The facts but for the diagnosis. It is quicker, as no curve is kept for one."""
        self._history = self._history.replace(stride=2**52, path_stride=2**52)
        yield from self._finishing()
        return self._facts()

    def _finishing(self) -> Work[None]:
        def go_to(patterns: int) -> bool:
            self.advance(PHASES * patterns - self.position)
            return not self.ending()

        yield from in_slices(self._training, self._setup.stop.last_epoch, self._task.cost, go_to)
        self._judge_afresh()

    def _facts(self) -> dict[str, Any]:
        with np.errstate(all="ignore"):
            frame = self.frame()
            results = frame.results
            measures = {
                "training_accuracy": results.accuracy(),
                "test_accuracy": results.accuracy(test=True),
                "training_rmse": results.rmse(),
                "test_rmse": results.rmse(test=True),
                "free_running_test_rmse": results.rmse(test=True, free=True),
                **results.figures(),
            }
        (weights, biases), kept = unflattened(frame.weights, self._setup.sizes), self._kept()
        return {
            "epochs": self._epoch,
            "error": float(kept.training_error if kept else self._history.recent[-1]),
            **({"best_epoch": self._best.epoch} if self._best else {}),
            **{name: value for name, value in measures.items() if value is not None},
            "weights": [layer.tolist() for layer in weights],
            "biases": [layer.tolist() for layer in biases],
            "scaling": frame.scaling.numbers(),
        }


ENGINE = LearningEngine
