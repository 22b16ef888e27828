"""Data sets and series."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.dataset import Dataset, Series, with_gaps_filled
from nnstudio.core.limits import MAX_CLASSES
from nnstudio.core.messages import InputError, Message
from nnstudio.files.cells import spelling
from nnstudio.files.dates import readings
from nnstudio.files.disk import PathLike
from nnstudio.files.gaps import DROP, FILL, UNKNOWN_NAME, Gaps, gaps_in
from nnstudio.files.roles import (
    TARGET_MARK,
    Role,
    calendar_times,
    holds_names,
    is_dated,
    one_hot_ending,
)
from nnstudio.files.sheet import Ambiguous, Reading, Sheet, check_count
from nnstudio.files.source import Source, open_source
from nnstudio.files.targets import (
    TARGET_ROLES,
    Column,
    settled_dataset_roles,
    settled_series_roles,
)

CATEGORY_MARK = " = "  # in the name of an input that stands for one value of a text column


def read_dataset(
    path: PathLike,
    roles: Sequence[str] | None = None,
    *,
    target: Column | Sequence[Column] | None = None,
    classes: bool | None = None,
    missing: str | None = None,
    encoding: str | None = None,
    **reading: Any,
) -> Dataset:
    """The last column is the target unless the file says otherwise; classes become one-hot.

    `roles` gives each column one of "input", "target", "class" and "ignore". `target` is a
    column's name or its index from 0, or a list of them, which may be empty. `classes` says whether
    it holds classes or numbers.
    `missing` is "drop" or "fill" for rows with gaps, or "keep" if NA is a name.
    """
    source = open_source(path, encoding)
    sheet = examples_sheet(source, Reading(**reading))
    chosen = settled_dataset_roles(sheet, roles, target, classes)
    none_wanted = isinstance(target, list | tuple) and not target
    return dataset_from(sheet, chosen, source.name, missing, needs_targets=not none_wanted)


def read_series(
    path: PathLike,
    roles: Sequence[str] | None = None,
    *,
    values: Column | None = None,
    missing: str | None = None,
    encoding: str | None = None,
    **reading: Any,
) -> Series:
    """`roles` gives each column one of "index", "target" (the values), "input" and "ignore".

    `values` is a column's name or its index from 0. `missing` is "drop" or "fill".
    """
    source = open_source(path, encoding)
    sheet = series_sheet(source, Reading(**reading))
    return series_from(sheet, settled_series_roles(sheet, roles, values), source.name, missing)


def examples_sheet(source: Source, reading: Reading) -> Sheet:
    """The table of inputs and targets, which may be two variables side by side."""
    if reading.part is None and len(source.pairs) == 1:
        reading = replace(reading, part=source.pairs[0])
    _check_pair_of_names(source, reading)
    return data_sheet(source, reading)


def series_sheet(source: Source, reading: Reading) -> Sheet:
    _check_pair_of_names(source, reading)
    return _with_empty_rows(source.sheet(reading).upright())


def _check_pair_of_names(source: Source, reading: Reading) -> None:
    """Over two columns of fractions, 0,1 may be pandas' names, or a point such as cos 0 = 1."""
    sheet = source.sheet(reading)
    numbered = sheet.width == 2 and source.may_have_numbered_header(reading, least=2)
    if numbered and (sheet.numbers[1:] != sheet.numbers[1:].round()).any(axis=0).all():
        raise _header_doubt(sheet)


def _header_doubt(sheet: Sheet) -> Ambiguous:
    return Ambiguous(
        "header",
        Message(
            "The first row, {row}, may be data or the names of the columns. "
            "Choose whether the table has a header.",
            row=", ".join(map(str, range(sheet.width))),
        ),
    )


def data_sheet(source: Source, reading: Reading) -> Sheet:
    sheet = source.sheet(reading)
    if not source.may_have_numbered_header(reading):
        return sheet
    below = sheet.numbers[1:]
    whole = sheet.width == 3 and (below == below.round()).all()
    if whole and np.abs(below).max() > 1:
        raise _header_doubt(sheet)
    return sheet.with_first_row_as_header()


