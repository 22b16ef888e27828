"""What each column of a table is most likely for."""

import re
from datetime import datetime
from enum import StrEnum

import numpy as np

from nnstudio.files.cells import is_missing
from nnstudio.files.sheet import Sheet
from nnstudio.model.arrays import Floats


class Role(StrEnum):
    INPUT = "input"  # of a series: what drives it
    TARGET = "target"  # of a series: its values
    CLASS = "class"  # a target whose values are names, even if they look like numbers
    INDEX = "index"  # of a series: its times
    IGNORE = "ignore"


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})[.:]?(?: ?[(\[].*[)\]])?", re.IGNORECASE)


_COUNTER = _words(
    r"|#|№(?: ?п/п)?|id|\w+[ _]id|idx|index|indeks|индекс|no|nr|l\.?p|numer|номер|row|wiersz"
    r"|unnamed: 0|pattern|wzorzec|образ|sample|neuron|нейрон"
)
_TIME = _words(
    r"t|k|n|time|year|date|month|day|step|tick|sweep|epoch|czas|rok|data|miesiąc|dzień|krok|epoka"
    r"|время|год|дата|месяц|день|шаг|эпоха"
)
_YEAR = _words("year|rok|год")
_TARGET = _words(
    r"(targets?|class|label|output|out|desired|species|category|klasa|etykieta|wyjście|cel"
    r"|gatunek|класс|метка|выход|цель|вид)[ _]?\d*"
)
_NUMBERED_TARGET = re.compile(r"([dyt])[ _]?\d+", re.IGNORECASE)
_DRIVE = _words(r"[xu]|input|drive|wejście|вход")
_REMARKS = _words(r"notes?|comments?|remarks?|uwagi|komentarz|примечани[ея]|комментари[йи]")
_DATE = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?|(\d\d?)\.(\d\d?)\.(\d{4})")
_DATE_LIKE = re.compile(r"\d+[-./]\d+[-./]\d+.*|\d{4}-\d\d|\d+:\d\d.*")
_QUANTITY = re.compile(r"[$€£<>~≈]? ?[-+−]?\d.*")


def is_label(sheet: Sheet, column: int) -> bool:
    """Whether a column names or numbers the rows."""
    if column in sheet.words:
        return sheet.is_text(column)
    if column or not sheet.headers or not _COUNTER.fullmatch(sheet.header(column)):
        return False
    values = sheet.numbers[:, column]
    return bool((values == values.round()).all()) and len(np.unique(values)) == len(values)


def holds_quantities(sheet: Sheet, column: int) -> bool:
    """Whether a column of text is numbers gone wrong, such as "5 cm", and so holds no classes."""
    distinct = {text for text in sheet.texts(column) if not is_missing(text)}
    return len(distinct) > 10 and 2 * sum(bool(_QUANTITY.fullmatch(t)) for t in distinct) > len(
        distinct
    )


def _is_dated(sheet: Sheet, column: int) -> bool:
    return sheet.is_text(column) and all(map(_DATE_LIKE.fullmatch, sheet.texts(column)[:200]))


def _ordered(values: Floats) -> bool:
    with np.errstate(all="ignore"):
        steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def is_remark(sheet: Sheet, column: int) -> bool:
    if _REMARKS.fullmatch(sheet.header(column)):
        return True
    if not sheet.is_text(column) or _TARGET.fullmatch(sheet.header(column)):
        return False
    texts = sheet.texts(column)
    return len(texts) > 2 and (len(set(texts)) == 1 or 2 * texts.count("") > len(texts))


def _counts_rows(sheet: Sheet, column: int) -> bool:
    name = sheet.header(column)
    if column in sheet.words:
        return _is_dated(sheet, column)
    if name and (_YEAR.fullmatch(name) or _COUNTER.fullmatch(name)):
        return is_label(sheet, column) or (len(sheet) > 2 and _ordered(sheet.numbers[:, column]))
    if column == 0 and sheet.width > 2 and (not name or _TIME.fullmatch(name)):
        return is_label(sheet, 0) or (len(sheet) > 4 and sheet.counts_up(0))
    return False


