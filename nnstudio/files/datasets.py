"""Data sets and series."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.limits import MAX_CLASSES
from nnstudio.core.messages import InputError, Message
from nnstudio.files.cells import is_unknown
from nnstudio.files.dates import readings
from nnstudio.files.disk import PathLike
from nnstudio.files.roles import (
    TARGET_MARK,
    Role,
    dataset_roles,
    holds_quantities,
    is_dated,
    one_hot_ending,
    series_roles,
)
from nnstudio.files.sheet import Ambiguous, Reading, Sheet, check_count
from nnstudio.files.source import Source, open_source

CATEGORY_MARK = " = "  # in the name of an input that stands for one value of a text column


def read_dataset(path: PathLike, roles: Sequence[str] | None = None, **reading: Any) -> Dataset:
    """The last column is the target unless the file says otherwise; class names become one-hot.

    `roles` gives each column one of "input", "target", "class" and "ignore".
    """
    source = open_source(path)
    return dataset_from(data_sheet(source, Reading(**reading)), roles, source.name)


def read_series(path: PathLike, roles: Sequence[str] | None = None, **reading: Any) -> Series:
    """`roles` gives each column one of "index", "target" (the values), "input" and "ignore"."""
    source = open_source(path)
    return series_from(source.sheet(Reading(**reading)).upright(), roles, source.name)


def data_sheet(source: Source, reading: Reading) -> Sheet:
    sheet = source.sheet(reading)
    if not source.may_have_numbered_header(reading):
        return sheet
    below = sheet.numbers[1:]
    whole = sheet.width == 3 and (below == below.round()).all()
    if whole and np.abs(below).max() > 1:
        raise Ambiguous(
            "header",
            Message(
                "The first row, 0, 1, 2, may be data or the names of the columns. "
                "Choose whether the table has a header."
            ),
        )
    return sheet.with_first_row_as_header()


def exported_headers(data: Dataset) -> list[str]:
    """The columns' names, written so that importing finds the same targets."""
    named = data.target_names or (data.classes if data.targets.shape[1] > 1 else ())
    marked = [TARGET_MARK + name for name in named] if len(named) > 1 else data.target_labels
    return [*data.input_labels, *marked]


def _having(sheet: Sheet, roles: Sequence[str], *wanted: Role) -> list[int]:
    if len(roles) != sheet.width or not all(role in tuple(Role) for role in roles):
        raise InputError(
            "Give each of the {count} columns one of these roles: {roles}.",
            count=sheet.width,
            roles=", ".join(Role),
        )
    return [column for column, role in enumerate(roles) if role in wanted]


def dataset_from(sheet: Sheet, roles: Sequence[str] | None = None, name: str = "") -> Dataset:
    roles = dataset_roles(sheet) if roles is None else roles
    inputs = _having(sheet, roles, Role.INPUT)
    targets = _having(sheet, roles, Role.TARGET, Role.CLASS)
    if not inputs or not targets:
        raise InputError("A data set needs at least one column of inputs and one of targets.")
    classes = _having(sheet, roles, Role.CLASS)
    kinds = [c for c in inputs if sheet.is_text(c) and not holds_quantities(sheet, c)]
    input_numbers, input_names = _encoded(sheet, inputs, kinds)
    if classes == targets and len(classes) == 1:
        one_hot, names = _one_hot(sheet, classes[0])
        if len(names) < 2:
            raise InputError("Every row has the class “{name:.40}”.", name=names[0])
        return Dataset(input_numbers, one_hot, input_names, classes=names, name=name)
    target_numbers, target_names = _encoded(sheet, targets, classes)
    target_names = tuple(name.removeprefix(TARGET_MARK) for name in target_names)
    if not classes and one_hot_ending(sheet, [*inputs[:1], *targets]) == targets:
        return Dataset(input_numbers, target_numbers, input_names, classes=target_names, name=name)
    return Dataset(input_numbers, target_numbers, input_names, target_names, name=name)


