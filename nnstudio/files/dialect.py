"""Which mark separates the cells of a text table, and which one groups thousands."""

import csv
import re
from collections.abc import Iterable, Iterator

from nnstudio.core.messages import InputError, Message
from nnstudio.files.cells import is_number
from nnstudio.files.sheet import Ambiguous

BLANKS = " "
LISTED = ", "  # between numbers that have decimal commas
_WORD = re.compile(r'"((?:[^"]|"")*)"|([^ \t]+)')
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_OR_COMMA = re.compile(r'("[^"]*")|,')
_SEVERAL_NUMBERS = re.compile(r"(?:[-+−\d.eE/?]++|NA)[,;|\s](?:[-+−\d.eE/,;|\s?]|NA\b)*+")
_PAIR = re.compile(r"[-+−]?\d+(?:,(\d+)(?:[eE][-+]?\d+)?)?")
_DECIMAL_COMMA_LIST = re.compile(r"[-+−]?\d+(?:,\d+)?(?:, +[-+−]?\d+(?:,\d+)?)+")
_WORDY = re.compile(r"[^\W\d_]{2}")
_SHOWN = 200  # characters of a line that are enough to tell its form


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """One row of cells for each line."""
    if separator in (BLANKS, LISTED):
        for line in lines:
            line = line.replace(LISTED, " ") if separator == LISTED else line
            if '"' in line or not line.isascii():
                yield [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]
            else:
                yield line.split()
        return
    for line in lines:
        if '"' not in line:
            yield line.split(separator)
            continue
        try:
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            raise InputError("A cell is too long, or its quotation marks do not match.") from None


def split_row(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(split_rows([line], separator))]


def find_separator(lines: list[str], decimal: str | None) -> str:
    """`lines` are the first and last of the file. Titles among them are outvoted."""
    heads = [line[:_SHOWN] for line in lines]
    data = [line for line in heads if _looks_like_data(line)] or heads
    for separator in "\t;|,":
        if not _separates(separator, data):
            continue
        if separator == "\t" and _aligned_by_tabs(lines):
            return BLANKS
        return _meaning_of_commas(heads, data, decimal) if separator == "," else separator
    for separator in "\t;,":  # a header over a column that was left empty
        named = any(separator in line.strip(separator) for line in heads if line not in data)
        if named and all(line.endswith(separator) and len(line.split()) == 1 for line in data):
            return separator
    if not any(map(_looks_like_data, heads)):  # a table of names alone
        return next((mark for mark in "\t;|," if all(mark in line for line in heads[-3:])), BLANKS)
    return BLANKS


def _looks_like_data(line: str) -> bool:
    return any(is_number(word) for word in re.split(r'[\s;,|"]+', line, maxsplit=40))


def _separates(separator: str, data: list[str]) -> bool:
    def votes(line: str) -> bool:
        bare = _QUOTED.sub("0", line)
        if separator not in bare.strip().strip(separator):
            return False
        cells = [cell.strip() for cell in bare.split(separator)]
        if separator == ",":  # "5 100" in "0,5 100" is not five thousand one hundred
            cells = [cell.rstrip(";").replace(" ", "  ") for cell in cells]
            numbers = [" " not in cell and is_number(cell) for cell in cells[:40]]
        else:
            numbers = [is_number(cell) for cell in cells[:40]]
        rest = (cell for cell, number in zip(cells, numbers, strict=False) if not number)
        return any(numbers) and not any(map(_SEVERAL_NUMBERS.fullmatch, rest))

    # Rows made of numbers alone count double, so that a few dated titles cannot outvote them.
    weights = [1 if _WORDY.search(line) else 2 for line in data]
    votes_for = sum(weight for line, weight in zip(data, weights, strict=True) if votes(line))
    if 2 * votes_for > sum(weights):
        return True
    # Where most rows lack their second cell, the separator still stands at the end.
    return separator != "," and votes_for > 0 and all(separator in line for line in data)


def _aligned_by_tabs(lines: list[str]) -> bool:
    data = [line for line in lines if _looks_like_data(line[:_SHOWN])]
    uneven = len({line.rstrip().count("\t") for line in data}) > 1
    uneven = uneven and len({line.count("\t") for line in data}) > 1  # or the last cell is blank
    return uneven and len({len(line.split()) for line in data}) == 1


