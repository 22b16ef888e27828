"""What a table predicts: as the user says, or as the file does, or else by a question."""

import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from nnstudio.core.messages import InputError, Joined, Message
from nnstudio.files.cells import spelling
from nnstudio.files.roles import (
    Role,
    checked_roles,
    dataset_roles,
    holds_class_codes,
    holds_names,
    is_two_valued,
    names_rows,
    series_roles,
    stated_targets,
    target_role,
    value_columns,
)
from nnstudio.files.sheet import Ambiguous, Sheet, is_binary

Column = str | int  # a name, or an index from 0
TARGET_ROLES = (Role.TARGET, Role.CLASS)
_ENOUGH = 10  # rows, in which a regularity is no coincidence
_OUTCOME = re.compile(
    r"y|cls|kind|variety|diagnosis|outcome|result|decision|response|churn|price|diagnoza|wynik"
    r"|decyzja|cena|диагноз|результат|цена",
    re.IGNORECASE,
)
_CALENDAR = re.compile("year|date|rok|data|год|дата", re.IGNORECASE)
_VALUES = re.compile(r"[dy]|values?|target|output|wartość|wyjście|значение|выход", re.IGNORECASE)
_SEVERAL_OUTPUTS = re.compile(
    r"\b(?:m|outputs?|targets?) ?[=:] ?([2-9]|\d\d)\b|\b([2-9]|\d\d) (?:outputs|targets)\b",
    re.IGNORECASE,
)


def column_index(sheet: Sheet, column: Column) -> int:
    if isinstance(column, Integral) and not isinstance(column, bool):
        if -sheet.width <= int(column) < sheet.width:
            return int(column) % sheet.width
        raise InputError(
            "There is no column with the index {index}. They run from 0 to {last}.",
            index=column,
            last=sheet.width - 1,
        )
    if not isinstance(column, str):
        raise InputError("A column is given by its name, or by its index from 0.")
    if not any(sheet.headers):
        raise InputError("The columns have no names, so give the column's number.")
    for form in (str, spelling, str.casefold):
        found = [i for i, name in enumerate(sheet.headers) if form(name) == form(column.strip())]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError("The rows have more than one column named “{name:.60}”.", name=column)
    raise InputError(
        "No column is named “{name:.60}”. The columns are: {names:.300}.",
        name=column,
        names=", ".join(filter(None, sheet.headers)),
    )


def settled_dataset_roles(
    sheet: Sheet,
    roles: Sequence[str] | None = None,
    target: Column | Sequence[Column] | None = None,
    classes: bool | None = None,
) -> list[Role]:
    """`target` overrules `roles`, and `classes` overrules both."""
    if classes not in (None, True, False):
        raise InputError("For the target, classes is True or False.")
    given = None if roles is None else checked_roles(sheet, roles)
    if target is not None:
        several = isinstance(target, Iterable) and not isinstance(target, str)
        named: Any = target if several else [target]
        targets = [column_index(sheet, each) for each in named]
        chosen = dataset_roles(sheet, targets)
        for column, role in enumerate(given or ()):
            if column not in targets and role not in TARGET_ROLES:
                chosen[column] = role
    elif given:
        chosen = given
    else:
        chosen = dataset_roles(sheet)
        if doubt := _doubt(sheet, chosen):
            question = Joined(doubt, Message("Choose what to predict."))
            raise Ambiguous(
                "target",
                question,
                "target=, a column's name or its index from 0, or a list of them",
            )
    for column, role in enumerate(chosen):
        if role in TARGET_ROLES and classes is not None:
            chosen[column] = target_role(sheet, column, classes)
    return chosen


