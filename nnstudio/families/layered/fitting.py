"""Train a network from Python, and use it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Data, Dataset, Series
from nnstudio.core.limits import MAX_MAGNITUDE, MAX_RECORDED_NUMBERS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Number
from nnstudio.core.work import Work, finished
from nnstudio.families.layered.diagnosis import Case, DataTraits, Finding
from nnstudio.families.layered.diagnosis.validation import Validation, guessing_on, with_validation
from nnstudio.families.layered.early_stopping import Validator
from nnstudio.families.layered.findings import finding_for
from nnstudio.families.layered.first_network import making_first_network
from nnstudio.families.layered.history import RECENT_EPOCHS
from nnstudio.families.layered.layer_kernels import GOAL_MET, GOING, OVERFLOWED
from nnstudio.families.layered.objective import Learner
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.problems.base import Results
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.stop import GOAL, PATIENCE
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.layered.temporal.networks import TemporalNetwork
from nnstudio.families.layered.trainers import Trainer
from nnstudio.families.layered.training import Training, in_slices

_EPOCHS = Number(Message("Epochs"), Message("Epochs"), low=0, high=1e9, whole=True)
_EVERY = Number(Message("Every"), Message("Every"), low=1, high=1e9, whole=True)
# Shown the training at its start, at the epoch that it then asks for, and so on; and at the end.
Look = Callable[[Training], int]


@dataclass(frozen=True, eq=False)
class Fit:
    """`errors` holds E over all the data before training, then after every so many epochs.

    If the goal or the last epoch falls between two of those, the final error ends the list.
    With early stopping, `network` is that of `best_epoch`.
    """

    network: Any
    errors: Floats
    epochs: int  # that were completed
    overflowed: bool = field(repr=False)
    _task: TrainingTask = field(repr=False)
    _goal: float | None = field(repr=False)
    _seed: int = field(repr=False)
    _every: int = field(repr=False)
    _latest: Any = field(repr=False)  # the network
    _validation: Validation | None = field(repr=False)
    halted: bool = field(default=False, repr=False)  # whether no step could lower E any more

    @property
    def validation_errors(self) -> Floats | None:
        """E over the validation data, beside each of `errors`."""
        if self._validation is None:
            return None
        every_one, count = self._validation.errors, len(self.errors)
        return every_one[np.minimum(self._every * np.arange(count), len(every_one) - 1)]

    @property
    def best_epoch(self) -> int | None:
        """The one with the least validation error."""
        return self._validation.best.epoch if self._validation else None

    @cached_property
    def finding(self) -> Finding:
        """The diagnosis with its evidence and a remedy. It is worked out when first asked for."""
        errors, task = self.errors, self._task
        if self._every > 1 and not (
            self.overflowed or self.halted or (self._goal and errors[-1] < self._goal)
        ):
            errors = self._recent_errors()
        present = TrainingTask(self._latest, task.data, task.trainer)
        overflow = self.epochs + 1 if self.overflowed else None
        case = Case(
            present,
            task.network,
            DataTraits(task),
            errors,
            self._goal,
            True,
            overflow,
            self.epochs,
            self.halted,
        )
        with np.errstate(all="ignore"):
            finding = finished(finding_for(case))
        return with_validation(finding, self._validation) if self._validation else finding

    @property
    def diagnosis(self) -> str:
        return self.finding.name

    def _recent_errors(self) -> Floats:
        """The last epochs' errors, one by one, from a repeat of the run."""
        task, first = self._task, max(0, self.epochs - RECENT_EPOCHS)
        training = task.training(self._seed)
        finished(_measuring(training, task.cost, first, max(1, first), False))
        return finished(_measuring(training, task.cost, self.epochs, 1, True))[1]


def train(
    network: Learner,
    data: Dataset | Series,
    trainer: Trainer,
    epochs: int = 1000,
    every: int = 1,
    goal: float | None = None,
    seed: int = 0,
    *,
    validation: Dataset | Series | None = None,
    patience: int | None = 20,
) -> Fit:
    """Train on the data, with no split or scaling. The network itself is left unchanged.

    With `validation` data it stops early, unless the patience is None.
    """
    task = _checked_task(network, data, trainer)
    other = None if validation is None else _checked_task(network, validation, trainer).data
    return finished(fitting(task, epochs, every, goal, seed, other, PATIENCE.checked(patience)))


