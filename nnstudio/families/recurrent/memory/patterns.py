"""The list of patterns that a recurrent network is to remember."""

from typing import Annotated, Literal

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message
from nnstudio.core.parameters import Choice, Flag, Number
from nnstudio.core.pixels import bipolar, check_pattern_count
from nnstudio.core.values import Value

RULES = {
    "hebb": Message("Hebb"),
    "projection": Message("Projection"),
    "storkey": Message("Storkey"),
    "widrow-hoff": Message("Widrow-Hoff"),
}


class Pattern(Value, frozen=True):
    name: str
    pixels: np.ndarray  # -1/+1, row by row
    stored: bool = True

    def _validate(self) -> None:
        self._set("pixels", bipolar([self.pixels])[0])


class Storage(Value, frozen=True):
    """How patterns become weights."""

    rule: Annotated[
        str,
        Choice(Message("Rule"), Message("How the patterns become weights."), options=RULES),
    ] = "projection"
    scaled: Annotated[
        bool,
        Flag(
            Message("Divide by N"),
            Message("Without it, Hebb's weights are whole numbers, for work by hand."),
            applies=lambda storage: storage.rule == "hebb",
        ),
    ] = True
    epochs: Annotated[
        int,
        Number(
            Message("Epochs"),
            Message("How many times Widrow-Hoff storage goes through the patterns."),
            low=1,
            high=100_000,
            whole=True,
            applies=lambda storage: storage.rule == "widrow-hoff",
        ),
    ] = 200


class Memory(Value, frozen=True):
    patterns: tuple[Pattern, ...] = ()
    storage: Storage = Storage()
    # "pending": the weights are to be built from the patterns, which happens in the background.
    weights_from: Literal["hand", "pending", "patterns"] = "hand"
    errors: tuple[float, ...] = ()  # of Widrow-Hoff storage: before it, then after each epoch

    def _validate(self) -> None:
        self._set("patterns", tuple(self.patterns))
        check_pattern_count(len(self.patterns))

    @property
    def stored(self) -> tuple[Pattern, ...]:
        return tuple(pattern for pattern in self.patterns if pattern.stored)


def stacked(patterns: tuple[Pattern, ...], size: int) -> Floats:
    """One pattern a row."""
    return np.array([pattern.pixels for pattern in patterns]).reshape(len(patterns), size)
