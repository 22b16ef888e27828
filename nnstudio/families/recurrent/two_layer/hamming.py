"""The Hamming network: a layer that counts shared pixels, and MAXNET, which finds the most."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import InputError, Message
from nnstudio.core.noise import NOISE
from nnstudio.core.parameters import Number
from nnstudio.families.recurrent.two_layer.patterns import checked_cue, checked_patterns

INHIBITION = Number(
    Message("Inhibition"),
    Message("How strongly each MAXNET neuron inhibits the others. There are p patterns."),
    symbol="ε",
    low=0.001,
    high=1,
    blank=Message("1/p"),
)


@dataclass(frozen=True, eq=False)
class HammingRecall:
    outputs: Floats  # of MAXNET: the counts, then a row after each iteration
    winners: Integers  # one, or those that tie

    @property
    def scores(self) -> Floats:
        """How many pixels the cue shares with each pattern."""
        return self.outputs[0]

    @property
    def steps(self) -> int:
        """The counting, and MAXNET's iterations."""
        return len(self.outputs)


@dataclass(frozen=True, eq=False)
class HammingNetwork:
    patterns: Floats
    inhibition: float

    @property
    def weights(self) -> Floats:
        return self.patterns / 2

    @property
    def bias(self) -> float:
        return self.patterns.shape[1] / 2

    def scores(self, cue: ArrayLike) -> Floats:
        return self.patterns @ checked_cue(cue, self.patterns.shape[1]) / 2 + self.bias

    def recall(self, cue: ArrayLike, side: str = "left") -> HammingRecall:
        if side != "left":
            raise InputError("Only a bidirectional memory takes a cue on the right side.")
        y = scores = self.scores(cue)
        outputs, behind = [y], scores < scores.max()
        while y[behind].any():
            # One sum serves every neuron, so equal outputs stay equal to the last bit.
            lowered = y - self.inhibition * (y.sum() - y)
            y = np.where(lowered > NOISE * y, lowered, 0.0)
            outputs.append(y)
        return HammingRecall(np.array(outputs), np.flatnonzero(~behind))


def too_much_inhibition(inhibition: float | None, count: int) -> Message | None:
    if inhibition is None or inhibition * (count - 1) < 1 - 1e-9:
        return None
    return Message(
        "With {count} patterns the inhibition ε must be below 1/{others}, or it could silence the "
        "winner too.",
        count=count,
        others=count - 1,
    )


def store_hamming(patterns: ArrayLike, inhibition: float | None = None) -> HammingNetwork:
    """A neuron for each pattern, given one a row as -1/+1 or 0/1. By default ε = 1/p."""
    rows, inhibition = checked_patterns(patterns), INHIBITION.checked(inhibition)
    if problem := too_much_inhibition(inhibition, len(rows)):
        raise InputError(problem)
    return HammingNetwork(rows, inhibition or 1 / len(rows))
