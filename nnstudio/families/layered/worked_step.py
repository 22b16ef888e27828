"""One pattern's way through training, with every number that the run really used."""

from dataclasses import dataclass
from functools import cached_property

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.families.layered.objective import PatternPass

# The phases in which each pattern is learnt from.
FORWARD, DELTAS, UPDATE = 1, 2, 3
PHASES = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class WorkedStep(PatternPass):
    phase: int
    place: int  # in its batch, from 1
    batch: int  # the size of that batch
    count: int  # of the training patterns
    rate: float  # for one pattern: an averaged batch divides it
    before: Arrays  # the state of training, with the weights, before the update
    after: Arrays | None  # and afterwards, once the batch has ended

    @property
    def weights(self) -> Floats:
        return self.before["weights"]

    @property
    def updated(self) -> Floats | None:
        return None if self.after is None else self.after["weights"]

    @cached_property
    def share(self) -> Floats:
        """This pattern's part of a step of plain descent."""
        return -self.rate * self.gradient
