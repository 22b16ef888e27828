"""Patterns from rows of numbers, drawings and images."""

import math
import re
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.limits import MAX_NEURONS, MAX_PATTERNS
from nnstudio.core.matrix import check_size
from nnstudio.core.messages import InputError, Message
from nnstudio.core.pixels import check_pattern_count
from nnstudio.files.datasets import data_sheet
from nnstudio.files.delimited import Text
from nnstudio.files.disk import PathLike
from nnstudio.files.pictures import Bitmap, PatternSet, read_drawings
from nnstudio.files.roles import is_label
from nnstudio.files.sheet import Ambiguous, Reading, Sheet
from nnstudio.files.source import Source, open_source

_NAMES = re.compile("name|pattern|nazwa|wzorzec|имя|название|образ", re.IGNORECASE)


def read_patterns(path: PathLike, grid: tuple[int, int] | None = None, **reading: Any) -> Floats:
    """Rows of -1/+1, one pattern a row. An image is scaled to `grid`: its rows and columns."""
    return read_pattern_set(path, grid, **reading).pixels.copy()


def read_pattern_set(
    path: PathLike,
    grid: tuple[int, int] | None = None,
    *,
    encoding: str | None = None,
    **reading: Any,
) -> PatternSet:
    return patterns_from(open_source(path, encoding), Reading(**reading), grid)


def patterns_from(
    source: Source, reading: Reading, grid: tuple[int, int] | None = None
) -> PatternSet:
    """With a `grid`, the pixels of a table are dealt out to fill it, whatever the rows were."""
    part = source.part(reading)
    if isinstance(part, Bitmap):
        grid = grid or part.grid
        return PatternSet(frozen(part.scaled(grid)[None]), (source.name or "1",), grid[1])
    found = pixel_rows(source, reading)
    if grid:
        return on_grid(found, grid)
    check_pattern_count(len(found.pixels))
    if (size := found.pixels.shape[1]) > MAX_NEURONS:
        question = Message(
            "A row has {size} pixels, and the limit is {limit} neurons. If it holds several "
            "pictures, choose their grid.",
            size=size,
            limit=MAX_NEURONS,
        )
        raise Ambiguous("grid", question)
    return found


def pixel_rows(source: Source, reading: Reading) -> PatternSet:
    """The pixels of a text or a table as it has them, before any grid is chosen."""
    return drawings_in(source, reading) or _rows(data_sheet(source, reading))


def fitting_grids(found: PatternSet) -> dict[tuple[int, int], int]:
    """The likely grids for a file's rows of pixels, with the number of pictures that each gives."""
    count, size = found.pixels.shape

    def divisors(number: int) -> list[int]:
        return [each for each in range(1, min(number, MAX_NEURONS) + 1) if number % each == 0]

    grids = [(rows, size // rows) for rows in divisors(size)]
    if not found.columns and size <= 64:
        grids += [(rows, size) for rows in divisors(count)]
    if count == 1 or size > MAX_NEURONS:
        grids += [(side, side) for side in divisors(size) if side > 3 and size % side**2 == 0]
    pictures = {
        grid: count * size // math.prod(grid) for grid in grids if math.prod(grid) <= MAX_NEURONS
    }
    pictures = {grid: number for grid, number in pictures.items() if number <= MAX_PATTERNS}
    likely = [grid for grid in pictures if max(grid) <= 3 * min(grid) or grid == (1, size)]
    likely.sort(key=lambda grid: (max(grid) / min(grid), pictures[grid], -grid[0]))
    return {grid: pictures[grid] for grid in likely}


def drawings_in(source: Source, reading: Reading) -> PatternSet | None:
    part = source.part(reading)
    return read_drawings(part.lines) if isinstance(part, Text) and not part.bare else None


def on_grid(found: PatternSet, grid: tuple[int, int]) -> PatternSet:
    rows, columns = grid
    size = found.pixels.shape[1]
    check_size(rows * columns if rows > 0 else 0)
    if rows * columns == size:
        check_pattern_count(len(found.pixels))
        return PatternSet(found.pixels, found.names, columns)
    stacked = columns == size and len(found.pixels) % rows == 0  # each line is a row of a picture
    strung = (len(found.pixels) == 1 or size > MAX_NEURONS) and size % (rows * columns) == 0
    if stacked or strung:
        pixels = found.pixels.reshape(-1, rows * columns)
        check_pattern_count(len(pixels))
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
    if len(columns) > 64 or len(sheet) > 64 * MAX_PATTERNS:  # these are no rows of pictures
        check_pattern_count(len(sheet))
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
    return PatternSet(frozen(np.where(block == 1, 1.0, -1.0)), names, sheet.grid_columns)
