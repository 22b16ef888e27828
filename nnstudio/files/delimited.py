"""The one reader of tables in text: CSV, TSV, aligned columns, and what others are turned into."""

import math
import re
import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise, repeat

import msgspec
import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.limits import MAX_ROWS
from nnstudio.core.messages import InputError, Message, Plural
from nnstudio.files.cells import SPREADSHEET_ERROR, cell_text, cell_value, is_missing, is_number
from nnstudio.files.dates import DATE
from nnstudio.files.dialect import (
    BLANKS,
    LISTED,
    find_separator,
    find_thousands,
    split_row,
    split_rows,
)
from nnstudio.files.outline import Shape, data_end, data_start, filled, header_of, names_table
from nnstudio.files.sheet import Reading, Sheet, check_shape, no_numbers

_BATCH = 100_000  # cells converted at once
_CACHED = 8000  # cells of plain rows, whose text and numbers stay in the processor's cache
_SAMPLE_CHARACTERS = 400_000
_FLOATS = msgspec.json.Decoder(list[float])  # several times faster than NumPy's own parser
_NUMBER_STARTS = frozenset("0123456789")
_EMPTY = re.compile(r'[\s;,|]*|(?:\s*""\s*[;,\t])+\s*""\s*')
_RULE = re.compile(r"\s*(?:```|~~~).*|(?=.*(?:---|===|___|:-|-:|\|-))[-=_+|:\s]+")
_COMMENT = re.compile(rf"\s*+(?!{SPREADSHEET_ERROR})(?!#{{3,30}}[;,\t])(?:#|%|//)++\s*(.*)")
_NUMBERED_NAME = re.compile(r"#\d+[,;\t]")
# A row of a matrix on a slide: between pieces of tall brackets, and perhaps after "W =".
_TYPESET = re.compile(
    r"\s*+(?:\w+ ?= ++|(?=[(⎡⎢⎣⎛⎜⎝]))[(⎡⎢⎣⎛⎜⎝]? *+"
    r"(?P<row>[-+−\d.,/]++(?:\s++[-+−\d.,/]++)++)\s*+[)⎤⎥⎦⎞⎟⎠]?\s*"
)
_REMARK = re.compile(rf"(?<=[\d;,.]) +(?!{SPREADSHEET_ERROR})(?:#|%|//) *[^\W\d_][^;\t\"]*$")
_LEFT_OUT = re.compile(r"(?:^|[\s,\[])(?:\.\.\.|…|⋮)(?:$|[\s,\]])")
_OPEN_QUOTE = re.compile(r'(?:^|[;,\t|]) *"(?:[^"]|"")*+$')
_LONE_HARD_SPACE = re.compile(r"[\u00a0\u2007\u2009\u202f](?!(?<=\d.)\d{3}(?!\d))|[\u2002\u2003]")


@dataclass(frozen=True, eq=False)
class Text:
    """Lines that hold one table, with what their origin already tells."""

    lines: list[str]
    separator: str | None = None
    bare: bool = False  # every line is a row of numbers: no titles, labels or comments
    factor: float = 1.0
    transposed: bool = False
    grid_columns: int | None = None
    numbered: Sequence[int] | None = None  # each line's place in the file, if not 1, 2, 3, …


