"""Pictures drawn by hand, each with its class, from which a table of data is made."""

from typing import Annotated

import numpy as np

from nnstudio.core.limits import MAX_CELLS, MAX_CLASSES, MAX_NEURONS, MAX_ROWS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.core.pixels import bipolar
from nnstudio.core.values import Value

USUAL_COPIES, USUAL_FLIPS = 20, 3


class Drawings(Value, frozen=True):
    pixels: np.ndarray  # -1/+1, one picture a row
    names: tuple[str, ...]  # of each picture's class
    copies: Annotated[
        int,
        Number(
            Message("Noisy copies"),
            Message("How many noisy copies of each picture join it in the data."),
            low=0,
            high=1000,
            whole=True,
        ),
    ] = USUAL_COPIES
    flips: Annotated[
        int,
        Number(
            Message("Flipped pixels"),
            Message("How many pixels are flipped in each noisy copy. The seed chooses them."),
            low=0,
            high=MAX_NEURONS,
            whole=True,
        ),
    ] = USUAL_FLIPS

    def _validate(self) -> None:
        self._set("names", tuple(str(name).strip() for name in self.names))
        if not all(self.names) or len(self.names) != len(self.pixels):
            raise InputError("Give each picture the name of its class.")
        if len(self.classes) < 2:
            raise InputError("Draw or type pictures of at least two classes.")
        self._set("pixels", bipolar(self.pixels))
        size = self.pixels.shape[1]
        if self.copies and self.flips > size:
            raise InputError("A picture has only {count} pixels to flip.", count=size)
        cells = self.count * (size + len(self.classes))
        if self.count > MAX_ROWS or cells > MAX_CELLS or len(self.classes) > MAX_CLASSES:
            raise InputError("The data would be too large. Use fewer pictures or fewer copies.")

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.names))

    @property
    def count(self) -> int:
        """Of the pictures and their copies together."""
        return len(self.names) * (1 + self.copies)
