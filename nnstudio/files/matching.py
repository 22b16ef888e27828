"""Reading a second table of examples in the terms of the first."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError
from nnstudio.files.cells import spelling
from nnstudio.files.columns import InputColumn, coded_names, input_columns, named_columns
from nnstudio.files.datasets import block_with_gaps
from nnstudio.files.gaps import UNKNOWN_NAME, Gaps, gaps_in
from nnstudio.files.roles import TARGET_MARK, Role, dataset_roles
from nnstudio.files.sheet import Sheet
from nnstudio.files.targets import TARGET_ROLES

_SAMPLED_ROWS = 200


@dataclass(frozen=True, eq=False)
class Match:
    """Where a sheet has each input column and each target column of the data."""

    data: Dataset
    sheet: Sheet
    inputs: list[int]
    targets: list[int]

    @property
    def roles(self) -> tuple[Role, ...]:
        used = dict.fromkeys(self.inputs, Role.INPUT) | dict.fromkeys(self.targets, Role.TARGET)
        return tuple(used.get(column, Role.IGNORE) for column in range(self.sheet.width))

    def rows(self) -> Floats:
        """As `Dataset.rows` gives them, with NaN in the gaps. A row with no target is dropped."""
        data, gaps = self.data, Gaps.of(self.sheet, self.roles)
        named = {spelling(name) for name in data.classes}  # as NA may be North America
        unknown = [
            row
            for row in gaps.rows(Role.TARGET)
            if spelling(self.sheet.text(row, self.targets[0])) not in named
        ]
        sheet = gaps.without(np.array(unknown, int))
        pairs = zip(self.inputs, input_columns(data), strict=True)
        inputs = [_cells(sheet, column, wanted, data.inputs) for column, wanted in pairs]
        return np.hstack([*inputs, self._targets(sheet)])

    def _targets(self, sheet: Sheet) -> Floats:
        data = self.data
        if data.classes and len(self.targets) == 1:
            on = coded_names(sheet, self.targets[0], data.classes)[:, -data.targets.shape[1] :]
            return np.where(on, 1.0, data.off)
        if data.binary and len(self.targets) == 1 == data.targets.shape[1]:
            on = coded_names(sheet, self.targets[0], [f"{data.off:g}", "1"])[:, 1:]
            return np.where(on, 1.0, data.off)
        pairs = zip(self.targets, _target_columns(data), strict=True)
        return np.hstack([_cells(sheet, column, wanted, data.targets) for column, wanted in pairs])


def has_input_names(data: Dataset, sheet: Sheet) -> bool:
    names = {spelling(column.name) for column in input_columns(data)}
    return names <= set(map(spelling, sheet.headers))


def has_only_inputs(data: Dataset, sheet: Sheet) -> bool:
    """By name, beside any columns that only name the rows or remark on them."""
    if not has_input_names(data, sheet):
        return False
    names = {spelling(column.name) for column in input_columns(data)}
    return all(
        role == Role.IGNORE or spelling(sheet.header(column)) in names
        for column, role in enumerate(dataset_roles(sheet, []))
    )


def match(data: Dataset, sheet: Sheet, target: int | None = None) -> Match:
    """By name where both tables have names, and otherwise by position."""
    names = [column.name for column in input_columns(data)]
    # A table with no header and a text column has the columns' numbers for names.
    named = data.input_names and not all(map(str.isdigit, names))
    if any(sheet.headers) and (named or has_input_names(data, sheet)):
        inputs = named_columns(sheet, names)
        others = [column for column in range(sheet.width) if column not in inputs]
        if target in inputs:
            raise InputError("Column {name} is an input of your data.", name=sheet.title(target))
        targets = _named_targets(data, sheet, others) if target is None else [target]
    else:
        targets = _placed_targets(data, sheet, len(names)) if target is None else [target]
        inputs = [column for column in range(sheet.width) if column not in targets]
        if len(inputs) > len(names):
            roles = dataset_roles(sheet)
            inputs = [column for column in inputs if roles[column] != Role.IGNORE]
    counts = {len(_target_columns(data)), *[1] * bool(data.classes)}
    if len(inputs) != len(names) or len(targets) not in counts:
        raise InputError(
            "The columns do not match those of your data. Give the targets, and these inputs "
            "in this order: {names:.200}.",
            names=", ".join(names),
        )
    return Match(data, sheet, inputs, targets)


def _target_columns(data: Dataset) -> list[InputColumn]:
    return input_columns(Dataset(data.targets, data.targets, data.target_labels))


def _named_targets(data: Dataset, sheet: Sheet, others: list[int]) -> list[int]:
    names = [column.name for column in _target_columns(data)]
    headers = set(map(spelling, sheet.headers))
    for wanted in (names, [TARGET_MARK + name for name in names]):
        if set(map(spelling, wanted)) <= headers:
            return named_columns(sheet, wanted)
    if not data.classes:
        return named_columns(sheet, names) if data.target_names else others[-len(names) :]
    if not others:
        raise InputError("A test part needs the right answers, but no column holds the classes.")
    return [_class_column(data, sheet, others)]


def _placed_targets(data: Dataset, sheet: Sheet, inputs: int) -> list[int]:
    columns, count = list(range(sheet.width)), len(_target_columns(data))
    if data.classes and sheet.width != inputs + count:
        return [_class_column(data, sheet, columns)]
    usual = [column for column, role in enumerate(dataset_roles(sheet)) if role in TARGET_ROLES]
    return usual if len(usual) == count else columns[-count:]


def _class_column(data: Dataset, sheet: Sheet, columns: list[int]) -> int:
    """The data does not keep that column's name, so it is found by what it holds."""
    known = set(map(spelling, data.classes))

    def likeness(column: int) -> tuple[float, int, int]:
        texts = [spelling(sheet.text(row, column)) for row in range(len(sheet))[:_SAMPLED_ROWS]]
        return sum(text in known for text in texts), len(known.intersection(texts)), column

    return max(columns, key=likeness)


def _cells(sheet: Sheet, column: int, wanted: InputColumn, known: Floats) -> Floats:
    if not wanted.categories:
        return block_with_gaps(sheet, [column])
    commonest = wanted.categories[known[:, wanted.inputs].sum(axis=0).argmax()]
    filling = UNKNOWN_NAME if UNKNOWN_NAME in wanted.categories else commonest
    names = set(map(spelling, wanted.categories))
    cells = zip(sheet.texts(column), gaps_in(sheet, column), strict=True)
    texts = [filling if gap and spelling(text) not in names else text for text, gap in cells]
    return coded_names(sheet, column, wanted.categories, texts)