def _encoded(sheet: Sheet, columns: list[int], kinds: list[int]) -> tuple[Floats, tuple[str, ...]]:
    """The columns as numbers, with those in `kinds` spread out into one column for each name."""
    plain = sheet.block([column for column in columns if column not in kinds])
    if not kinds:
        headers = tuple(sheet.header(column) for column in columns)
        return plain, headers if any(headers) else ()
    blocks, names, numeric = [], [], iter(plain.T)
    for column in columns:
        header = sheet.header(column) or str(sheet.columns[column])
        if column in kinds:
            block, values = _one_hot(sheet, column)
            names += [header + CATEGORY_MARK + value for value in values]
        else:
            block = next(numeric)[:, None]
            names.append(header)
        blocks.append(block)
        check_count(len(sheet) * len(names))
    return np.hstack(blocks), tuple(names)


def spelling(text: str) -> str:
    """Setosa is setosa, but the letter A is not the letter a."""
    plain = unicodedata.normalize("NFKC", text)
    return " ".join(plain.casefold().split()).rstrip(".") if len(plain) > 3 else plain


def _one_hot(sheet: Sheet, column: int) -> tuple[Floats, tuple[str, ...]]:
    """Names come in order of first appearance, and numbers in rising order."""
    texts = sheet.texts(column)
    distinct = list(dict.fromkeys(texts))
    if unknown := [text for text in distinct if is_unknown(text)]:
        place = sheet.place(texts.index(unknown[0]), column)
        raise InputError("{place} has no class name. Fill it in, or delete the row.", place=place)
    if column not in sheet.words:
        distinct.sort(key=float)
    spellings: dict[str, list[str]] = {}
    for text in distinct:
        spellings.setdefault(spelling(text), []).append(text)
    if len(spellings) > MAX_CLASSES:
        raise InputError(
            "Column {column} has {count} different names, and the limit is {limit} classes.",
            column=int(sheet.columns[column]),
            count=len(spellings),
            limit=MAX_CLASSES,
        )
    check_count(len(sheet) * len(spellings))
    groups = list(spellings.values())
    number = {text: index for index, group in enumerate(groups) for text in group}
    names = tuple(max(group[:9], key=texts.count) if group[1:] else group[0] for group in groups)
    return np.eye(len(groups))[[number[text] for text in texts]], names


def series_from(sheet: Sheet, roles: Sequence[str] | None = None, name: str = "") -> Series:
    roles = series_roles(sheet) if roles is None else roles
    values, index, drive = (
        _having(sheet, roles, role) for role in (Role.TARGET, Role.INDEX, Role.INPUT)
    )
    if len(values) != 1 or len(index) > 1 or len(drive) > 1:
        raise InputError(
            "A series has one column of values, and at most one of times and of inputs."
        )
    if sheet.width == 1 and sheet.gaps:
        raise InputError(
            "Row {row} is empty, so a value may be missing. Fill it in, or delete the row.",
            row=sheet.gaps[0],
        )
    ways = _times(sheet, index[0]) if index else []
    times = ways[0] if len(ways) == 1 else None
    order = slice(None, None, -1 if ways and ways[0][0] > ways[0][-1] else 1)
    return Series(
        sheet.block(values)[order, 0],
        None if times is None else times[order],
        sheet.block(drive)[order, 0] if drive else None,
        value_name=sheet.header(values[0]),
        index_name="" if times is None else sheet.header(index[0]),
        drive_name=sheet.header(drive[0]) if drive else "",
        name=name,
    )


def _times(sheet: Sheet, column: int) -> list[Floats]:
    """Each way to read the times that puts them in order. All ways run in one direction."""
    if not sheet.is_text(column):
        ways = [sheet.block([column])[:, 0]]
    else:
        ways = readings(sheet.texts(column))
        if not is_dated(sheet, column) or np.isnan(ways).all():
            return []
        if not (dates := [way for way in ways if not np.isnan(way).any()]):
            place = sheet.place(int(np.isnan(ways).argmax(axis=1).max()), column)
            raise InputError("{place} is not a date.", place=place)
        ways = dates
    faults = [np.diff(way) * (-1 if way[0] > way[-1] else 1) <= 0 for way in ways]
    ordered = [way for way, wrong in zip(ways, faults, strict=True) if not wrong.any()]
    if not ordered:
        place = sheet.place(max(int(wrong.argmax()) for wrong in faults) + 1, column)
        raise InputError("{place} repeats a time, or is out of order.", place=place)
    if len({way[0] > way[-1] for way in ordered}) > 1:
        raise InputError(
            "The order of the dates depends on whether the day or the month comes first. "
            "Write them as 2020-12-31."
        )
    return ordered
