"""What a file most likely is."""

from enum import StrEnum

import numpy as np

from nnstudio.core.messages import InputError
from nnstudio.files.matrices import matrix_columns, matrix_sheet
from nnstudio.files.patterns import drawings_in, pixel_columns
from nnstudio.files.pictures import Bitmap
from nnstudio.files.roles import Role, dataset_roles, is_remark, series_roles
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source


class Kind(StrEnum):
    MATRIX = "matrix"
    PATTERNS = "patterns"
    DATASET = "dataset"
    SERIES = "series"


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
    roles = series_roles(sheet)
    unused = [column for column, role in enumerate(roles) if role == Role.IGNORE]
    if Role.INDEX in roles and all(is_remark(sheet, column) for column in unused):
        timed = (
            Role.INPUT not in roles or dataset_roles(sheet)[roles.index(Role.INDEX)] != Role.INPUT
        )
        if timed and sheet.header(roles.index(Role.INDEX)).lower() != "x":
            return Kind.SERIES
    return Kind.DATASET
