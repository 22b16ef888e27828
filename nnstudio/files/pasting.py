"""Blocks of numbers from the clipboard. A pasted cell never lands in another's place."""

import re

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError
from nnstudio.files.matrices import matrix_from, matrix_sheet
from nnstudio.files.sheet import Reading
from nnstudio.files.source import text_source

_AUGMENTED = re.compile(r"[^|]*\d[,\s]+[-+−]?[\d.][^|]*\|[^|]*\d[^|]*")  # a row of [W | b]


def parse_pasted(text: str, usual_decimal: str) -> Floats:
    """Cells copied where the decimal mark is a comma, such as 1,5 over 2,5, are read that way."""
    reading = Reading(decimal="," if usual_decimal == "," and "." not in text else None)
    source = text_source(_without_bar(text))
    sheet = matrix_sheet(source, reading)
    if sheet.headers and "\t" in text and source.may_have_numbered_header(reading):
        sheet = source.sheet(reading)  # among copied cells, a first row 0, 1, 2 is numbers
    if sheet.gaps:
        raise InputError("Row {row} is empty. Fill it in, or leave it out.", row=sheet.gaps[0])
    if sheet.headers or 0 in sheet.words:
        block = matrix_from(sheet)
    else:  # with no names beside them, 1, 2, 3, … are numbers like any others
        block = sheet.block(range(sheet.width))
    if "\t" in text and not sheet.headers:
        _check_blanks(text, sheet.columns, sheet.rows)
    return block.copy()


def _without_bar(text: str) -> str:
    rows = [row for row in re.split(r"[;\n]", text[:100_000]) if re.search(r"\d", row)]
    barred = (
        rows and all(row.count("|") == 1 for row in rows) and _AUGMENTED.fullmatch(rows[0][:300])
    )
    return re.sub(r"[ ,]*\|[ ,]*", ", " if ", " in rows[0] else " ", text) if barred else text


def _check_blanks(text: str, columns: np.ndarray, rows: np.ndarray) -> None:
    """Refuse copied cells whose empty rows or columns the reader has closed up."""
    above = text.splitlines()[: rows[0] - 1]
    if above and all("\t" in line and not line.strip() for line in above):
        raise InputError("Row {row} is empty. Fill it in, or leave it out.", row=1)
    skipped = set(range(1, columns[-1])) - set(columns.tolist())
    if all(re.fullmatch(r"\t+\S+\s*", line) for line in text.splitlines()):
        skipped.add(1)  # the reader took the tabs for an indent
    if skipped:
        raise InputError(
            "Column {column} is empty. Fill it in, or leave it out.", column=min(skipped)
        )
