"""Matrices whose diagonal was left blank, because no neuron has a link to itself."""

from dataclasses import replace

import numpy as np

from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Message
from nnstudio.files.cells import cell_text, is_number
from nnstudio.files.delimited import Text, content_of, plain_sheet
from nnstudio.files.dialect import find_thousands, split_row
from nnstudio.files.outline import filled
from nnstudio.files.sheet import Reading, Sheet

_BLANK = ("", "-", "–", "—")
_MOST_TITLES = 8


def blank_diagonal_sheet(text: Text, reading: Reading) -> Sheet | None:
    """The usual reader would take the edges of such a square for labels, by its empty corner."""
    if text.factor != 1 or text.transposed or reading.header or len(text.lines) > 3 * MAX_NEURONS:
        return None
    lines, places, _ = content_of(text)
    for start, line in enumerate(lines[:_MOST_TITLES]):
        separator = next((mark for mark in "\t;," if mark in line), "")
        if separator and reading.separator in (None, separator):
            if sheet := _square(lines[start:], list(places[start:]), separator, reading):
                return sheet
            if all(is_number(cell) for cell in split_row(line, separator)[:20] if cell):
                break  # the numbers have begun, so this was no title
    return None


def _square(lines: list[str], places: list[int], separator: str, reading: Reading) -> Sheet | None:
    size, top = len(lines), split_row(lines[0], separator)
    if not 1 < filled(top) == size <= MAX_NEURONS:
        return None
    labelled = size > 2 and not any(map(is_number, top))
    body = []
    for index, line in enumerate(lines[labelled:], labelled):
        line += separator * (index == size - 1)  # its last, blank cell may have been trimmed
        row = split_row(line, separator)
        if len(row) < size or row[index] not in _BLANK:
            return None
        if not is_number(row[size - 1 if index == labelled else index - 1]):
            return None
        body.append(line)
    thousands = find_thousands(body, separator, reading.decimal)
    sheet = plain_sheet(body, places[labelled:], separator, size, thousands)
    return replace(sheet, headers=tuple(map(cell_text, top[:size]))) if labelled else sheet


def with_zero_diagonal(sheet: Sheet) -> Sheet:
    """Only a diagonal that is blank from end to end."""
    first, size = sheet.width - len(sheet), len(sheet)
    if size < 2 or first not in (0, 1) or len(sheet.words) < size:
        return sheet
    if any(sheet.text(row, first + row) not in _BLANK for row in range(size)):
        return sheet
    numbers = sheet.numbers.copy()
    np.fill_diagonal(numbers[:, first:], 0)
    words = {c: texts for c, texts in sheet.words.items() if np.isnan(numbers[:, c]).any()}
    note = Message("The blank diagonal is read as zeros.")
    return replace(sheet, numbers=numbers, words=words, notes=(*sheet.notes, note))