def _doubt(sheet: Sheet, roles: list[Role]) -> Message | None:
    """What in the file speaks against taking the last column for the target."""
    used = [column for column, role in enumerate(roles) if role != Role.IGNORE]
    if len(used) < 2 or stated_targets(sheet, used) or roles[used[-1]] not in TARGET_ROLES:
        return None
    *others, last = used
    if _OUTCOME.fullmatch(sheet.header(last)) or _VALUES.fullmatch(sheet.header(last)):
        return None
    values = sheet.numbers[:, last]
    if len(sheet) > 4 and values.min() == values.max():
        return Message("The last column is the same in every row.")
    if len(sheet) > 5 and names_rows(sheet, last) and not is_binary(sheet.numbers[:200, others]):
        return Message("The last column seems to name the rows.")
    if not any(sheet.headers) and any(map(_SEVERAL_OUTPUTS.search, sheet.comments)):
        return Message("The file's comment mentions several outputs.")
    if sheet.set_apart:
        return Message(
            "A tab sets the last {count} columns apart, so they may all be targets.",
            count=sheet.set_apart,
        )
    if len(used) > 2 and _CALENDAR.fullmatch(sheet.header(last)):
        return Message("The last column holds years or dates.")
    rival = _named_rival(sheet, others, last)
    if rival is None and len(sheet) >= _ENOUGH:
        if len(used) > 2 and sheet.counts_up(last):
            return Message("The last column seems to number the rows.")
        if count := _one_hot_count(sheet, used):
            return Message(
                "Each row has a 1 in just one of the last {count} columns, so they may all be "
                "targets.",
                count=count,
            )
        rival = others[0] if _first_holds_classes(sheet, others, last) else None
    if rival is None:
        return None
    return Message(
        "Column {name} may be the target, rather than the last column.", name=sheet.title(rival)
    )


def _one_hot_count(sheet: Sheet, used: list[int]) -> int:
    """How many of the last columns code one class between them, if the rest are no truth table."""
    ones = np.zeros(len(sheet))
    for count, column in enumerate(used[:0:-1], 1):
        if not is_binary(sheet.numbers[:, column]):
            break
        ones += sheet.numbers[:, column] == 1
        if ones.max() > 1:
            break
        if count > 1 and ones.min() == 1:
            return count
    return 0


def _holds_classes(sheet: Sheet, column: int) -> bool:
    return holds_names(sheet, column) or holds_class_codes(sheet, column)


def _named_rival(sheet: Sheet, others: list[int], last: int) -> int | None:
    """A column with the name of an answer. A y beside an x is a coordinate."""
    coordinates = "x" in map(str.lower, sheet.headers)
    for column in others:
        name = sheet.header(column)
        if _OUTCOME.fullmatch(name) and not (coordinates and name.lower() == "y"):
            return column if _holds_classes(sheet, column) or not holds_names(sheet, last) else None
    return None


def _first_holds_classes(sheet: Sheet, others: list[int], last: int) -> bool:
    """Whether the first column looks more like classes than the last does."""
    first, *between = others
    fewest = 1 if is_two_valued(sheet, first) else 2  # or it may be one side of a grid of points
    if len(between) < fewest or not _holds_classes(sheet, first):
        return False
    if any(sheet.headers):
        telling = len(between) > 2 or set(np.unique(sheet.numbers[:, first])) == {-1, 1}
        return telling and not any(_holds_classes(sheet, c) for c in [last, *between])
    if holds_names(sheet, last):
        return False
    if holds_names(sheet, first) and not any(holds_names(sheet, c) for c in between):
        return True
    if not holds_class_codes(sheet, last):
        return True
    counts = np.unique(sheet.numbers[:, last], return_counts=True)[1]
    return counts.max() > 0.9 * len(sheet) and not is_binary(sheet.numbers[:, last])


def settled_series_roles(
    sheet: Sheet, roles: Sequence[str] | None = None, values: Column | None = None
) -> list[Role]:
    """`values` overrules `roles`."""
    chosen = series_roles(sheet) if roles is None else checked_roles(sheet, roles)
    if values is not None:
        chosen = [Role.IGNORE if role == Role.TARGET else role for role in chosen]
        chosen[column_index(sheet, values)] = Role.TARGET
    elif roles is None:
        rivals = value_columns(sheet, chosen)
        if len(rivals) > 1 and not _VALUES.fullmatch(sheet.header(rivals[-1])):
            question = Message("Several columns could be the series. Choose the column to predict.")
            names = ", ".join(repr(sheet.header(each) or each) for each in rivals[:12])
            raise Ambiguous("values", question, f"values=, such as one of {names}")
    return chosen