def dataset_roles(sheet: Sheet) -> list[Role]:
    """The last column is the target, unless the file or its header says otherwise."""
    if sheet.outputs is not None:
        return [Role.INPUT] * (sheet.width - sheet.outputs) + [Role.TARGET] * sheet.outputs
    roles = [Role.IGNORE] * sheet.width
    used = [column for column in range(sheet.width) if not is_remark(sheet, column)]
    counters = {column for column in used if _counts_rows(sheet, column)}
    if len(used) - len(counters) >= 2:
        used = [column for column in used if column not in counters]
    targets = _named_targets(sheet, used) or one_hot_ending(sheet, used) or used[-1:]
    for column in used:
        text = sheet.is_text(column)
        if column in targets:
            roles[column] = (
                Role.CLASS if text and not holds_quantities(sheet, column) else Role.TARGET
            )
        elif not text or holds_quantities(sheet, column):
            roles[column] = Role.INPUT
        else:  # names of kinds are inputs, and names of rows are not
            distinct = len(set(sheet.texts(column)))
            roles[column] = Role.IGNORE if distinct > max(len(sheet) / 2, 1) else Role.INPUT
    return roles


def one_hot_ending(sheet: Sheet, used: list[int]) -> list[int]:
    """The last columns, if they are named and every row has a 1 in just one of them."""
    ones = np.zeros(len(sheet))
    for count, column in enumerate(used[:0:-1], 1):
        values = sheet.numbers[:, column]
        ones += values == 1
        named = sheet.header(column) and not re.fullmatch(
            r"(?:[xXdy]_?)?[\d₀-₉]*", sheet.header(column)
        )
        if not named or not np.isin(values, (-1, 0, 1)).all() or ones.max() > 1:
            return []
        if count > 1 and ones.min() == 1 and len(sheet) > count:
            return used[-count:]
    return []


def _named_targets(sheet: Sheet, used: list[int]) -> list[int]:
    names = {column: re.sub("[₀-₉]", "0", sheet.header(column)) for column in used}
    for pattern in (_TARGET, _NUMBERED_TARGET):
        stems = {c: found[1].lower() for c in used if (found := pattern.fullmatch(names[c]))}
        if stems and len(stems) < len(used) and (pattern is _TARGET or used[-1] in stems):
            last = stems[max(stems)]
            targets = [column for column, stem in stems.items() if stem == last]
            if pattern is _TARGET or targets == used[-len(targets) :]:
                return targets
    others = [column for column in used if not re.fullmatch(r"[xX]_?\d+", names[column])]
    return (
        others
        if 0 < len(others) < len(used)
        and min(used) in others
        and len(others) == 1
        and names[others[0]].lower() in ("y", "d")
        else []
    )


def series_roles(sheet: Sheet) -> list[Role]:
    """An index or a year gives the times, and the last other column the values."""
    roles = [Role.IGNORE] * sheet.width
    used = [column for column in range(sheet.width) if not is_remark(sheet, column)]
    numeric = [column for column in used if not sheet.is_text(column)]
    timed = [column for column in used if _is_dated(sheet, column)]
    if len(numeric) > 1:
        named = [column for column in numeric if _TIME.fullmatch(sheet.header(column))]
        ordered = [column for column in numeric if _ordered(sheet.numbers[:, column])]
        counters = [column for column in ordered if _counts_rows(sheet, column)]
        first = [column for column in ordered if column == numeric[0]]
        timed += [column for column in named if column in ordered] + counters + first
        if not timed and len(numeric) == 2:
            timed = named  # times out of order, which the series then names
    values = [column for column in numeric if column not in timed] or numeric[-1:] or used[-1:]
    driving = [column for column in values if _DRIVE.fullmatch(sheet.header(column))]
    if len(values) == 2 and len(driving) == 1:
        roles[driving[0]] = Role.INPUT
        values.remove(driving[0])
    for column in timed[:1]:
        roles[column] = Role.INDEX
    for column in values[-1:]:
        roles[column] = Role.TARGET
    return roles


def years(texts: list[str]) -> Floats | None:
    """Dates as years with a fraction, if all are dates whose day and month cannot be confused."""
    times = []
    for text in texts:
        try:
            if found := _DATE.fullmatch(text):
                year, month, day = found.group(1, 2, 3) if found[1] else found.group(6, 5, 4)
                moment = datetime(int(year), int(month), int(day or 1))
            else:
                moment = datetime.fromisoformat(text).replace(tzinfo=None)
            start, end = datetime(moment.year, 1, 1), datetime(moment.year + 1, 1, 1)
        except ValueError:
            return None
        times.append(moment.year + (moment - start) / (end - start))
    return np.array(times)