def exported_headers(data: Dataset) -> list[str]:
    """The columns' names, written so that importing finds the same targets."""
    named = data.target_names or (data.classes if data.targets.shape[1] > 1 else ())
    marked = [TARGET_MARK + name for name in named] if len(named) > 1 else data.target_labels
    return [*data.input_labels, *marked]


def _having(roles: Sequence[Role], *wanted: Role) -> list[int]:
    return [column for column, role in enumerate(roles) if role in wanted]


def dataset_from(
    sheet: Sheet,
    roles: Sequence[str] | None = None,
    name: str = "",
    missing: str | None = None,
    needs_targets: bool = True,
) -> Dataset:
    """Filling never makes up a target: a row that lacks one is dropped."""
    roles = settled_dataset_roles(sheet, roles)
    inputs, targets = _having(roles, Role.INPUT), _having(roles, *TARGET_ROLES)
    if not inputs and not needs_targets:
        raise InputError("A data set needs at least one column of inputs.")
    if not inputs or (needs_targets and not targets):
        raise InputError("A data set needs at least one column of inputs and one of targets.")
    classes = _having(roles, Role.CLASS)
    kinds = [column for column in inputs if holds_names(sheet, column)]
    gaps = Gaps.of(sheet, roles)
    if (missing := gaps.answered(missing)) in (DROP, FILL):
        sheet = gaps.without(gaps.rows() if missing == DROP else gaps.rows(*TARGET_ROLES))
    numbers, input_names = _encoded(sheet, inputs, kinds, missing == FILL)
    filled, places = with_gaps_filled(numbers) if missing == FILL else (numbers, None)
    unused = tuple(str(sheet.title(column)) for column in _having(roles, Role.IGNORE))
    made = partial(
        Dataset,
        name=name,
        gaps=places,
        unused_columns=unused,
        picture_shape=_picture_shape(sheet, inputs),
    )
    if not targets:
        return made(filled, input_names=input_names)
    if classes == targets and len(classes) == 1:
        one_hot, names = _one_hot(sheet, classes[0])
        if len(names) < 2:
            raise InputError("Every row has the class “{name:.40}”.", name=names[0])
        return made(filled, one_hot, input_names, (), names)
    target_numbers, names = _encoded(sheet, targets, classes)
    names = tuple(name.removeprefix(TARGET_MARK) for name in names)
    if not classes and one_hot_ending(sheet, [*inputs[:1], *targets]) == targets:
        return made(filled, target_numbers, input_names, (), names)
    return made(filled, target_numbers, input_names, names)


