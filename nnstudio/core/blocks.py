"""The blocks that any written document is made of: a report, an exercise sheet or a key."""

import numpy as np

from nnstudio.core.arrays import frozen
from nnstudio.core.messages import InputError
from nnstudio.core.values import Value

WIDTH = 640  # of a page's text, in pixels at 96 to the inch
HALF_WIDTH = 310  # of a figure that can stand beside another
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
    # Whether a report, whose project holds it anyway, needs it only beside a worked step.
    optional: bool = False


class Picture(Value, frozen=True, tag="picture"):
    png: np.ndarray  # the file's bytes, which a project holds in binary
    width: int  # on screen; the file may have more pixels
    height: int
    pdf: np.ndarray | None = None  # the same as vectors, where that suits
    caption: str = ""

    def _validate(self) -> None:
        self._set("png", _file_bytes(self.png))
        self._set("pdf", None if self.pdf is None else _file_bytes(self.pdf))
        if self.png[:8].tobytes() != _PNG or min(self.width, self.height) < 1:
            raise InputError("A picture in the report is unreadable.")


def _file_bytes(array: np.ndarray) -> np.ndarray:
    array = np.asarray(array).ravel()
    return frozen((array if array.dtype.kind in "iu" else array[:0]).astype(np.uint8))


class Heading(Value, frozen=True, tag="heading"):
    text: str
    level: int = 2  # level 1 begins a page
    together: bool = False  # whether its section is kept on one page


Content = Words | Working | Grid | Picture


class Title(Value, frozen=True, tag="title"):
    text: str
    course: str = ""
    facts: tuple[tuple[str, str], ...] = ()  # such as the author


class Prose(Value, frozen=True, tag="prose"):
    """A student's own paragraphs: plain text, with LaTeX between dollar signs."""

    text: str


class Figure(Value, frozen=True, tag="figure"):
    """A picture or a table with its caption, which overrules the content's own."""

    content: Picture | Grid
    caption: str
    note: str = ""
    label: str = ""  # "Figure" or "Table", if it is numbered
    number: int = 0


class Pair(Value, frozen=True, tag="pair"):
    """Side by side."""

    left: Figure
    right: Figure


Block = Content | Heading | Title | Prose | Figure | Pair


class Description(Value, frozen=True):
    """What it takes to repeat a run, in words."""

    facts: tuple[tuple[str, str], ...] = ()  # names and their values
    tables: tuple[Grid | Words, ...] = ()  # weights, patterns and data
    conventions: tuple[str, ...] = ()
