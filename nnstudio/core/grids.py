"""Numbers as a document prints them."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Grid, Words
from nnstudio.core.messages import tr
from nnstudio.core.noise import denoised_entry, is_typed
from nnstudio.core.numbers import parse_number
from nnstudio.core.symbols import as_fraction, fraction_text, printed
from nnstudio.core.table import Table

MOST_ROWS = 256
MOST_COLUMNS = 20  # of the tables that state a run's settings
WIDEST_TABLE = 104  # columns: a matrix of 100 neurons, with what stands beside it
_MOST_CELLS = 11_000
_DENOMINATOR = 10_000  # at most
_ROWS_BY_HAND = 16
_DRAWINGS_IN_A_ROW = 100  # characters


def figure(value: object, digits: int = 6) -> str:
    """A number that was typed keeps all its digits; a computed one is rounded."""
    if not isinstance(value, Real | np.bool_):
        return "" if value is None else str(value)
    number = float(value) + 0.0
    if math.isnan(number):
        return ""
    if isinstance(value, Integral):
        return str(value).replace("-", "−")
    return printed(number, 10 if is_typed(number) else digits).replace("inf", "∞")


def exact(value: object, digits: int = 6) -> str:
    """`figure`, but a fraction such as 1/3 is not rounded: that could hide a tie."""
    if not isinstance(value, float) or (found := as_fraction(value, _DENOMINATOR)) is None:
        return figure(value, digits)
    return fraction_text(value, _DENOMINATOR) or printed(float(found), 15)


def as_printed(values: ArrayLike) -> Floats:
    """The numbers that a student reads where `exact` has printed these."""
    return np.vectorize(lambda value: parse_number(exact(float(value))), [float])(values)


def figures(values: Iterable[object]) -> str:
    return ", ".join(map(exact, values))


def grid(headers: Iterable[str], rows: Iterable[Iterable[object]], caption: str = "") -> Grid:
    return Grid(tuple(headers), tuple(tuple(map(exact, row)) for row in rows), caption)


def pattern_grid(headers: Iterable[str], rows: Sequence[Iterable[object]]) -> Grid:
    """A data set. Only one that is short enough to work by hand keeps its fractions."""
    cells = rows if len(rows) <= _ROWS_BY_HAND else [map(figure, row) for row in rows]
    return grid(headers, cells, tr("Data"))


def denoised_rows(rows: Iterable[Iterable[Any]]) -> list[list[Any]]:
    """For a table whose numbers come with nothing else to judge them by."""
    cells = [list(row) for row in rows]
    sizes = (abs(cell) for row in cells for cell in row if isinstance(cell, Real))
    largest = float(max((size for size in map(float, sizes) if math.isfinite(size)), default=0))
    return [
        [denoised_entry(cell, largest) if isinstance(cell, float) else cell for cell in row]
        for row in cells
    ]


def excerpt(table: Table, caption: str = "") -> tuple[Grid | Words, ...]:
    """As much of a table as a document can hold, and a note if that is not all."""
    rows, columns = len(table.rows), len(table.headers or table.rows[0])
    most = min(MOST_ROWS, _MOST_CELLS // max(1, min(columns, WIDEST_TABLE)))
    part = denoised_rows(row[:WIDEST_TABLE] for row in table.rows[:most])
    headers = table.headers[:WIDEST_TABLE]
    if not headers and min(rows, columns) > 1:  # a bare matrix
        headers = ["", *(str(j + 1) for j in range(len(part[0])))]
        part = [[i, *row] for i, row in enumerate(part, 1)]
    shown = grid(headers, part, caption)
    whole = rows <= most and columns <= WIDEST_TABLE
    return (shown,) if whole else (shown, cut_note(rows, columns))


def cut_note(rows: int, columns: int) -> Words:
    note = tr(
        "This is the first part of a table of {rows} × {columns}.", rows=rows, columns=columns
    )
    return Words(note, small=True)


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