def read_text(text: Text, reading: Reading) -> Sheet:
    lines, places, comments = content_of(text)
    if not lines:
        raise no_numbers()
    count = max(4, min(50, _SAMPLE_CHARACTERS // max(map(len, lines))))
    sample = lines if len(lines) <= count + 8 else lines[:count] + lines[-8:]
    middle = lines[len(lines) // 2]  # half of its marks may be decimal commas
    check_shape(min(len(lines) // 2, 2) or 1, max(map(middle.count, ",;\t")) // 2)
    separator = reading.separator or text.separator or find_separator(sample, reading.decimal)
    lines = _tidied(lines, separator)
    if max(map(len, lines)) > 40 * MAX_ROWS:
        raise InputError("A line is too long for a row of a table.")
    head = [split_row(line, separator) for line in lines[:count]]
    tail = [split_row(line, separator) for line in lines[-count:]]
    if text.bare:
        width = _most_common([len(row) for row in head])
        start, end, names, titles = 0, len(lines), None, 0
    elif separator != BLANKS and (wordy := names_table(head)):
        titles, headed = wordy[0], wordy[1] if reading.header is None else reading.header
        width, start, end = filled(head[titles]), titles + headed, len(lines)
        names = [cell_text(cell) for cell in head[titles][:width]] if headed else None
    else:
        shape = Shape.of(head if len(lines) <= count else head + tail[-4:])
        width, start = shape.width, data_start(head, shape)
        end = max(start + 1, len(lines) - len(tail) + data_end(tail, shape))
        end = min(end, _footer_start(tail, places, shape, start))
        touching = start > 0 and places[start - 1] + 1 == places[start]
        data = head[start:end]
        header = header_of(lines[:start], data, shape, separator, touching)
        titles = start - (header is not None)
        if header is None and (comment := comments.get(places[start] - 1)):
            header = header_of([comment], data, shape, separator, False)
        names = header[1] if header else None
        if reading.header and header is None and end - start > 1:
            names, start = [cell_text(cell) for cell in head[start]], start + 1
        elif reading.header is False and header:
            start -= start > 0 and shape.resembles(head[start - 1])
            names = None
        if names:
            width = max(width, len(names))
            names += [""] * (width - len(names))
        elif separator != BLANKS:
            width = max(width, min(len(row) for row in data or head))
    check_shape(end - start, width)
    body, rows = lines[start:end], np.array(places[start:end])
    thousands = find_thousands(body, separator, reading.decimal)
    numbers, words = _Converter(separator, thousands, width, rows).convert(body)
    skipped = np.flatnonzero(np.diff(rows) > 1)
    gaps = tuple(int(row) + 1 for row in rows[skipped] if row + 1 not in comments)
    sheet = Sheet(
        numbers,
        rows,
        np.arange(1, width + 1),
        words,
        tuple(names or ()),
        gaps if len(gaps) < len(rows) - 1 or len(rows) < 3 else (),  # unless double-spaced
        set_apart=_set_apart(body[:count]) if separator == BLANKS and not words else 0,
        grid_columns=text.grid_columns,
        notes=_notes(titles, len(lines) - end, sum(rows[0] < at < rows[-1] for at in comments)),
        comments=_comments_above(comments, places[start], names or []),
    )
    return _finished(_without_empty_columns(sheet), text)


def plain_sheet(
    lines: list[str], places: list[int], separator: str, width: int, thousands: str = ""
) -> Sheet:
    """Of lines that are all known to be rows of so many cells."""
    if not lines or not width:
        raise no_numbers()
    rows = np.array(places)
    numbers, words = _Converter(separator, thousands, width, rows).convert(lines)
    return Sheet(numbers, rows, np.arange(1, width + 1), words)


def _set_apart(lines: list[str]) -> int:
    """The size of the second group, if a tab parts every row into the same two groups of cells."""
    sizes, *others = {tuple(len(part.split()) for part in line.split("\t")) for line in lines}
    return sizes[1] if not others and len(sizes) == 2 and min(sizes) > 1 else 0


def _footer_start(tail: list[list[str]], places: Sequence[int], shape: Shape, start: int) -> int:
    """After an empty line, rows with words where the data has its times or numbers are a footer."""
    top = len(places) - len(tail)
    for index in range(len(places) - 1, max(top, start + 2), -1):
        opening = tail[index - top][0]
        if not (shape.dated or 0 in shape.numeric) or not opening[:1].isalpha():
            break
        if is_missing(opening) or is_number(opening) or DATE.fullmatch(opening):
            break
        if places[index] > places[index - 1] + 1:
            return index
    return len(places)


def _comments_above(comments: dict[int, str], first: int, names: list[str]) -> tuple[str, ...]:
    above = [" ".join(text[:300].split()) for place, text in comments.items() if place < first]
    if names and names[-1] in comments.get(first - 1, ""):
        above = above[:-1]  # it is the header
    return tuple(filter(None, above))[:50]


def _most_common(widths: list[int]) -> int:
    return max(set(widths), key=lambda width: (widths.count(width), width))


def _notes(above: int, below: int, among: int) -> tuple[Message, ...]:
    notes = (
        Plural(
            "{n} line above the table is left out.",
            "{n} lines above the table are left out.",
            above,
        ),
        Plural(
            "{n} line below the table is left out.",
            "{n} lines below the table are left out.",
            below,
        ),
        Plural(
            "{n} comment among the rows is left out.",
            "{n} comments among the rows are left out.",
            among,
        ),
    )
    return tuple(note for note in notes if note.arguments["n"])


def content_of(text: Text) -> tuple[list[str], Sequence[int], dict[int, str]]:
    """The lines that say something, their places in the file, and the comments by place."""
    lines: list[str] = []
    places = array("q")  # a fifth of the memory of a list
    comments = {}
    source = _whole_records(text.lines)
    # Where no row starts with a number, "#1" is a row's name, and not a row put out of use.
    named = not any(re.match(r'[\s"]*[-+−]?\.?\d', line) for line in source[:200])
    for place, line in zip(text.numbered or range(1, len(source) + 1), source, strict=True):
        if line[:1] not in _NUMBER_STARTS and not (line[:1] == "-" and line[1:2] in _NUMBER_STARTS):
            if _EMPTY.fullmatch(line) or _RULE.fullmatch(line):
                continue
            plain = text.bare or (named and lines and _NUMBERED_NAME.match(line))
            if not plain and (comment := _COMMENT.match(line)):
                comments[place] = line if re.match(r"#[;,\t]", line) else comment[1]
                continue
            if len(line) < 1000 and (typeset := _TYPESET.fullmatch(line)):
                line = typeset["row"]
        if "#" in line or "%" in line or "/" in line:
            line = _REMARK.sub("", line)
        elided = ((" " in line and ".." in line) or not line.isascii()) and _LEFT_OUT.search(line)
        if elided and len(re.findall(r"[^\W\d_]", line)) < len(re.findall(r"[\d.…⋮]", line)):
            raise InputError(
                "Row {row} has “…” in place of numbers. Save or print the whole table.", row=place
            )
        lines.append(line)
        places.append(place)
    return lines, places, comments


def _whole_records(lines: list[str]) -> list[str]:
    """Join a quoted cell that runs over several lines, and leave empty lines in their place."""
    opened = [i for i, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    if not opened:
        return lines
    lines, done = lines.copy(), -1
    for first, last in pairwise(opened):
        if first > done and last - first < 20 and _OPEN_QUOTE.search(lines[first][-2000:]):
            lines[first : last + 1] = [" ".join(lines[first : last + 1])] + [""] * (last - first)
            done = last
    return lines


def _tidied(lines: list[str], separator: str) -> list[str]:
    if separator == "|":
        return [line.strip().removeprefix("|").removesuffix("|") for line in lines]
    if separator in (BLANKS, LISTED):
        lines = [line if line.isascii() else _LONE_HARD_SPACE.sub(" ", line) for line in lines]
        # A star after a row marks its value as provisional.
        return [line.rstrip(";,| \t").removesuffix(" *").lstrip(";|") or line for line in lines]
    if separator == "," and lines[len(lines) // 2].rstrip().endswith(";"):
        return [line.rstrip("; ") for line in lines]
    return lines


class _Converter:
    """Turns lines into numbers, a batch at a time, by the quickest way that each batch allows."""

    def __init__(self, separator: str, thousands: str, width: int, rows: np.ndarray) -> None:
        self.separator, self.thousands, self.width, self.rows = separator, thousands, width, rows
        self.numbers = np.empty((len(rows), width))
        self.words: dict[int, np.ndarray] = {}

    def convert(self, lines: list[str]) -> tuple[Floats, dict[int, np.ndarray]]:
        step = max(1, _BATCH // self.width)
        for top in range(0, len(lines), step):
            batch = lines[top : top + step]
            if self._convert_plain_rows(batch, self.numbers[top : top + step]):
                continue
            cells = self._cells(batch, top)
            for column in range(self.width):
                self._convert_column(cells[column :: self.width], top, column)
        return self.numbers, self.words

    def _convert_plain_rows(self, batch: list[str], room: Floats) -> bool:
        step = max(1, _CACHED // self.width)
        for top in range(0, len(batch), step):
            if (plain := self._plain_rows(batch[top : top + step])) is None:
                return False
            room[top : top + step] = plain.reshape(-1, self.width)
        return True

    def _plain_rows(self, batch: list[str]) -> Floats | None:
        separator = self.separator
        if separator == BLANKS and ("  " in batch[0] or batch[0][0] == " "):
            batch = [" ".join(line.split()) for line in batch]
        if separator == LISTED or (len(batch) > 1 and not self._even(batch)):  # `_plain` counts one
            return None
        return self._plain(separator.join(batch), separator, len(batch) * self.width)

    def _even(self, batch: list[str]) -> bool:
        return set(map(str.count, batch, repeat(self.separator))) == {self.width - 1}

    def _plain(self, joined: str, separator: str, count: int) -> Floats | None:
        if self.thousands and self.thousands in joined and separator != self.thousands:
            return None
        if separator != ",":
            joined = joined.replace(",", ".").replace(separator, ",")
        try:
            values = _FLOATS.decode(f"[{joined}]")
        except (msgspec.DecodeError, UnicodeError):
            return None
        if len(values) != count:
            return None
        return np.frombuffer(struct.Struct(f"{count}d").pack(*values))  # `fromiter` is slower

    def _cells(self, batch: list[str], top: int) -> list[str]:
        joined = self.separator.join(batch)
        if self.separator not in (BLANKS, LISTED) and '"' not in joined and self._even(batch):
            return joined.split(self.separator)
        rows = list(split_rows(batch, self.separator))
        for index, row in enumerate(rows):
            if len(row) != self.width:
                if len(row) < self.width or filled(row) > self.width:
                    raise _ragged(int(self.rows[top + index]), filled(row), self.width)
                del row[self.width :]
        return list(chain.from_iterable(rows))

    def _convert_column(self, cells: list[str], top: int, column: int) -> None:
        span = slice(top, top + len(cells))
        if (plain := self._plain("\n".join(cells), "\n", len(cells))) is not None:
            self.numbers[span, column] = plain
            return
        values = {cell: cell_value(cell, self.thousands) for cell in set(cells)}
        words = {cell: cell_text(cell) for cell, value in values.items() if value is None}
        values.update(dict.fromkeys(words, math.nan))
        self.numbers[span, column] = np.fromiter(map(values.get, cells), np.float64, len(cells))
        if words:
            if column not in self.words:
                self.words[column] = np.full(len(self.rows), "", object)
            self.words[column][span] = [words.get(cell, "") for cell in cells]


def _ragged(row: int, count: int, width: int) -> InputError:
    return InputError(
        Plural(
            "Row {row} has {n} number where the others have {width}.",
            "Row {row} has {n} numbers where the others have {width}.",
            count,
            row=row,
            width=width,
        )
    )


def _without_empty_columns(sheet: Sheet) -> Sheet:
    """Margins go. So does a spacer, unless it may be a column of a matrix that was left blank."""
    empty = {
        column
        for column, words in sheet.words.items()
        if not sheet.header(column) and np.isnan(sheet.numbers[:, column]).all() and not words.any()
    }
    kept = [column for column in range(sheet.width) if column not in empty]
    if not kept:
        raise no_numbers()
    if len(sheet) in (1, kept[-1] + 1 - kept[0]):
        kept = list(range(kept[0], kept[-1] + 1))
    if len(kept) == sheet.width:
        return sheet
    return replace(
        sheet,
        numbers=sheet.numbers.take(kept, axis=1),
        columns=sheet.columns[kept],
        words={new: sheet.words[old] for new, old in enumerate(kept) if old in sheet.words},
        headers=tuple(sheet.headers[column] for column in kept) if sheet.headers else (),
    )


def _finished(sheet: Sheet, text: Text) -> Sheet:
    if text.bare and sheet.words:
        sheet.block(range(sheet.width))  # names the cell that is no number
    if text.factor != 1:
        with np.errstate(all="ignore"):
            sheet = replace(sheet, numbers=sheet.numbers * text.factor)
    return Sheet.of(sheet.numbers.T) if text.transposed else sheet
