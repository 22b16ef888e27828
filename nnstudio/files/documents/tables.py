"""A table fitted to the page: in smaller type, turned, split by columns, or folded into several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from nnstudio.core.blocks import WIDTH, Grid

TEXT_WIDTH = WIDTH * 0.75  # points
_SIZES = (9.5, 8.5, 7.5, 6.5)  # of type
_NUMBER = re.compile(r"[−+-]?[\d.]+(e[−+-]?\d+|×10⁻?[⁰¹²³⁴-⁹]+|/\d+)?%?|–|\?|−?∞")
_NARROW = re.compile(r"[ .,:;iljtfr()₀-₉⁰¹²³⁴-⁹⁽⁾]")
_WIDE = re.compile(r"[%→←…mwMWА-ЯЮюжшщ\u3000-\uffff]")
_PADDING = 0.35, 0.2, 0.55  # ems beside a cell: the least in usual and in small type, and the most
_WRAPPED = 18  # ems: the width from which words are wrapped
_FOLDED_FROM = 14  # rows
_FOLD_GAP = 14  # points

Column = Sequence[str]  # its header first


@dataclass(frozen=True)
class Part:
    columns: Sequence[Column]
    widths: Sequence[float]  # points
    size: float  # of type
    padding: float
    headed: bool
    wraps: bool

    @property
    def numeric(self) -> list[bool]:
        return [is_numeric(column) for column in self.columns]


def is_numeric(column: Column) -> bool:
    cells = [cell for cell in column[1:] if cell]
    return 2 * sum(bool(_NUMBER.fullmatch(cell.partition(" … ")[0])) for cell in cells) > len(cells)


def columns_of(grid: Grid) -> list[Column]:
    return list(zip_longest(grid.headers, *grid.rows, fillvalue=""))


def _ems(text: str) -> float:
    others = 0.2 * text.count("−") + 0.35 * len(_WIDE.findall(text))
    return 0.52 * len(text) - 0.18 * len(_NARROW.findall(text)) + others


def _widths(column: Column) -> tuple[float, float]:
    """In ems: the least that keeps numbers and words whole, and what keeps its header on a line."""
    body = max(map(_ems, set(column[1:])), default=0)
    word = max(map(_ems, column[0].split() if len(column[0]) > 5 else column[:1]), default=0)
    least = min(max(body, 1.08 * word, 0.6), _WRAPPED)
    return least, max(least, min(1.08 * _ems(column[0]), _WRAPPED), min(body, 2.5 * _WRAPPED))


def _fitted(columns: Sequence[Column], room: float, sizes: Sequence[float]) -> Part | None:
    least, most = zip(*map(_widths, columns), strict=True)
    for size in sizes:
        gaps = (room / size - sum(least)) / (2 * len(columns))
        if gaps < (_PADDING[0] if size > 8 else _PADDING[1]):
            continue
        padding = min(gaps, _PADDING[2])
        share = min(1.0, 2 * len(columns) * (gaps - padding) / (sum(most) - sum(least) or 1))
        ems = [low + share * (high - low) for low, high in zip(least, most, strict=True)]
        wraps = any(
            "\n" in cell or (len(cell) > 8 and _ems(cell) > em + 0.01)
            for column, em in zip(columns, ems, strict=True)
            for cell in column[1:]
        )
        widths = [(em + 2 * padding) * size for em in ems]
        return Part(columns, widths, size, padding * size, any(c[0] for c in columns), wraps)
    return None


def is_narrow(grid: Grid, room: float) -> bool:
    part = _fitted(columns_of(grid) or [("",)], room, _SIZES[:1])
    return bool(part and not part.wraps)


def fitted_parts(grid: Grid, room: float = TEXT_WIDTH) -> list[Part]:
    """To be set one under another. Each repeats the first column, which names the rows."""
    if not (columns := columns_of(grid)):
        return []
    if whole := _fitted(columns, room, _SIZES):
        return [_folded(whole, room)]
    if len(grid.rows) < 12 and (turned := _fitted(list(zip(*columns, strict=True)), room, _SIZES)):
        return [_folded(turned, room)]
    size, (names, *rest) = _SIZES[-2], columns
    first, *needs = (_widths(column)[0] * size + 0.6 * size for column in columns)
    fewest = len(_starts(needs, room - first))
    tried = (_starts(needs, (room - first) * (share / 20)) for share in range(10, 21))
    starts = next(each for each in tried if len(each) == fewest)  # parts of about equal width
    groups = ([names, *rest[start:end]] for start, end in pairwise([*starts, len(rest)]))
    return [part for group in groups if (part := _fitted(group, room, _SIZES[-2:]))]


def _starts(widths: Sequence[float], room: float) -> list[int]:
    """The first column of each part, if each takes as many as it has room for."""
    starts, used = [0], 0.0
    for place, width in enumerate(widths):
        if used and used + width > room:
            starts.append(place)
            used = 0.0
        used += width
    return starts


def _folded(part: Part, room: float) -> Part:
    """A long and narrow table continues beside itself."""
    rows = len(part.columns[0]) - 1
    folds = min(int((room + _FOLD_GAP) // (sum(part.widths) + _FOLD_GAP)), -(-rows // 10))
    if rows < _FOLDED_FROM or folds < 2 or part.wraps:
        return part
    length = -(-rows // folds)
    columns: list[Column] = []
    for top in range(1, rows + 1, length):
        columns += [("",) * (length + 1)] * bool(columns)
        columns += [
            (c[0], *c[top : top + length], *[""] * (top + length - rows - 1)) for c in part.columns
        ]
    widths = ([*part.widths, _FOLD_GAP] * folds)[: len(columns)]
    return Part(columns, widths, part.size, part.padding, part.headed, False)
