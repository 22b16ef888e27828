"""The blocks that any written document is made of: a report, an exercise sheet or a key."""

import numpy as np

from nnstudio.core.arrays import frozen
from nnstudio.core.messages import InputError
from nnstudio.core.values import Value

_PNG = b"\x89PNG\r\n\x1a\n"


class Words(Value, frozen=True, tag="words"):
    """A paragraph of plain text. `lead` comes before it, in bold."""

    text: str
    lead: str = ""
    small: bool = False


class Working(Value, frozen=True, tag="working"):
    """Paragraphs of formulas, as rich text. It is cleaned whenever it is written."""

    paragraphs: tuple[str, ...]


class Grid(Value, frozen=True, tag="grid"):
    """A table of plain text. With `drawn`, each cell is a picture made of characters."""

    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str = ""
    drawn: bool = False


class Picture(Value, frozen=True, tag="picture"):
    png: np.ndarray  # the file's bytes, which a project holds in binary
    width: int  # on screen; the file may have more pixels
    height: int

    def _validate(self) -> None:
        png = np.asarray(self.png)
        self._set(
            "png", frozen((png if png.dtype.kind in "iu" else png[:0]).astype(np.uint8).ravel())
        )
        if self.png[:8].tobytes() != _PNG or min(self.width, self.height) < 1:
            raise InputError("A picture in the report is unreadable.")


class Heading(Value, frozen=True, tag="heading"):
    text: str
    level: int = 2  # level 1 begins a page


Content = Words | Working | Grid | Picture


Block = Content | Heading


class Description(Value, frozen=True):
    """What it takes to repeat a run, in words."""

    facts: tuple[tuple[str, str], ...] = ()  # names and their values
    tables: tuple[Grid | Words, ...] = ()  # weights, patterns and data
    conventions: tuple[str, ...] = ()
