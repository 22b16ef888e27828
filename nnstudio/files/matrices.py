"""Weight matrices, and blocks of numbers to paste into one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.table import Table
from nnstudio.files.delimited import Text
from nnstudio.files.diagonal import blank_diagonal_sheet, with_zero_diagonal
from nnstudio.files.disk import PathLike
from nnstudio.files.export import table_text
from nnstudio.files.roles import is_label, is_remark
from nnstudio.files.sheet import Reading, Sheet
from nnstudio.files.source import Source, open_source, text_source


def read_matrix(path: PathLike, *, encoding: str | None = None, **reading: Any) -> Floats:
    """The numbers of a file, without its titles and labels. `reading` are fields of `Reading`."""
    return matrix_from(matrix_sheet(open_source(path, encoding), Reading(**reading))).copy()


def parse_matrix(text: str, **reading: Any) -> Floats:
    """Any block of numbers, square or not. One number is a 1 × 1 block."""
    return matrix_from(matrix_sheet(text_source(text), Reading(**reading))).copy()


def matrix_sheet(source: Source, reading: Reading) -> Sheet:
    part = source.part(reading)
    square = blank_diagonal_sheet(part, reading) if isinstance(part, Text) else None
    sheet = square or source.sheet(reading)
    if not square and len(sheet) == sheet.width + 1 and source.may_have_numbered_header(reading):
        return sheet.with_first_row_as_header()
    return with_zero_diagonal(_in_order(sheet))


def _in_order(sheet: Sheet) -> Sheet:
    if sheet.headers and sheet.width > len(sheet) and sheet.is_text(0):
        row_of = {label.casefold(): row for row, label in enumerate(sheet.texts(0))}
        labels = [label.casefold() for label in sheet.headers[1 : len(sheet) + 1]]
        if sorted(labels) == sorted(row_of) and labels != list(row_of):
            return sheet.with_rows([row_of[label] for label in labels])  # in the columns' order
    return sheet


def matrix_columns(sheet: Sheet) -> range:
    """All but the row labels at the left, and remarks at the right."""
    if sheet.width == 1:
        return range(1)
    named = is_label(sheet, 0) and (0 not in sheet.words or np.isnan(sheet.numbers[:, 0]).all())
    fewest = 2 if sheet.headers else 4  # rows in which 1, 2, 3, … is no coincidence
    numbered = sheet.width == len(sheet) + 1 > fewest and sheet.counts_up(0)
    last = sheet.width - 1
    remarks = last > 1 and sheet.header(last) and sheet.is_text(last) and is_remark(sheet, last)
    return range(int(named or numbered), last if remarks else sheet.width)


def matrix_from(sheet: Sheet) -> Floats:
    return sheet.block(matrix_columns(sheet))


def matrix_text(array: ArrayLike, decimal: str = ".") -> str:
    """Tab-separated rows, which spreadsheets paste. `decimal` is the user's decimal mark."""
    return table_text(Table((), np.atleast_2d(np.asarray(array, np.float64))), decimal)