def _picture_shape(sheet: Sheet, inputs: list[int]) -> tuple[int, int] | None:
    """If the inputs are just the pixels of an array of pictures."""
    pixels, width = sheet.width - (sheet.outputs or 0), sheet.grid_columns
    whole = width and sheet.outputs and inputs == list(range(pixels)) and not pixels % width
    return (pixels // width, width) if width and whole else None


def block_with_gaps(sheet: Sheet, columns: list[int]) -> Floats:
    """These columns with NaN for their gaps, if every other cell is a number."""
    gaps = np.zeros(sheet.numbers.shape, bool)
    for column in columns:
        gaps[:, column] = gaps_in(sheet, column)
    replace(sheet, numbers=np.where(gaps, 0.0, sheet.numbers)).block(columns)
    return sheet.numbers.take(columns, axis=1)


def _fillable(sheet: Sheet, columns: list[int]) -> Floats:
    block = block_with_gaps(sheet, columns)
    if (empty := np.isnan(block).all(axis=0)).any():
        name = sheet.title(columns[empty.argmax()])
        raise InputError("Column {name} has no numbers to fill its gaps from.", name=name)
    return block


def _encoded(
    sheet: Sheet, columns: list[int], kinds: list[int], gaps: bool = False
) -> tuple[Floats, tuple[str, ...]]:
    """The columns as numbers, with those in `kinds` spread out into one column for each name."""
    numbered = [column for column in columns if column not in kinds]
    plain = _fillable(sheet, numbered) if gaps else sheet.block(numbered)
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


def _one_hot(sheet: Sheet, column: int) -> tuple[Floats, tuple[str, ...]]:
    """Names come as declared or in order of first appearance, and numbers in rising order."""
    if np.isnan(sheet.numbers[:, column]).any():
        labels, names = _named_labels(sheet, column)
    else:
        values, labels = np.unique(sheet.numbers[:, column], return_inverse=True)
        _check_classes(sheet, column, len(values))
        names = tuple(f"{value + 0.0:.15g}" for value in values)
    return frozen(np.eye(len(names)).take(labels, axis=0)), names


def _named_labels(sheet: Sheet, column: int) -> tuple[np.ndarray, tuple[str, ...]]:
    texts = sheet.texts(column)
    distinct = dict.fromkeys(texts)
    declared = [name for name in sheet.categories.get(column, ()) if name in distinct]
    spellings: dict[str, list[str]] = {}
    for text in dict.fromkeys([*declared, *distinct]):
        spellings.setdefault(spelling(text or UNKNOWN_NAME), []).append(text)
    _check_classes(sheet, column, len(spellings))
    groups = list(spellings.values())
    number = {text: index for index, group in enumerate(groups) for text in group}
    names = (max(group[:9], key=texts.count) if group[1:] else group[0] for group in groups)
    labels = np.fromiter(map(number.get, texts), np.intp, len(texts))
    return labels, tuple(name or UNKNOWN_NAME for name in names)


def _check_classes(sheet: Sheet, column: int, count: int) -> None:
    if count > MAX_CLASSES:
        raise InputError(
            "Column {column} has {count} different names, and the limit is {limit} classes.",
            column=int(sheet.columns[column]),
            count=count,
            limit=MAX_CLASSES,
        )
    check_count(len(sheet) * count)


def series_from(
    sheet: Sheet, roles: Sequence[str] | None = None, name: str = "", missing: str | None = None
) -> Series:
    """A gap is filled with the value before it, so that nothing is learnt from the future."""
    roles = settled_series_roles(sheet, roles)
    values, index, drive = (_having(roles, role) for role in (Role.TARGET, Role.INDEX, Role.INPUT))
    if len(values) != 1 or len(index) > 1 or len(drive) > 1:
        raise InputError(
            "A series has one column of values, and at most one of times and of inputs."
        )
    sheet = _with_empty_rows(sheet)
    gaps = Gaps.of(sheet, roles)
    if missing := gaps.answered(missing):
        sheet = gaps.without(gaps.rows() if missing == DROP else gaps.rows(Role.INDEX))
    ways = _times(sheet, index[0]) if index else []
    times = ways[0] if len(ways) == 1 else None
    order = slice(None, None, -1 if ways and ways[0][0] > ways[0][-1] else 1)

    def numbers(columns: list[int]) -> Floats:
        block = _fillable(sheet, columns) if missing == FILL else sheet.block(columns)
        return _carried_forward(block[order, 0])

    return Series(
        numbers(values),
        None if times is None else times[order],
        numbers(drive) if drive else None,
        value_name=sheet.header(values[0]),
        index_name="" if times is None else sheet.header(index[0]),
        drive_name=sheet.header(drive[0]) if drive else "",
        name=name,
    )


def _with_empty_rows(sheet: Sheet) -> Sheet:
    """In a table of one column, an empty row is a gap."""
    if sheet.width > 1 or not sheet.gaps:
        return sheet
    before = np.isin(sheet.rows[:-1] + 1, sheet.gaps)
    counts = np.append(np.where(before, np.diff(sheet.rows), 1), 1)
    offsets = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    spread = sheet.with_rows(np.repeat(np.arange(len(sheet)), counts))
    words = np.where(offsets, "", spread.words.get(0, "")).astype(object)
    numbers = np.where(offsets[:, None], np.nan, spread.numbers)
    return replace(spread, numbers=numbers, rows=spread.rows + offsets, words={0: words}, gaps=())


def _carried_forward(values: Floats) -> Floats:
    """Gaps at the very start take the first value that is known."""
    known = ~np.isnan(values)
    return values[np.maximum.accumulate(np.where(known, np.arange(len(values)), known.argmax()))]


def _times(sheet: Sheet, column: int) -> list[Floats]:
    """Each way to read the times that puts them in order. All ways run in one direction."""
    if (months := calendar_times(sheet, column)) is not None:
        ways = [months]
    elif not sheet.is_text(column):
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
