"""The patterns of one layer: pictures, names, or rows of 0 and 1."""

import hashlib
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, checked_array, frozen
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice
from nnstudio.core.pixels import bipolar
from nnstudio.core.values import Value

MOST_PATTERNS, MOST_PIXELS = 500, 1024
CODE_LENGTH = 16  # neurons for each character of a name
FORM = Choice(
    Message("Patterns"),
    Message("How the patterns are written. Each character of a name has a code of 16 neurons."),
    options={
        "pictures": Message("Pictures"),
        "names": Message("Names"),
        "rows": Message("Rows of 0 and 1"),
    },
)


def check_amount(count: int, size: int) -> None:
    if count > MOST_PATTERNS:
        raise InputError(
            "There are {count} patterns, and the limit is {limit}.",
            count=count,
            limit=MOST_PATTERNS,
        )
    if not 1 <= size <= MOST_PIXELS:
        raise InputError(
            "A layer of this network has from 1 to {limit} neurons, not {size}.",
            size=size,
            limit=MOST_PIXELS,
        )


def checked_patterns(patterns: ArrayLike) -> Floats:
    """At least one row of -1/+1, within the limits."""
    rows = checked_array(patterns, Message("Patterns"), 2)
    if not rows.size:
        raise InputError("{name}: expected at least one value.", name=Message("Patterns"))
    check_amount(*rows.shape)
    return bipolar(rows)


def checked_cue(cue: ArrayLike, size: int) -> Floats:
    pixels = checked_array(cue, Message("Cue"), 1)
    if len(pixels) != size:
        raise InputError(
            "The cue has {count} pixels, but its layer has {size} neurons.",
            count=len(pixels),
            size=size,
        )
    try:
        return bipolar([pixels])[0]
    except InputError:
        raise InputError("A cue is made either of 0 and 1, or of −1 and +1.") from None


def bits(pixels: Floats) -> str:
    return "".join("1" if pixel > 0 else "0" for pixel in pixels)


def spelling(name: str, length: int) -> Floats:
    """The codes are scattered by a hash: those of ASCII are too alike for Hebb's rule."""
    codes = (
        hashlib.sha256(letter.encode(errors="replace")).digest()[: CODE_LENGTH // 8]
        for letter in name.ljust(length)
    )
    return 2.0 * np.unpackbits(np.frombuffer(b"".join(codes), np.uint8)) - 1


class LayerPatterns(Value, frozen=True):
    """The list may be empty while it is being edited."""

    names: tuple[str, ...]
    pixels: np.ndarray  # -1/+1, one pattern a row
    grid: tuple[int, int]  # rows and columns
    form: Annotated[str, FORM] = "pictures"

    def _validate(self) -> None:
        self._set("names", tuple(self.names))
        check_amount(len(self.names), self.size if min(self.grid) > 0 else 0)
        pixels = bipolar(self.pixels) if self.names else frozen(np.empty((0, self.size)))
        if pixels.shape != (len(self.names), self.size):
            raise InputError("Each pattern needs one pixel for each neuron.")
        self._set("pixels", pixels)

    @classmethod
    def spelt(cls, names: Sequence[str]) -> "LayerPatterns":
        length = max([1, *map(len, names)])
        if length > (limit := MOST_PIXELS // CODE_LENGTH):
            raise InputError("A name has at most {limit} characters.", limit=limit)
        check_amount(len(names), length)
        pixels = np.array([spelling(name, length) for name in names])
        return cls(tuple(names), pixels, (length, CODE_LENGTH), "names")

    @classmethod
    def of_rows(cls, words: Sequence[str]) -> "LayerPatterns":
        """From words such as 0110."""
        for word in words:
            if set(word) - {"0", "1"} or len(word) != len(words[0]):
                raise InputError(
                    "“{word:.40}” is not a row of {size} zeros and ones.",
                    word=word,
                    size=len(words[0]),
                )
        pixels = np.array([[letter == "1" for letter in word] for word in words])
        return cls(tuple(words), pixels, (1, len(words[0])), "rows")

    @property
    def count(self) -> int:
        return len(self.names)

    @property
    def size(self) -> int:
        return self.grid[0] * self.grid[1]

    def place_of(self, state: Floats) -> int | None:
        found = np.flatnonzero((self.pixels == state).all(axis=1))
        return int(found[0]) if len(found) else None

    def reading(self, state: Floats) -> str:
        """A state in words, if it has any. A damaged character of a name reads as “?”."""
        if self.form == "rows":
            return bits(state)
        if self.form == "names":
            letters = {spelling(each, 1).tobytes(): each for each in {" ", *"".join(self.names)}}
            codes = state.reshape(self.grid)
            return "".join(letters.get(code.tobytes(), "?") for code in codes).rstrip()
        place = self.place_of(state)
        return "" if place is None else self.names[place]
