"""A table as it was understood, before it becomes a matrix, patterns, a data set or a series."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from nnstudio.core.arrays import Floats, Integers, frozen
from nnstudio.core.limits import MAX_CELLS, MAX_COLUMNS, MAX_MAGNITUDE, MAX_ROWS
from nnstudio.core.messages import InputError, Label, Message, quoted
from nnstudio.files.cells import is_missing

_ANSWERS = {
    "part": "part=, with its name",
    "decimal": 'decimal="," or decimal="."',
    "header": "header=True or header=False",
    "grid": "grid=(rows, columns)",
}


@dataclass(frozen=True)
class Reading:
    """The user's answers about a file. None leaves the matter to the reader."""

    part: str | None = None  # a workbook's sheet, or a variable
    separator: str | None = None  # a space stands for any run of blanks
    decimal: str | None = None
    header: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError("The decimal mark is either a point or a comma.")
        if self.separator not in (None, "\t", ";", "|", ",", " "):
            raise InputError("The separator is a tab, a semicolon, a bar, a comma or a space.")


class Ambiguous(InputError):
    """A question about a file. `setting` is the argument that answers it.

    Its `message` suits the window, and its text adds `how` to answer in Python.
    """

    def __init__(
        self, setting: str, message: Message, how: str = "", cell: tuple[int, int] | None = None
    ) -> None:
        super().__init__(message)
        self.setting, self.how, self.cell = setting, how or _ANSWERS[setting], cell

    def __str__(self) -> str:
        return f"{self.message} Give {self.how}."

    def __reduce__(self) -> tuple[object, ...]:
        return Ambiguous, (self.setting, self.message, self.how, self.cell)


class FaultyCell(InputError):
    """`row` and `column` are indices into the sheet."""

    def __init__(self, message: Message, row: int, column: int) -> None:
        super().__init__(message)
        self.row, self.column = row, column

    def __reduce__(self) -> tuple[object, ...]:
        return FaultyCell, (self.message, self.row, self.column)


