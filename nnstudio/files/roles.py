"""What each column of a table is most likely for."""

import re
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError
from nnstudio.files.cells import is_missing
from nnstudio.files.dates import DATE, MONTH, month_number
from nnstudio.files.sheet import Sheet, is_binary


class Role(StrEnum):
    INPUT = "input"  # of a series: what drives it
    TARGET = "target"  # of a series: its values
    CLASS = "class"  # a target whose values are names, even if they look like numbers
    INDEX = "index"  # of a series: its times
    IGNORE = "ignore"


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})[.:]?(?: ?[(\[].*[)\]])?", re.IGNORECASE)


TARGET_MARK = "d = "  # before the names of several targets, so that they are read back as such
_MOST_CODES = 20  # different whole numbers that are taken for classes
_COUNTER = _words(
    r"|#|№(?: ?п/п)?|id|\w+[ _]id|idx|index|indeks|индекс|no|nr|l\.?p|numer|номер|row|wiersz"
    r"|(?-i:\w*[a-z]I[dD])|unnamed: 0|pattern|wzorzec|образ|sample|neuron|нейрон"
)
_TIME = _words(
    r"t|k|n|time|year|date|month|day|step|tick|sweep|epoch|czas|rok|data|miesiąc|dzień|krok|epoka"
    r"|время|год|дата|месяц|день|шаг|эпоха"
)
_YEAR = _words("year|rok|год")
_MONTH = _words("month|miesiąc|месяц")
_TARGET = _words(
    r"(targets?|class|label|output|out|desired|species|category|klasa|etykieta|wyjście|cel"
    r"|survived|gatunek|класс|метка|выход|цель|вид)[ _]?\d*"
)
_CLASS = _words("class|cls|label|species|category|klasa|etykieta|gatunek|класс|метка|вид")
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


def checked_roles(sheet: Sheet, roles: Sequence[str]) -> list[Role]:
    if len(roles) != sheet.width or not all(role in tuple(Role) for role in roles):
        raise InputError(
            "Give each of the {count} columns one of these roles: {roles}.",
            count=sheet.width,
            roles=", ".join(Role),
        )
    return [Role(role) for role in roles]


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
    if column in sheet.categories:
        return not sheet.categories[column]
    numbers = sheet.numbers[:, column]
    absent = np.isnan(numbers)
    if (numbers.round() != numbers)[~absent].any():
        return True
    words = {word for word in set(sheet.words[column][absent]) if not is_missing(word)}
    like = _NUMERAL if len(words) > 10 else _QUANTITY  # a few, such as 1st and 2nd, are names
    found = sum(any(p.fullmatch(word) for p in (like, _QUANTITY, DATE, _CLOCK)) for word in words)
    return 2 * found > len(words)


def holds_names(sheet: Sheet, column: int) -> bool:
    return sheet.is_text(column) and not holds_quantities(sheet, column)


def _known(sheet: Sheet, column: int) -> Floats:
    values = sheet.numbers[:, column]
    return values[~np.isnan(values)]


def _whole(values: Floats) -> bool:
    return bool(len(values) and (values == values.round()).all())


def holds_class_codes(sheet: Sheet, column: int) -> bool:
    """Whether a column has a few different whole numbers, which come again."""
    if sheet.is_text(column) or not _whole(values := _known(sheet, column)):
        return False
    count = len(np.unique(values))
    repeated = (
        count < len(values) if _CLASS.fullmatch(sheet.header(column)) else 2 * count <= len(values)
    )
    return 2 <= count <= _MOST_CODES and repeated


def names_rows(sheet: Sheet, column: int) -> bool:
    """Whether a column holds names or codes, such as tickets, that hardly ever come again."""
    if column not in sheet.words or column in sheet.categories or holds_quantities(sheet, column):
        return False
    words = {word for word in set(sheet.words[column].tolist()) if not is_missing(word)}
    coded = sum(any(map(str.isdigit, word)) for word in words) >= max(3, len(sheet) / 10)
    if not coded and not sheet.is_text(column):
        return False
    distinct = len(words) + len(np.unique(_known(sheet, column)))
    return distinct == len(sheet) or distinct > max(len(sheet) / 2, 10)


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


