"""Numbers as a document prints them."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Grid, Words
from nnstudio.core.messages import tr
from nnstudio.core.table import Table

MOST_ROWS = 256
MOST_COLUMNS = 20
_DRAWINGS_IN_A_ROW = 100  # characters


def figure(value: object, digits: int = 6) -> str:
    """A number that was typed keeps all its digits; a computed one is rounded."""
    if not isinstance(value, Real | np.bool_):
        return "" if value is None else str(value)
    number = float(value) + 0.0
    if math.isnan(number):
        return ""
    if isinstance(value, Integral):
        text = str(value)
    elif float(f"{number:.10g}") == number:
        text = f"{number:.10g}"
    else:
        text = f"{number:.{digits}g}"
    return text.replace("-", "−").replace("inf", "∞")


def figures(values: Iterable[object]) -> str:
    return ", ".join(map(figure, values))


def grid(headers: Iterable[str], rows: Iterable[Iterable[object]], caption: str = "") -> Grid:
    return Grid(tuple(headers), tuple(tuple(map(figure, row)) for row in rows), caption)


def excerpt(table: Table, caption: str = "") -> tuple[Grid | Words, ...]:
    """As much of a table as a document can hold, and a note if that is not all."""
    rows, columns = len(table.rows), len(table.headers or table.rows[0])
    shown = grid(
        table.headers[:MOST_COLUMNS], (r[:MOST_COLUMNS] for r in table.rows[:MOST_ROWS]), caption
    )
    if rows <= MOST_ROWS and columns <= MOST_COLUMNS:
        return (shown,)
    note = tr(
        "This is the first part of a table of {rows} × {columns}.", rows=rows, columns=columns
    )
    return shown, Words(note, small=True)


def drawings(names: Sequence[str], pictures: Floats, columns: int, caption: str) -> list[Grid]:
    """Pictures of two-valued pixels, in the notation that can be pasted back as patterns."""

    def drawn(pixels: Floats) -> str:
        marks = "".join("#" if pixel > 0 else "." for pixel in pixels)
        return "\n".join(marks[k : k + columns] for k in range(0, len(marks), columns))

    step = max(1, min(8, _DRAWINGS_IN_A_ROW // (columns + 4)))
    return [
        Grid(
            tuple(names[k : k + step]),
            (tuple(map(drawn, pictures[k : k + step])),),
            "" if k else caption,
            drawn=True,
        )
        for k in range(0, len(names), step)
    ]