def _meaning_of_commas(lines: list[str], data: list[str], decimal: str | None) -> str:
    """Whole numbers between commas, or numbers with decimal commas?"""
    rows = [line.strip() for line in data if not _WORDY.search(line)]
    if not rows or len(rows) * 2 <= len(data) or decimal == ".":
        return ","
    if all(map(_DECIMAL_COMMA_LIST.fullmatch, rows)) and re.search(r"\d,\d", " ".join(rows)):
        if decimal is None:
            raise _comma_doubt(next(row for row in rows if re.search(r"\d,\d", row)))
        return LISTED
    pairs = [found for row in rows if (found := _PAIR.fullmatch(row))]
    if len(pairs) < len(rows):
        return ","
    above = lines[: [line.strip() for line in lines].index(rows[0])]
    if above and re.search(r"\S,\S|^[^\s,]+, [^\s,]+$", _QUOTED.sub("a", above[-1].strip())):
        return ","  # two names
    after = [pair[1] for pair in pairs]
    if decimal or len(rows) == 1 or any(not part or re.match(r"0\d", part) for part in after):
        return BLANKS
    if above and "," not in above[-1] and len(rows) > 2:
        return BLANKS  # one name
    before = [row.partition(",")[0] for row in rows]
    binary = {*before, *after} <= {"0", "1", "-1"}
    dated = len(rows) > 4 and all(re.fullmatch(r"\d{4}", part) for part in before)
    if len(rows) == 2 or binary or (dated and len(set(before)) == len(before)):
        return ","
    raise _comma_doubt(rows[0])


def _comma_doubt(row: str) -> Ambiguous:
    return Ambiguous(
        "decimal",
        Message(
            "In “{text:.40}”, a comma may be the decimal mark or may separate two numbers. "
            "Choose the decimal mark.",
            text=row,
        ),
    )


def _number_like(body: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.,]){body}(?![\d.,])")


_SURELY_GROUPS = {
    ",": _number_like(r"[1-9]\d{0,2},\d{3}(?:(?:,\d{3})+(?:\.\d+)?|\.\d+)"),
    ".": _number_like(r"[1-9]\d{0,2}\.\d{3}(?:(?:\.\d{3})+(?:,\d+)?|,\d+)"),
}
_MAY_GROUP = {mark: _number_like(rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}(?![eE])") for mark in ",."}
_SURELY_DECIMAL = {
    mark: _number_like(rf"(?![1-9]\d{{0,2}}[{mark}]\d{{3}}(?![\deE]))\d*[{mark}]\d+")
    for mark in ",."
}


def find_thousands(lines: list[str], separator: str, decimal: str | None) -> str:
    """The mark that groups thousands in these rows of data, or "" if neither does."""
    if separator == ",":
        if not any('"' in line for line in lines):
            return ""
        lines = [_QUOTED_OR_COMMA.sub(r"\1 ", line) for line in lines]
    elif separator == LISTED:
        lines = [line.replace(LISTED, " ") for line in lines]
    having = {mark: [line for line in lines if mark in line] for mark in ",."}
    if decimal:
        other = "." if decimal == "," else ","
        return other if having[other] else ""
    if not having[","]:
        return ""

    def first(patterns: dict[str, re.Pattern[str]], mark: str) -> re.Match[str] | None:
        return next(filter(None, map(patterns[mark].search, having[mark])), None)

    if first(_SURELY_DECIMAL, ","):
        if first(_SURELY_GROUPS, "."):
            return "."
        doubt = None if first(_SURELY_DECIMAL, ".") else first(_MAY_GROUP, ".")
    elif grouping := next((mark for mark in ",." if first(_SURELY_GROUPS, mark)), None):
        return grouping
    elif first(_SURELY_DECIMAL, ".") and separator != ";":
        return ","
    else:  # spreadsheets write semicolons because their decimal mark is the comma
        doubt = None if separator == ";" and not having["."] else first(_MAY_GROUP, ",")
    if doubt:
        raise Ambiguous(
            "decimal",
            Message(
                "“{text}” may be {whole} or a number with decimals. Choose the decimal mark.",
                text=doubt[0],
                whole=re.sub("[.,]", "", doubt[0]),
            ),
        )
    return ""
