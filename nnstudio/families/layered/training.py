"""Train a network from Python, and use it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series, columns_of
from nnstudio.core.limits import MAX_MAGNITUDE, MAX_RECORDED_NUMBERS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Number
from nnstudio.core.work import finished
from nnstudio.families.layered.diagnosis import Finding, diagnose, diverged
from nnstudio.families.layered.history import RECENT_EPOCHS
from nnstudio.families.layered.layer_kernels import GOING, OVERFLOWED
from nnstudio.families.layered.layered_descent import inspecting
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.task import Learner, TrainingTask, check_columns
from nnstudio.families.layered.trainers import GOAL, Trainer

_EPOCHS = Number(Message("Epochs"), Message("Epochs"), low=0, high=1e9, whole=True)
_EVERY = Number(Message("Every"), Message("Every"), low=1, high=1e9, whole=True)
_CALL_COST = 1e9  # multiplications between two chances for Ctrl+C to act


@dataclass(frozen=True, eq=False)
class Fit:
    """`errors` holds E over all the data before training, then after every so many epochs.

    If the goal or the last epoch falls between two of those, the final error ends the list.
    """

    network: Any
    errors: Floats
    epochs: int  # that were completed
    _task: TrainingTask = field(repr=False)
    _goal: float | None = field(repr=False)
    _seed: int = field(repr=False)
    _every: int = field(repr=False)
    _overflowed: bool = field(repr=False)

    @cached_property
    def finding(self) -> Finding:
        """The diagnosis with its evidence and a remedy. It is worked out when first asked for."""
        if self._overflowed:
            return diverged(self.epochs + 1)
        errors = self.errors
        if self._every > 1 and not (self._goal and errors[-1] < self._goal):
            errors = self._recent_errors()
        present = TrainingTask(self.network, self._task.data, self._task.trainer)
        return finished(diagnose(present, errors, self._goal))

    @property
    def diagnosis(self) -> str:
        return self.finding.name

    def _recent_errors(self) -> Floats:
        """The last epochs' errors, one by one, from a repeat of the run."""
        descent, kept = self._task.descent(self._seed), min(self.epochs, RECENT_EPOCHS)
        descent.run((self.epochs - kept) * descent.count, np.empty(0))
        errors = np.full(kept + 1, descent.error())
        descent.run(self.epochs * descent.count, errors[1:])
        return errors


def train(
    network: Learner,
    data: Dataset | Series,
    trainer: Trainer,
    epochs: int = 1000,
    every: int = 1,
    goal: float | None = None,
    seed: int = 0,
) -> Fit:
    """Train on the data, with no split or scaling. The network itself is left unchanged."""
    task = _checked_task(network, data, trainer)
    epochs, every = _EPOCHS.checked(epochs), _EVERY.checked(every)
    goal, seed = GOAL.checked(goal), SEED.checked(seed)
    if epochs // every > MAX_RECORDED_NUMBERS:
        raise InputError("That would record too many errors: raise `every`.")

    descent = task.descent(seed, goal)
    first_error = descent.error()
    kept, done = [np.array([first_error])], 0
    ending = GOING if first_error <= MAX_MAGNITUDE else OVERFLOWED
    if goal is not None and first_error < goal:
        epochs = 0
    watching = goal is not None or every < 3  # the kernel then measures after each epoch
    stride = max(1, int(_CALL_COST / task.cost))
    while done < epochs and ending == GOING:
        end = min(epochs, done + (stride if watching else min(stride, every - done % every)))
        errors = np.empty(end - done if watching else 0)
        ending = descent.run(end * descent.count, errors)
        end = descent.seen // descent.count - (ending == OVERFLOWED)
        if watching:
            kept.append(errors[every - 1 - done % every : end - done : every].copy())
        elif end % every == 0 and end > done:
            kept.append(np.array([descent.error()]))
        if (
            not watching
            and not (kept[-1][-1] if end % every == 0 else descent.error()) <= MAX_MAGNITUDE
        ):
            # The error overflowed between two looks at it: find the epoch by watching each one.
            return train(network, data, trainer, epochs, every, 0.0, seed)
        done = end
    if done % every:
        kept.append(np.array([descent.error()]))
    trained = network.with_flat(descent.weights())
    return Fit(trained, np.concatenate(kept), done, task, goal, seed, every, ending == OVERFLOWED)


def predict(network: LayeredNetwork, inputs: ArrayLike) -> Floats:
    """The outputs, a row for each row of inputs. A stochastic neuron gives its mean, 2P − 1.

    A flat list is one pattern, and gives one flat list; for a single input it is a column.
    """
    if not isinstance(network, LayeredNetwork):
        raise InputError("Expected a network, made with LayeredNetwork(weights, biases).")
    table = columns_of(inputs, Message("Inputs"))
    single = np.ndim(inputs) == 1 and network.sizes[0] > 1
    table = table.T if single else table
    check_columns(network, table)
    outputs = inspecting(network, table).last_layer("outputs")
    return outputs[0] if single else outputs


def gradient(network: Learner, data: Dataset | Series, trainer: Trainer) -> Floats:
    """dE/dw over all the data, in the order of `network.flat`."""
    return _checked_task(network, data, trainer).descent().gradient()


def _checked_task(network: Learner, data: Dataset | Series, trainer: Trainer) -> TrainingTask:
    """To a neuron with the two states −1 and +1, targets of 0 and 1 mean those."""
    TrainingTask(network, data, trainer).check()
    if isinstance(data, Dataset) and ACTIVATIONS[network.output].discrete and data.binary:
        data = data.replace(targets=np.where(data.targets == 1, 1.0, -1.0))
    return TrainingTask(network, data, trainer)
