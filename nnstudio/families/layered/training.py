"""Training in progress, whatever the trainer, and the one loop that runs it in slices."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator

import numpy as np

from nnstudio.core.arrays import Arrays, Floats, within_limit
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.work import Work, finished
from nnstudio.families.layered.layer_kernels import GOAL_MET, GOING, OVERFLOWED
from nnstudio.families.layered.objective import Objective, PatternPass

_SLICE = 2e7  # multiplications
_SLICE_TIME = 0.005  # seconds
HALTED = 3  # an ending, beside those of the kernels: the trainer can find no step that lowers E
HALTED_FLAG = "halted"  # the part of a state that says so


class Training(ABC):
    """Weights that a trainer changes, batch by batch.

    Its state is the `weights`, the `safe` ones from the end of the last epoch that did not
    overflow, and whatever the trainer's `first_state` names.
    """

    seen = 0  # the patterns whose changes have been applied
    long_steps = False  # whether a step costs far more than a pass over the data

    def __init__(self, objective: Objective, batch: int | None) -> None:
        self.objective, self.count = objective, objective.count
        self.batch = min(batch or self.count, self.count)

    @abstractmethod
    def state(self) -> Arrays:
        """All that must be kept to go on exactly as before. It shares nothing that will change."""

    @abstractmethod
    def load(self, seen: int, state: Arrays) -> None: ...

    @abstractmethod
    def _run(self, until: int, errors: Floats) -> int:
        """As `run`. Unless `errors` is empty, it gets E after each epoch."""

    @abstractmethod
    def pattern(self, presentation: int) -> PatternPass:
        """The one of the next batch that follows so many others. It may disturb the state."""

    @property
    def epoch(self) -> int:
        """How many are complete."""
        return self.seen // self.count

    @property
    def halted(self) -> bool:
        return False

    def stride(self, cost: int) -> int:
        """The patterns of a few milliseconds, if a pass over the data has this `cost`."""
        return max(self.batch, int(_SLICE * self.count / cost))

    def work_ahead(self) -> bool:
        """Do a little of the next update's work, and say whether any of that is left."""
        return False

    def run(self, until: int, watching: bool = True) -> tuple[int, Floats]:
        """Apply each batch that ends by pattern `until`, and say how that ended.

        While `watching`, it measures E after each epoch, gives those too, and stops at the goal.
        """
        first = self.epoch
        errors = np.empty(max(1, until // self.count - first) if watching else 0)
        ending = self._run(until, errors)
        return ending, errors[: self.epoch - first - (ending == OVERFLOWED)]


Step = Callable[[Objective, Arrays], Arrays | Work[Arrays]]


class WholeBatchTraining(Training):
    """One step an epoch. `step` gives the parts of the state that it changes."""

    def __init__(self, objective: Objective, step: Step, own: Arrays, goal: float | None) -> None:
        super().__init__(objective, None)
        self._step, self._goal = step, -1.0 if goal is None else goal
        self._state = {**dict.fromkeys(("weights", "safe"), objective.weights()), **own}
        self._work: Work[None] | None = None  # of the next step, once begun
        self._next: Arrays = {}  # the state that it gives
        self._next_error = 0.0
        self._trial: Floats | None = None  # the weights at which that work was put down

    def state(self) -> Arrays:
        return self._state

    def load(self, seen: int, state: Arrays) -> None:
        self.seen, self._state = seen - seen % self.count, state
        self.objective.set_weights(state["weights"])
        self._work = self._trial = None

    def work_ahead(self) -> bool:
        """Meanwhile the objective is left at the present weights, for others to measure."""
        self._work, deadline = self._resumed(), time.perf_counter() + _SLICE_TIME
        with np.errstate(all="ignore"):
            unfinished = any(time.perf_counter() > deadline for _ in self._work)
        self._trial = self.objective.weights()
        self.objective.set_weights(self._state["weights"])
        return unfinished

    def stride(self, cost: int) -> int:
        """A step may pass over the data many times, and is slow even on the least data."""
        return self.count * int(min(20, max(1, _SLICE / (20 * cost))))

    def _resumed(self) -> Work[None]:
        if self._trial is not None:
            self.objective.set_weights(self._trial)
        work, self._work, self._trial = self._work, None, None
        return work or self._stepping()

    @property
    def halted(self) -> bool:
        return HALTED_FLAG in self._state and bool(self._state[HALTED_FLAG][0])

    def _stepping(self) -> Work[None]:
        changed = self._step(self.objective, self._state)
        if isinstance(changed, Generator):
            changed = yield from changed
        self._next = self._state | changed
        self._next_error = self.objective.error_at(self._next["weights"])

    def _run(self, until: int, errors: Floats) -> int:
        for k in range(until // self.count - self.epoch):
            with np.errstate(all="ignore"):
                finished(self._resumed())
            state, error = self._next, self._next_error
            if not (error <= MAX_MAGNITUDE and within_limit(state["weights"])):
                self.load(self.seen + self.count, self._state)
                return OVERFLOWED
            self.seen, self._state = self.seen + self.count, state | {"safe": state["weights"]}
            if len(errors):
                errors[k] = error
                if error < self._goal:
                    return GOAL_MET
            if self.halted:
                return HALTED
        return GOING

    def pattern(self, presentation: int) -> PatternPass:
        return self.objective.pattern(presentation % self.count)


def finite_weights(state: Arrays) -> Floats:
    return state["weights" if within_limit(state["weights"]) else "safe"]


def in_slices(
    training: Training, epochs: int, cost: int, go_to: Callable[[int], bool]
) -> Work[None]:
    """Reach the end of so many epochs, each of that `cost`, a few milliseconds at a time.

    `go_to` trains up to a count of patterns, and says whether training is to go on.
    """
    stride = training.batch if training.long_steps else training.stride(cost)
    until, last = training.seen, epochs * training.count
    while until < last:
        while training.work_ahead():
            yield
        if not go_to(until := min(last, until + stride)):
            return
        yield
