"""What a file most likely is."""

from enum import StrEnum

import numpy as np

from nnstudio.core.messages import InputError
from nnstudio.files.matrices import matrix_columns, matrix_sheet
from nnstudio.files.patterns import drawings_in, pixel_columns
from nnstudio.files.pictures import Bitmap
from nnstudio.files.roles import (
    Role,
    calendar_times,
    dataset_roles,
    holds_class_codes,
    holds_dates,
    holds_names,
    is_remark,
    is_time,
    names_rows,
    series_roles,
    stated_targets,
)
from nnstudio.files.sheet import Reading, Sheet
from nnstudio.files.source import Source

_SHORT_TABLE = 21  # rows, such as a function's values from 0 to 20


class Kind(StrEnum):
    MATRIX = "matrix"
    PATTERNS = "patterns"
    DATASET = "dataset"
    SERIES = "series"
    PICTURE = "picture"  # in blocks, to be compressed
    TEST = "test"  # the test part of the data that the project has
    ROWS = "rows"  # for the project's network to answer


def likely_kind(source: Source, reading: Reading, wants_data: bool = False) -> Kind:
    """`wants_data` settles doubtful cases: the workspace on screen takes data sets."""
    try:
        if isinstance(source.part(reading), Bitmap) or drawings_in(source, reading):
            return Kind.PATTERNS
    except InputError:
        if len(source.parts) == 1:
            return Kind.PATTERNS  # a faulty drawing
        raise
    sheet = matrix_sheet(source, reading)
    pixels = sheet.numbers[:200, pixel_columns(sheet)]
    binary = bool(np.isin(pixels, (0, 1)).all() or np.isin(pixels, (-1, 1)).all())
    if sheet.outputs is not None:
        pictures = binary and pixels.shape[1] > 8 and not wants_data
        return Kind.PATTERNS if pictures or not sheet.outputs else Kind.DATASET
    if sheet.categories:
        return Kind.DATASET
    columns = matrix_columns(sheet)
    answers = sheet.is_text(columns[-1]) or sheet.header(columns[-1]).lower() in ("y", "class")
    if len(columns) == len(sheet) and not answers:
        corner = sheet.numbers[:200, columns.start : columns.start + 200]
        if not binary or len(sheet) < 9 or np.array_equal(corner, corner.T):
            return Kind.MATRIX
    if binary and not wants_data and pixels.shape[1] > (8 if sheet.headers else 3):
        return Kind.PATTERNS
    if len(sheet) == 1 or sheet.width == 1:
        return Kind.SERIES
    return Kind.SERIES if _is_series(sheet) else Kind.DATASET


def _holds_times(sheet: Sheet, column: int) -> bool:
    """Other values in order, such as 0, 0.1, 0.2 and so on, are those of a function's variable."""
    if is_time(sheet, column) or holds_dates(sheet, column):
        return True
    return sheet.counts_up(column) and (bool(sheet.headers) or len(sheet) > _SHORT_TABLE)


def _is_series(sheet: Sheet) -> bool:
    roles = series_roles(sheet)
    if Role.INDEX not in roles:
        return False
    index, last = roles.index(Role.INDEX), sheet.width - 1
    unused = [column for column, role in enumerate(roles) if role == Role.IGNORE]
    if all(is_remark(sheet, column) for column in unused):
        name = sheet.header(index)  # with none, it only numbers the rows of x and y
        timed = Role.INPUT not in roles or (name and dataset_roles(sheet)[index] != Role.INPUT)
        return bool(timed) and name.lower() != "x" and _holds_times(sheet, index)
    if holds_names(sheet, last):
        classes = not is_remark(sheet, last) and not names_rows(sheet, last)
    else:
        classes = bool(sheet.headers) and holds_class_codes(sheet, last)
    stated = stated_targets(sheet, list(range(sheet.width)))
    first = [sheet.text(row, index) for row in range(min(len(sheet), 50))]
    repeated = len(set(first)) < len(first) and calendar_times(sheet, index) is None
    return holds_dates(sheet, index) and not repeated and not classes and not stated
