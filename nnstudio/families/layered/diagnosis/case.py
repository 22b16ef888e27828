"""A run as the diagnosis sees it, and the measurements that several of its steps share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message
from nnstudio.families.layered.diagnosis.data_traits import (
    ENOUGH_TO_TELL,
    OUTLIERS,
    PASS_BUDGET,
    DataTraits,
)
from nnstudio.families.layered.diagnosis.measurements import trend
from nnstudio.families.layered.history import RECENT_EPOCHS
from nnstudio.families.layered.network import weight_count
from nnstudio.families.layered.objective import Learner, Objective
from nnstudio.families.layered.task import TrainingTask

_ROUNDING = 1e-20  # of the error of guessing


@dataclass(frozen=True, eq=False)
class Case:
    """It holds nothing of the test part, so no advice can depend on that."""

    task: TrainingTask  # with the present weights
    first: Learner  # with the first weights
    traits: DataTraits
    errors: Floats  # E after each epoch under these settings
    goal: float | None
    ended: bool
    overflow: int | None = None  # the epoch in which the numbers overflowed
    epoch: int = 0  # how many are complete
    halted: bool = False  # whether the trainer could find no step that lowers E

    @cached_property
    def error(self) -> float:
        error = float(self.errors[-1])
        return error if error > _ROUNDING * self.task.guessing_error else 0.0

    @cached_property
    def excess(self) -> Floats:
        """The recent errors, less what no network can remove."""
        return np.maximum(self.errors[-RECENT_EPOCHS:] - self.traits.least_error, 0)

    @cached_property
    def window(self) -> Floats:
        """The part of `excess` that the trend is read from."""
        count = len(self.excess)
        return self.excess[min((count - 1) // 2, max(0, count - 11)) :]

    @cached_property
    def _trend(self) -> tuple[float, float]:
        return trend(self.window)

    @property
    def fall(self) -> float:
        """The part of the excess that the window has removed."""
        return self._trend[0]

    @property
    def fall_of_error(self) -> float:
        first = float(self.window[0])
        return self.fall * first / max(first + self.traits.least_error, 1e-300)

    @cached_property
    def fluctuates(self) -> bool:
        """Whether sampling moves E so far that it is near a minimum only by chance."""
        low, high = np.quantile(self.window + self.traits.least_error, (0.1, 0.9))
        return not self.task.is_exact and bool(high > 1.25 * low)

    @property
    def overflow_words(self) -> Message:
        return Message(
            "The numbers overflowed in epoch {epoch}. The last finite weights are kept.",
            epoch=self.overflow,
        )

    @property
    def has_come_to_rest(self) -> bool:
        """A quick trainer can end its fall well within the window."""
        last = self.errors[-4:]
        still = len(last) == 4 and np.ptp(last) <= 1e-7 * last[-1]
        return self.halted or bool(still and not self.task.trainer.adds_changes)

    @property
    def adapts_rate(self) -> bool:
        return self.task.trainer.rate is not None and not self.task.trainer.has_fixed_rate

    @property
    def creeps_up(self) -> bool:
        """Whether an adaptive rate is left just too large, by rises too small to cut it."""
        last = self.errors[-21:]
        if not self.adapts_rate or len(last) < 21 or (np.diff(last) <= 0).any():
            return False
        # A decay may rightly raise E, but not above that of guessing.
        limit = self.task.guessing_error if self.task.trainer.decay else 1.1 * self.errors.min()
        return bool(last[-1] > limit)

    @property
    def falls_clearly(self) -> bool:
        return self._trend[0] > self._trend[1]

    @cached_property
    def guessing(self) -> float:
        """The excess of the best answer that ignores the inputs."""
        whole = self.task.guessing_error
        return max(whole - self.traits.least_error, 0.01 * whole)

    @cached_property
    def sample(self) -> TrainingTask:
        return self.task.within(PASS_BUDGET)

    @cached_property
    def probe(self) -> Objective:
        return self.sample.objective()

    @cached_property
    def misses(self) -> Floats:
        """y − d over the traits' sample. An output beyond its class's target misses nothing."""
        sample, middle = self.traits.sample, self.traits.middle
        misses = TrainingTask(self.task.network, sample.data, sample.trainer).objective().misses()
        if middle is None:
            return misses
        return np.clip(misses + sample.targets, 2 * middle - 1, 1) - sample.targets

    @cached_property
    def _missed(self) -> float:
        """The avoidable squared misses, as a part of those of guessing."""
        misses, targets = self.misses, self.traits.sample.targets[self.task.network.lag :]
        if self.traits.exhaustive and len(misses) == len(self.task.targets):
            misses = misses + targets - self.traits.best_outputs
        spread = ((targets - targets.mean(axis=0)) ** 2).sum() or (targets**2).sum() or 1.0
        return float((misses**2).sum() / spread)

    @cached_property
    def _predictable(self) -> float | None:
        return self.traits.predictable_share(self.misses)

    @cached_property
    def _wrong(self) -> float | None:
        """Where the targets are classes, the share of patterns with an output on the wrong side."""
        if (middle := self.traits.middle) is None:
            return None
        return float((np.abs(self.misses) >= 1 - middle).any(axis=1).mean())

    @cached_property
    def all_right(self) -> bool:
        return self._wrong == 0 and len(self.misses) == len(self.task.data)

    @cached_property
    def has_more_to_learn(self) -> bool:
        """Whether a lower E would be more than a closer fit to noise."""
        if self.traits.exhaustive or self._missed > 1.2:
            return True
        return (self._predictable or 0) > 0.2 and not (self._wrong == 0 and self._missed < 0.05)

    @cached_property
    def underfits(self) -> bool:
        outliers = 0 if self.traits.exhaustive else OUTLIERS
        plain = self._wrong is None and (self._predictable or 0) > 0.5
        plain = plain or (self.traits.exhaustive and not self.traits.conflicting)
        far = self._missed > (0.05 if plain else 0.15)
        return far and (self._wrong is None or self._wrong > outliers) and self.has_more_to_learn

    @cached_property
    def fits_well(self) -> bool:
        """Whether little is missed, or the patterns are enough to show that no more is there."""
        if self.underfits or (self._missed > 0.5 and not self.traits.exhaustive):
            return False
        few_wrong = self._wrong is not None and self._wrong <= OUTLIERS
        if self.traits.exhaustive or few_wrong or self._missed < 0.02:
            return True
        return len(self.misses) >= ENOUGH_TO_TELL and not self.has_more_to_learn

    @property
    def only_guesses(self) -> bool:
        return self._missed > 0.9 and not self.traits.exhaustive

    @cached_property
    def has_spare_weights(self) -> bool:
        """Whether they are enough to fit much of the noise."""
        many = 4 * weight_count(self.task.network.sizes) > self.task.targets.size
        return many and not self.traits.exhaustive

    @cached_property
    def misses_are_random(self) -> bool:
        if self.traits.exhaustive or self.has_spare_weights or self._predictable is None:
            return False
        if self.traits.linked_in_time(self.misses):
            return False
        return self._predictable < 0.03 and self._missed < 0.5