def fitting(
    task: TrainingTask,
    epochs: int,
    every: int,
    goal: float | None,
    seed: int,
    validation: Data | None = None,
    patience: int | None = None,
    look: Look | None = None,
) -> Work[Fit]:
    epochs, every = _EPOCHS.checked(epochs), _EVERY.checked(every)
    goal, seed = task.trainer.own_goal or GOAL.checked(goal), SEED.checked(seed)
    if epochs // (every if validation is None else 1) > MAX_RECORDED_NUMBERS:
        raise InputError("That would record too many errors: raise `every`.")
    training = task.training(seed, goal)
    validator = None if validation is None else Validator(training.objective, validation, patience)
    watching = goal is not None or every < 3 or validator is not None
    ending, errors = yield from _measuring(
        training, task.cost, epochs, every, watching, goal, validator, look
    )
    if not watching and training.seen and not errors.max() <= MAX_MAGNITUDE:
        # The error overflowed between two looks at it: find the epoch by watching each one.
        return (yield from fitting(task, epochs, every, 0.0, seed))
    done = max(0, training.epoch - (ending == OVERFLOWED))
    trained = latest = task.network.with_flat(training.objective.weights())
    found = None
    if validator:
        guessing = guessing_on(task, validator.data)
        seen = np.array(validator.errors), errors[-1], guessing
        found = Validation(validator.best, done, *seen, patience, ended=True)
        if patience is not None and ending != OVERFLOWED:
            trained = latest.with_flat(validator.best.weights)
    return Fit(
        trained,
        errors,
        done,
        ending == OVERFLOWED,
        task,
        goal,
        seed,
        every,
        latest,
        found,
        training.halted,
    )


def _measuring(
    training: Training,
    cost: int,
    epochs: int,
    every: int,
    watching: bool,
    goal: float | None = None,
    validator: Validator | None = None,
    look: Look | None = None,
) -> Work[tuple[int, Floats]]:
    """Train, and give the ending with E now, after every so many epochs, and at the end.

    Unless it is `watching` each epoch, it spends no time on the errors that are not wanted.
    """
    objective, period = training.objective, every * training.count
    kept = [np.array([objective.error()])]
    next_look = look(training) if look else epochs
    if not kept[0][0] <= MAX_MAGNITUDE:
        return OVERFLOWED, kept[0]
    ending = GOAL_MET if kept[0][0] < (goal or 0) else GOING

    def go_to(until: int) -> bool:
        nonlocal ending, next_look
        while ending == GOING:
            before, due = training.epoch, (training.seen // period + 1) * period
            end = (before + 1) * training.count if validator else until if watching else due
            end = min(end, next_look * training.count) if look else end
            ending, errors = training.run(min(until, end), watching)
            if len(errors):
                kept.append(errors[every - 1 - before % every :: every].copy())
            elif not watching and training.seen == due and ending == GOING:
                kept.append(np.array([objective.error()]))
            if look and training.epoch >= next_look:
                next_look = look(training)
            if validator and len(errors) and not validator.goes_on(errors[-1]):
                return False
            if end >= until:
                break
        return ending == GOING

    yield from in_slices(training, epochs, cost, go_to)
    if look:
        look(training)
    if (training.epoch - (ending == OVERFLOWED)) % every:
        kept.append(np.array([objective.error()]))
    return ending, np.concatenate(kept)


@dataclass(frozen=True, eq=False)
class TrainingOutcome:
    fit: Fit
    results: Results

    def answer(self, rows: ArrayLike) -> Floats:
        """The outputs for rows of inputs, both in the units of the data. A flat list is one row.

        For a series, each row holds the values that the neuron hears, the latest first.
        """
        return self.results.problem.scaling(self.fit.network).answer(rows)


def train_setup(setup: LearningSetup, seed: int = 0, every: int = 1) -> TrainingOutcome:
    """The run that the window makes of a project's learning setup, to its goal or last epoch."""
    return finished(training_setup(setup, seed, every))


def training_setup(
    setup: LearningSetup, seed: int, every: int, look: Look | None = None
) -> Work[TrainingOutcome]:
    problem, stop = problem_of(setup, SEED.checked(seed)), setup.stop
    network = yield from making_first_network(setup, seed)
    task = _checked_task(network, problem.training, setup.trainer)
    limits = stop.last_epoch, every, stop.goal
    fit = yield from fitting(task, *limits, seed, problem.validation, setup.patience, look)
    return TrainingOutcome(fit, problem.results(fit.network))


def gradient(network: Learner, data: Dataset | Series, trainer: Trainer) -> Floats:
    """dE/dw over all the data, in the order of `network.flat`."""
    return _checked_task(network, data, trainer).objective().gradient()


def _checked_task(network: Learner, data: Dataset | Series, trainer: Trainer) -> TrainingTask:
    """To a neuron with two states, targets that are on and off mean those."""
    TrainingTask(network, data, trainer).check()
    if isinstance(network, TemporalNetwork) and isinstance(data, Series):
        network = network.fed_by(data)
    if (kind := ACTIVATIONS[network.output]).discrete and data.binary:
        data = data.replace(targets=np.where(data.targets == 1, 1.0, kind.low))
    return TrainingTask(network, data, trainer)
