"""Patterns from rows of numbers, drawings and images."""

import re
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.matrix import check_size
from nnstudio.core.messages import InputError
from nnstudio.core.pixels import bipolar, check_pattern_count
from nnstudio.files.datasets import data_sheet
from nnstudio.files.delimited import Text
from nnstudio.files.disk import PathLike
from nnstudio.files.pictures import Bitmap, PatternSet, read_drawings
from nnstudio.files.roles import is_label
from nnstudio.files.sheet import Reading, Sheet
from nnstudio.files.source import Source, open_source

_NAMES = re.compile("name|pattern|nazwa|wzorzec|имя|название|образ", re.IGNORECASE)


def read_patterns(path: PathLike, grid: tuple[int, int] | None = None, **reading: Any) -> Floats:
    """Rows of -1/+1, one pattern a row. An image is scaled to `grid`: its rows and columns."""
    return read_pattern_set(path, grid, **reading).pixels.copy()


def read_pattern_set(
    path: PathLike, grid: tuple[int, int] | None = None, **reading: Any
) -> PatternSet:
    return patterns_from(open_source(path), Reading(**reading), grid)


def patterns_from(
    source: Source, reading: Reading, grid: tuple[int, int] | None = None
) -> PatternSet:
    """With a `grid`, the pixels of a table are dealt out to fill it, whatever the rows were."""
    part = source.part(reading)
    if isinstance(part, Bitmap):
        grid = grid or part.grid
        return PatternSet(frozen(part.scaled(grid)[None]), (source.name or "1",), grid[1])
    found = drawings_in(source, reading) or _rows(data_sheet(source, reading))
    return on_grid(found, grid) if grid else found


def drawings_in(source: Source, reading: Reading) -> PatternSet | None:
    part = source.part(reading)
    return read_drawings(part.lines) if isinstance(part, Text) and not part.bare else None


def on_grid(found: PatternSet, grid: tuple[int, int]) -> PatternSet:
    rows, columns = grid
    size = found.pixels.shape[1]
    check_size(rows * columns if rows > 0 else 0)
    if rows * columns == size:
        return PatternSet(found.pixels, found.names, columns)
    if columns == size and len(found.pixels) % rows == 0:  # each line is a row of a picture
        pixels = found.pixels.reshape(-1, rows * columns)
        return PatternSet(pixels, _numbers(len(pixels)), columns)
    raise InputError(
        "A grid of {rows} × {columns} has {cells} pixels, but each pattern has {size}.",
        rows=rows,
        columns=columns,
        cells=rows * columns,
        size=size,
    )


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(str(row + 1) for row in range(count))


def pixel_columns(sheet: Sheet) -> list[int]:
    """All but the names at either end, and the outputs of an SNNS file."""
    last = sheet.width - (sheet.outputs or 0) - 1
    numbered = len(sheet) > 2 and sheet.counts_up(0)
    ends = {column for column in (0, last) if is_label(sheet, column) or (numbered and not column)}
    if _NAMES.fullmatch(sheet.header(0)):
        ends.add(0)
    return [column for column in range(last + 1) if column not in ends] or [last]


def _names_rows(sheet: Sheet, column: int) -> bool:
    return sheet.is_text(column) or bool(_NAMES.fullmatch(sheet.header(column)))


def _rows(sheet: Sheet) -> PatternSet:
    columns = pixel_columns(sheet)
    check_pattern_count(len(sheet))
    check_size(len(columns))
    block = sheet.block(columns)
    wrong = (block != 1) & (block != (-1 if (block == -1).any() else 0))
    if wrong.any():
        row, place = np.argwhere(wrong)[0]
        raise InputError(
            "{place} holds {value:g}. Patterns use either 0 and 1, or −1 and +1.",
            place=sheet.place(row, columns[place]),
            value=block[row, place],
        )
    names = _numbers(len(sheet))
    if labels := [column for column in (0, sheet.width - 1) if _names_rows(sheet, column)]:
        names = tuple(text or n for text, n in zip(sheet.texts(labels[0]), names, strict=True))
    return PatternSet(bipolar(block), names, sheet.grid_columns)