def is_time(sheet: Sheet, column: int) -> bool:
    return bool(_TIME.fullmatch(sheet.header(column))) or is_dated(sheet, column)


def _ordered(values: Floats) -> bool:
    with np.errstate(all="ignore"):
        steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def is_remark(sheet: Sheet, column: int) -> bool:
    if _REMARKS.fullmatch(sheet.header(column)):
        return True
    if not holds_names(sheet, column):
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
    if column or sheet.width < 3 or re.fullmatch(r"[xX]_?[\d₀-₉]*", name):
        return False
    if is_label(sheet, 0) or (len(sheet) > 4 and sheet.counts_up(0)):
        return True
    return not sheet.headers and _are_record_numbers(values)


def _are_record_numbers(values: Floats) -> bool:
    """Long whole numbers that hardly repeat, or shuffled ones too dense to differ by chance."""
    count = len(values)
    if count <= 20 or not _whole(values):
        return False
    if np.median(values) >= 1e5:
        return len(np.unique(values)) > 0.9 * count
    dense = count > 50 and values.min() in (0, 1) and values.max() <= 3 * count
    return bool(dense and not _ordered(values) and len(np.unique(values)) == count)


def _is_aside(sheet: Sheet, column: int) -> bool:
    """Whether the header says that a column holds remarks, by its name or by giving it none."""
    name = sheet.header(column)
    return bool(
        _REMARKS.fullmatch(name) or (sheet.headers and not name and is_remark(sheet, column))
    )


def dataset_roles(sheet: Sheet, targets: Sequence[int] | None = None) -> list[Role]:
    """Unless `targets` or the file say otherwise, the last column is the target."""
    used = list(range(sheet.width))
    if sheet.outputs is None:
        used = [c for c in used if c in (targets or ()) or not _is_aside(sheet, c)]
        counters = {c for c in used if c not in (targets or ()) and _counts_rows(sheet, c)}
        if len(used) - len(counters) >= 2:
            used = [column for column in used if column not in counters]
    if targets is None:
        targets = stated_targets(sheet, used) or ([] if sheet.outputs == 0 else used[-1:])
    roles = [Role.IGNORE] * sheet.width
    for column in used:
        if column in targets:
            roles[column] = target_role(sheet, column, None if len(targets) == 1 else False)
            if holds_names(sheet, column):
                roles[column] = Role.CLASS
        elif not (
            column in sheet.words and (is_remark(sheet, column) or names_rows(sheet, column))
        ):
            roles[column] = Role.INPUT
    return roles


def stated_targets(sheet: Sheet, used: list[int]) -> list[int]:
    """Those that the file's format or its header marks."""
    if sheet.outputs is not None:
        return list(range(sheet.width - sheet.outputs, sheet.width))
    return _named_targets(sheet, used) or _class_columns(sheet, used)


def target_role(sheet: Sheet, column: int, classes: bool | None) -> Role:
    """0/1 and −1/+1 are two classes as they stand, on one output."""
    if classes is None:
        classes = column not in sheet.categories and holds_class_codes(sheet, column)
    return Role.CLASS if classes and not is_two_valued(sheet, column) else Role.TARGET


def offered_roles(sheet: Sheet, roles: Sequence[Role]) -> list[Role]:
    """In the preview, whole numbers under a header such as "class" are classes, however many."""
    return [
        target_role(sheet, column, True)
        if role == Role.TARGET
        and _CLASS.fullmatch(sheet.header(column))
        and _whole(_known(sheet, column))
        else role
        for column, role in enumerate(roles)
    ]


def is_two_valued(sheet: Sheet, column: int) -> bool:
    return not sheet.is_text(column) and is_binary(_known(sheet, column))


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


