"""Kosko's bidirectional associative memory."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice
from nnstudio.families.recurrent.two_layer.patterns import checked_cue, checked_patterns

SIDE = Choice(
    Message("Side"),
    Message("The layer that gets the cue. The other one starts at +1, and updates first."),
    options={"left": Message("Left"), "right": Message("Right")},
)


def sign_keeping(sums: Floats, old: Floats) -> Floats:
    return np.where(sums == 0, old, np.sign(sums))


@dataclass(frozen=True, eq=False)
class PairRecall:
    """Each array has a row for the start, and one after each tick. The last changed nothing."""

    side: str  # of the cue
    lefts: Floats
    rights: Floats
    energies: Floats
    pair: int | None  # the stored one that it ends in, if any

    @property
    def left(self) -> Floats:
        return self.lefts[-1]

    @property
    def right(self) -> Floats:
        return self.rights[-1]

    @property
    def steps(self) -> int:
        return len(self.energies) - 1

    def updated(self, tick: int) -> str:
        """The layer that a tick, counted from 1, updates."""
        return "right" if (tick % 2 == 1) == (self.side == "left") else "left"

    def states(self, side: str) -> Floats:
        return self.lefts if side == "left" else self.rights


@dataclass(frozen=True, eq=False)
class BidirectionalMemory:
    left: Floats  # one pattern a row
    right: Floats

    @cached_property
    def weights(self) -> Floats:
        """M = sum of a b', with a row for each left neuron. Whole numbers, so ties are exact."""
        return frozen(self.left.T @ self.right + 0.0)

    def incoming(self, side: str) -> Floats:
        """A row of weights for each neuron of a layer."""
        return self.weights if side == "left" else self.weights.T

    def recall(self, cue: ArrayLike, side: str = "left") -> PairRecall:
        m, a, b = self.weights, np.ones(self.left.shape[1]), np.ones(self.right.shape[1])
        if rightwards := SIDE.checked(side) == "left":
            a = checked_cue(cue, len(a))
        else:
            b = checked_cue(cue, len(b))
        lefts, rights, energies = [a], [b], [-a @ m @ b]
        # Any change lowers E. The cue's own layer must have had its turn too.
        while len(energies) < 3 or energies[-1] < energies[-2]:
            if rightwards:
                b = sign_keeping(a @ m, b)
            else:
                a = sign_keeping(m @ b, a)
            rightwards = not rightwards
            lefts.append(a)
            rights.append(b)
            energies.append(-a @ m @ b)
        found = np.flatnonzero((self.left == a).all(axis=1) & (self.right == b).all(axis=1))
        pair = int(found[0]) if len(found) else None
        return PairRecall(side, np.array(lefts), np.array(rights), np.array(energies) + 0.0, pair)


def unequal_pairs(left: int, right: int) -> Message:
    return Message(
        "Each pattern needs a partner, but the left side has {left} and the right side {right}.",
        left=left,
        right=right,
    )


def store_pairs(left: ArrayLike, right: ArrayLike) -> BidirectionalMemory:
    """A memory of the pairs (left[k], right[k]), given as -1/+1 or 0/1."""
    lefts, rights = checked_patterns(left), checked_patterns(right)
    if len(lefts) != len(rights):
        raise InputError(unequal_pairs(len(lefts), len(rights)))
    return BidirectionalMemory(lefts, rights)
