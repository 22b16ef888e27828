"""What each column of a table is most likely for."""

import re
from enum import StrEnum

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.files.cells import is_missing
from nnstudio.files.dates import DATE, MONTH
from nnstudio.files.sheet import Sheet


class Role(StrEnum):
    INPUT = "input"  # of a series: what drives it
    TARGET = "target"  # of a series: its values
    CLASS = "class"  # a target whose values are names, even if they look like numbers
    INDEX = "index"  # of a series: its times
    IGNORE = "ignore"


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})[.:]?(?: ?[(\[].*[)\]])?", re.IGNORECASE)


TARGET_MARK = "d = "  # before the names of several targets, so that they are read back as such
_COUNTER = _words(
    r"|#|№(?: ?п/п)?|id|\w+[ _]id|idx|index|indeks|индекс|no|nr|l\.?p|numer|номер|row|wiersz"
    r"|(?-i:\w*[a-z]I[dD])|unnamed: 0|pattern|wzorzec|образ|sample|neuron|нейрон"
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
_CLASS = _words("class|label|species|category|klasa|etykieta|gatunek|класс|метка|вид")
_NUMBERED_TARGET = re.compile(r"([dyt])[ _]?\d+", re.IGNORECASE)
_DRIVE = _words(r"[xu]|input|drive|wejście|вход")
_REMARKS = _words(r"notes?|comments?|remarks?|uwagi|komentarz|примечани[ея]|комментари[йи]")
_CLOCK = re.compile(r"\d+:\d\d.*")
_MONTH_AND_YEAR = re.compile(rf"{MONTH}[-. ]\d\d")
_NUMERAL = re.compile(r"[$€£<>~≈]? ?[-+−]?\d.*")
_QUANTITY = re.compile(
    rf"""[$€£(]\ ?[-+−]?\d.* | [<>~≈]?\ ?[-+−]?\d+[.,]\d+(?!\d|\ ?[-–]).*
    | [-+−]?\d+(?:\s.+|[cmkµ]?[mgs]|[смк]?[мг]|zł|р\.?|°.?|[$€£₽])
    | \d\d?[-.]{MONTH}\.? | {MONTH}[-.]\d\d""",  # the last two: what Excel makes of 3.5 and 3.50
    re.VERBOSE,
)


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
    numbers = sheet.numbers[:, column]
    absent = np.isnan(numbers)
    if (numbers.round() != numbers)[~absent].any():
        return True
    words = {word for word in set(sheet.words[column][absent]) if not is_missing(word)}
    like = _NUMERAL if len(words) > 10 else _QUANTITY  # a few, such as 1st and 2nd, are names
    found = sum(any(p.fullmatch(word) for p in (like, _QUANTITY, DATE, _CLOCK)) for word in words)
    return 2 * found > len(words)


def is_dated(sheet: Sheet, column: int) -> bool:
    if not sheet.is_text(column):
        return False
    forms = [DATE, _CLOCK]
    if _TIME.fullmatch(sheet.header(column)):
        forms.append(_MONTH_AND_YEAR)
    elif not np.isnan(sheet.numbers[:, column]).all():
        return False  # numbers, of which a spreadsheet took some for dates
    texts = sheet.words[column][:200]
    return 2 * sum(any(form.fullmatch(text) for form in forms) for text in texts) > len(texts)


def _ordered(values: Floats) -> bool:
    with np.errstate(all="ignore"):
        steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def is_remark(sheet: Sheet, column: int) -> bool:
    if _REMARKS.fullmatch(sheet.header(column)):
        return True
    if not sheet.is_text(column) or holds_quantities(sheet, column):
        return False
    texts = sheet.texts(column)
    return len(texts) > 2 and (len(set(texts)) == 1 or 2 * texts.count("") > len(texts))


def _counts_rows(sheet: Sheet, column: int) -> bool:
    name = sheet.header(column)
    if column in sheet.words:
        may_be_target = column == sheet.width - 1 and not _TIME.fullmatch(name)
        return is_dated(sheet, column) and not may_be_target
    values = sheet.numbers[:, column]
    if _YEAR.fullmatch(name):  # one row for each year, and not things sorted by their age
        return len(sheet) > 2 and _ordered(values) and values.max() == values.min() + len(sheet) - 1
    if name and _COUNTER.fullmatch(name):
        return is_label(sheet, column) or (len(sheet) > 2 and _ordered(values))
    if column == 0 and sheet.width > 2 and sheet.headers and (not name or _TIME.fullmatch(name)):
        return is_label(sheet, 0) or (len(sheet) > 4 and sheet.counts_up(0))
    return False


def _is_aside(sheet: Sheet, column: int) -> bool:
    """Whether the header says that a column holds remarks, by its name or by giving it none."""
    name = sheet.header(column)
    return bool(
        _REMARKS.fullmatch(name) or (sheet.headers and not name and is_remark(sheet, column))
    )


def dataset_roles(sheet: Sheet) -> list[Role]:
    """The last column is the target, unless the file or its header says otherwise."""
    if sheet.outputs is not None:
        return [Role.INPUT] * (sheet.width - sheet.outputs) + [Role.TARGET] * sheet.outputs
    roles = [Role.IGNORE] * sheet.width
    used = [column for column in range(sheet.width) if not _is_aside(sheet, column)]
    counters = {column for column in used if _counts_rows(sheet, column)}
    if len(used) - len(counters) >= 2:
        used = [column for column in used if column not in counters]
    targets = _named_targets(sheet, used) or _class_columns(sheet, used) or used[-1:]
    for column in used:
        if not sheet.is_text(column) or holds_quantities(sheet, column):
            roles[column] = Role.TARGET if column in targets else Role.INPUT
        elif column in targets:
            roles[column] = Role.CLASS
        elif not is_remark(sheet, column):  # names of kinds are inputs, and names of rows are not
            distinct = len(set(sheet.texts(column)))
            if distinct < len(sheet) and distinct <= max(len(sheet) / 2, 10):
                roles[column] = Role.INPUT
    return roles


def offered_roles(sheet: Sheet) -> list[Role]:
    """As `dataset_roles`, but whole numbers under a header such as "class" stand for classes."""
    roles = dataset_roles(sheet)
    if roles.count(Role.TARGET) == 1 and _CLASS.fullmatch(sheet.header(roles.index(Role.TARGET))):
        column = roles.index(Role.TARGET)
        values = set(sheet.numbers[:, column].tolist())
        binary = values <= {0, 1} or values <= {-1, 1}  # two classes already, on one output
        if not binary and all(value.is_integer() for value in values):
            roles[column] = Role.CLASS
    return roles


def _class_columns(sheet: Sheet, used: list[int]) -> list[int]:
    """A one-hot ending, unless it may be chance: two opposites, or most of a truth table."""
    ending = one_hot_ending(sheet, used)
    logical = 2 * len(ending) > len(used) and np.isin(sheet.numbers[:, used], (-1, 0, 1)).all()
    return ending if len(ending) > 2 and not logical else []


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
    if marked := [column for column in used if sheet.header(column).startswith(TARGET_MARK)]:
        return marked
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
    timed = [column for column in used if is_dated(sheet, column)]
    numeric = [
        column
        for column in used
        if not sheet.is_text(column)
        or (column and column not in timed and holds_quantities(sheet, column))
    ]
    if len(numeric) > 1:
        named = [column for column in numeric if _TIME.fullmatch(sheet.header(column))]
        ordered = [column for column in numeric if _ordered(sheet.numbers[:, column])]
        counters = [column for column in ordered if _counts_rows(sheet, column)]
        first = [column for column in ordered if column == numeric[0]]
        timed += [column for column in named if column in ordered] + counters + first
        if not timed and len(numeric) == 2:
            timed = named  # times out of order, which the series then names
        yearly = [column for column in named if _YEAR.fullmatch(sheet.header(column))]
        timed += [c for c in yearly if sheet.numbers[0, c] > sheet.numbers[-1, c]]  # newest first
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