def calendar_times(sheet: Sheet, column: int) -> Floats | None:
    """Years with a fraction, if this column's years come again, with their months beside them."""
    years, name = sheet.numbers[:, column], sheet.header(column)
    if column + 2 >= sheet.width or (name and not _YEAR.fullmatch(name)) or not _whole(years):
        return None
    if not 1500 < years.min() <= years.max() < 2200 or _ordered(years):
        return None
    months = sheet.numbers[:, column + 1]
    if sheet.is_text(column + 1):
        numbers = {text: month_number(text) for text in set(sheet.texts(column + 1))}
        months = np.array([numbers[text] for text in sheet.texts(column + 1)])
    elif name and not _MONTH.fullmatch(sheet.header(column + 1)):
        return None
    if not np.isin(months, range(1, 13)).all():
        return None
    times, days = years + (months - 1) / 12, sheet.numbers[:, column + 2]
    if not _ordered(times) and column + 3 < sheet.width and np.isin(days, range(1, 32)).all():
        times = times + (days - 1) / (12 * 31)
    return times if name or _ordered(times) else None


def holds_dates(sheet: Sheet, column: int) -> bool:
    """Whether a column of times follows the calendar: dates, years, or numbers such as 20201231."""
    if sheet.is_text(column):
        return is_dated(sheet, column)
    low, high = sheet.numbers[:, column].min(), sheet.numbers[:, column].max()
    name = sheet.header(column)
    in_range = 1500 < low <= high < 2200 or 1500_00_00 < low <= high < 2200_00_00
    return bool(in_range and (not name or _TIME.fullmatch(name)))


def series_roles(sheet: Sheet) -> list[Role]:
    """An index or a year gives the times, and the last other column that varies the values."""
    roles = [Role.IGNORE] * sheet.width
    used = [column for column in range(sheet.width) if not is_remark(sheet, column)]
    timed = [column for column in used if is_dated(sheet, column)]
    timed += [column for column in used[:3] if calendar_times(sheet, column) is not None][:1]
    numeric = _numeric(sheet)
    if len(numeric) > 1 and not timed:
        named = [column for column in numeric if _TIME.fullmatch(sheet.header(column))]
        ordered = [column for column in numeric if _ordered(sheet.numbers[:, column])]
        counters = [column for column in ordered if _counts_rows(sheet, column)]
        first = [column for column in ordered if column == numeric[0]]
        timed += [column for column in named if column in ordered] + counters + first
        if not timed and len(numeric) == 2:
            timed = named  # times out of order, which the series then names
        yearly = [column for column in named if _YEAR.fullmatch(sheet.header(column))]
        timed += [c for c in yearly if sheet.numbers[0, c] > sheet.numbers[-1, c]]  # newest first
    for column in timed[:1]:
        roles[column] = Role.INDEX
    values = value_columns(sheet, roles) or numeric[-1:] or used[-1:]
    driving = [column for column in values if _DRIVE.fullmatch(sheet.header(column))]
    if len(values) == 2 and len(driving) == 1:
        roles[driving[0]] = Role.INPUT
        values.remove(driving[0])
    for column in values[-1:]:
        roles[column] = Role.TARGET
    return roles


def _numeric(sheet: Sheet) -> list[int]:
    return [
        column
        for column in range(sheet.width)
        if not is_remark(sheet, column)
        and (
            not sheet.is_text(column)
            or (column and not is_dated(sheet, column) and holds_quantities(sheet, column))
        )
    ]


def value_columns(sheet: Sheet, roles: Sequence[Role]) -> list[int]:
    """The columns that could be a series' values: not its times, its input, or a constant."""
    free = [c for c in _numeric(sheet) if roles[c] not in (Role.INDEX, Role.INPUT)]
    if Role.INDEX in roles and calendar_times(sheet, roles.index(Role.INDEX)) is not None:
        free = [column for column in free if column != roles.index(Role.INDEX) + 1]

    def telling(column: int) -> bool:
        name, values = sheet.header(column), sheet.numbers[:, column]
        if _DRIVE.fullmatch(name):
            return True
        counting = _TIME.fullmatch(name) and not (name == "T" or name.lower() == "n")
        return not (counting or _counts_rows(sheet, column) or values.min() == values.max())

    return list(filter(telling, free)) or free[-1:]
