"""Finding a data set's inputs among the columns of a table of new rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, columns_of
from nnstudio.core.messages import InputError, Message
from nnstudio.files.cells import spelling
from nnstudio.files.datasets import CATEGORY_MARK, block_with_gaps, data_sheet
from nnstudio.files.gaps import UNKNOWN_NAME
from nnstudio.files.roles import Role, dataset_roles, is_remark
from nnstudio.files.sheet import Reading, Sheet
from nnstudio.files.source import Source


class InputColumn(NamedTuple):
    """A column of the file that the data came from. Text gives an input for each category."""

    name: str
    first: int  # its first input
    categories: list[str]

    @property
    def inputs(self) -> slice:
        return slice(self.first, self.first + max(1, len(self.categories)))

    def coded(self, value: float | str) -> list[float]:
        return [float(name == value) for name in self.categories] or [float(value)]

    def value(self, row: Floats) -> float | str:
        cells = row[self.inputs]
        return self.categories[cells.argmax()] if self.categories else float(cells[0])


def read_rows(data: Dataset, source: Source, reading: Reading) -> Floats:
    """New rows, coded as the inputs of the data are."""
    return columns_of(inputs_for(data, data_sheet(source, reading)), Message("Inputs"))


@dataclass(frozen=True)
class RowsToAnswer:
    source: Source
    reading: Reading = field(default_factory=Reading)

    def names(self, data: Dataset) -> tuple[str, list[str]]:
        """The header and the cells of the column that names the rows, if one does."""
        sheet = data_sheet(self.source, self.reading)
        inputs = {spelling(column.name) for column in input_columns(data)}
        for column, role in enumerate(dataset_roles(sheet, []) if sheet.headers else ()):
            unused = role == Role.IGNORE and spelling(sheet.header(column)) not in inputs
            if unused and not is_remark(sheet, column):
                return sheet.header(column), sheet.texts(column)
        return "", []


def inputs_for(data: Dataset, sheet: Sheet) -> Floats:
    """By name where both have names, and otherwise by position. Text is coded as it was."""
    wanted = [(column.name, column.categories) for column in input_columns(data)]
    names = [name for name, _ in wanted]
    labelled = {spelling(name) for name in names} <= set(map(spelling, sheet.headers))
    if any(sheet.headers) and (data.input_names or labelled):
        columns = named_columns(sheet, names)
    elif sheet.width == len(wanted):
        columns = list(range(sheet.width))
    else:
        raise InputError(
            "The network takes {needed} columns, but the rows have {count}. Give just its "
            "inputs, in this order: {names:.200}.",
            needed=len(wanted),
            count=sheet.width,
            names=", ".join(names),
        )
    blocks, fills, index = [], data.fills, 0
    for column, (_, categories) in zip(columns, wanted, strict=True):
        if categories:
            blocks.append(coded_names(sheet, column, categories))
        elif index in fills:  # the network has met gaps in this input, filled in the same way
            blocks.append(np.nan_to_num(block_with_gaps(sheet, [column]), nan=fills[index]))
        else:
            blocks.append(sheet.block([column]))
        index += blocks[-1].shape[1]
    return np.hstack(blocks)


def named_columns(sheet: Sheet, names: Sequence[str]) -> list[int]:
    """Columns that share a name are matched in their order."""
    places: dict[str, list[int]] = {}
    for column in range(sheet.width):
        header = sheet.header(column) or str(sheet.columns[column])
        places.setdefault(spelling(header), []).append(column)
    columns = []
    for name in names:
        if not places.get(spelling(name)):
            raise InputError("The rows have no column named “{name:.60}”.", name=name)
        columns.append(places[spelling(name)].pop(0))
    if doubled := [name for name in names if places[spelling(name)]]:
        raise InputError("The rows have more than one column named “{name:.60}”.", name=doubled[0])
    return columns


def input_columns(data: Dataset) -> list[InputColumn]:
    def text_column(index: int) -> str | None:
        name, mark, _ = data.input_labels[index].partition(CATEGORY_MARK)
        return name if mark and np.isin(data.inputs[:, index], (0, 1)).all() else None

    columns, labels = list[InputColumn](), data.input_labels
    for name, group in groupby(range(len(labels)), text_column):
        indices = list(group)
        if name is None:
            columns += [InputColumn(labels[index], index, []) for index in indices]
        else:
            categories = [labels[index].partition(CATEGORY_MARK)[2] for index in indices]
            columns.append(InputColumn(name, indices[0], categories))
    return columns


def coded_names(
    sheet: Sheet, column: int, categories: Sequence[str], texts: list[str] | None = None
) -> Floats:
    """One-hot, in the order of the categories. `texts` stand in for the column's own."""
    number = {spelling(name): index for index, name in enumerate(categories)}
    texts = [text or UNKNOWN_NAME for text in texts or sheet.texts(column)]
    for text in dict.fromkeys(texts):
        if text == UNKNOWN_NAME and spelling(text) not in number:
            raise InputError(
                "{place} has no value, and the training data had no gaps in that column. Fill it "
                "in, or delete the row.",
                place=sheet.place(texts.index(text), column),
            )
        if spelling(text) not in number:
            raise InputError(
                "{place} is “{text:.40}”, which is not in the training data. The known values are "
                "{known:.200}.",
                place=sheet.place(texts.index(text), column),
                text=text,
                known=", ".join(categories),
            )
    return np.eye(len(categories))[[number[spelling(text)] for text in texts]]