@dataclass(frozen=True, eq=False)
class Sheet:
    numbers: Floats  # NaN where a cell holds no number
    rows: Integers  # where each row and column is in the file, counted from 1
    columns: Integers
    words: dict[int, np.ndarray] = field(default_factory=dict)  # by column: the text of each NaN
    headers: tuple[str, ...] = ()
    gaps: tuple[int, ...] = ()  # the file's empty rows among the data
    outputs: int | None = None  # how many of the last columns are targets, if the file says
    set_apart: int = 0  # how many of the last columns follow a tab, where spaces part the rest
    grid_columns: int | None = None  # if each row is known to be a picture
    notes: tuple[Message, ...] = ()  # on what was left out or changed
    comments: tuple[str, ...] = ()  # the file's own words above the table
    # By column, if the file declares them: its names, or none for a column of numbers.
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, array: np.ndarray) -> Self:
        """A list is one row, and a stack of pictures has one picture a row."""
        if not array.size:
            raise no_numbers()
        if array.ndim > 3:
            raise InputError("An array of {count} dimensions is not a table.", count=array.ndim)
        grid_columns = array.shape[2] if array.ndim == 3 else None
        table = array.reshape(len(array) if array.ndim > 1 else 1, -1)
        check_shape(*table.shape)
        with np.errstate(all="ignore"):
            numbers = np.asarray(table if array.ndim != 2 else array, np.float64, order="C")
        rows, columns = (np.arange(1, length + 1) for length in table.shape)
        return cls(numbers, rows, columns, grid_columns=grid_columns)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def width(self) -> int:
        return self.numbers.shape[1]

    def header(self, column: int) -> str:
        return self.headers[column] if self.headers else ""

    def title(self, column: int) -> Label:
        """A column in a sentence: its name in quotation marks, or else its number."""
        name = " ".join(self.header(column).split())
        return quoted(name[:40]) if name else str(self.columns[column])

    def text(self, row: int, column: int) -> str:
        value = self.numbers[row, column]
        if math.isnan(value) and column in self.words:
            return str(self.words[column][row])
        return f"{value:.15g}"

    def texts(self, column: int) -> list[str]:
        if column in self.words and np.isnan(self.numbers[:, column]).all():
            return self.words[column].tolist()
        return [self.text(row, column) for row in range(len(self))]

    def is_text(self, column: int) -> bool:
        """Whether the column holds names, rather than numbers of which some are faulty."""
        if column in self.words and column not in self._textual:
            self._textual[column] = self._has_more_names_than_numbers(column)
        return self._textual.get(column, False)

    @cached_property
    def _textual(self) -> dict[int, bool]:
        return {}

    def _has_more_names_than_numbers(self, column: int) -> bool:
        absent = np.isnan(self.numbers[:, column])
        words = self.words[column][absent].tolist()
        missing = {word for word in set(words) if is_missing(word)}
        named = len(words) - (sum(word in missing for word in words) if missing else 0)
        return named > len(self) - len(words)

    def counts_up(self, column: int) -> bool:
        return counts_up(self.numbers[:, column])

    def block(self, columns: Sequence[int]) -> Floats:
        """These columns, read-only, if every cell of them is a finite number."""
        whole = list(columns) == list(range(self.width))
        block = self.numbers if whole else self.numbers.take(columns, axis=1)
        if block.size and not -MAX_MAGNITUDE <= block.min() <= block.max() <= MAX_MAGNITUDE:
            row, place = divmod(int((np.abs(block) <= MAX_MAGNITUDE).argmin()), len(columns))
            raise FaultyCell(self._fault(row, columns[place]), row, columns[place])
        return frozen(block)

    def _fault(self, row: int, column: int) -> Message:
        place = self.place(row, column)
        text = " ".join(self.text(row, column).split())
        if not text:
            return Message("{place} is empty. Fill it in, or delete the row.", place=place)
        if math.isfinite(self.numbers[row, column]):
            return Message(
                "{place} holds {text}, which is beyond ±{limit:g}.",
                place=place,
                text=text,
                limit=MAX_MAGNITUDE,
            )
        return Message(
            "{place} holds “{text:.40}”, which is not a finite number.", place=place, text=text
        )

    def place(self, row: int, column: int) -> Message:
        at = {"row": int(self.rows[row]), "column": int(self.columns[column])}
        if name := " ".join(self.header(column).split()):
            return Message("Row {row}, column {column} ({name:.40})", name=name, **at)
        return Message("Row {row}, column {column}", **at)

    def with_rows(self, rows: slice | list[int] | Integers) -> Self:
        return replace(
            self,
            numbers=self.numbers[rows],
            rows=self.rows[rows],
            words={column: words[rows] for column, words in self.words.items()},
        )

    def with_first_row_as_header(self) -> Self:
        headers = tuple(self.text(0, column) for column in range(self.width))
        return replace(self.with_rows(slice(1, None)), headers=headers)

    def upright(self) -> "Sheet":
        """A single row of numbers as a column."""
        if len(self) > 1 or self.width == 1:
            return self
        labelled = self.is_text(0)
        column = Sheet.of(self.block(range(labelled, self.width)).T)
        return replace(column, headers=(self.text(0, 0),) if labelled else ())


def counts_up(values: Floats) -> bool:
    """Whether these are 0, 1, 2, … or 1, 2, 3, …"""
    return values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))


def is_binary(values: Floats) -> bool:
    """Whether these are all 0 or 1, or all −1 or +1."""
    on = values == 1
    return bool((on | (values == 0)).all() or (on | (values == -1)).all())


def no_numbers() -> InputError:
    return InputError("No table of numbers was found.")


def too_many_rows() -> InputError:
    return InputError("There are more rows than the limit of {limit}.", limit=MAX_ROWS)


def check_count(numbers: int, limit: int = MAX_CELLS) -> None:
    if numbers > limit:
        raise InputError("There are more numbers than the limit of {limit}.", limit=limit)


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise too_many_rows()
    limit = MAX_ROWS if rows == 1 else MAX_COLUMNS  # a single row may be a series
    if columns > limit:
        raise InputError("There are more columns than the limit of {limit}.", limit=limit)
    check_count(rows * columns)
