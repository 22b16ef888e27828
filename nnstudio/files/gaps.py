"""Cells whose value is not known, and what is done about them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Integers
from nnstudio.core.messages import InputError, Joined, Message, Plural
from nnstudio.files.cells import is_gap, is_unknown
from nnstudio.files.roles import Role
from nnstudio.files.sheet import Ambiguous, Sheet

DROP, FILL, KEEP = "drop", "fill", "keep"
UNKNOWN_NAME = "?"  # what an empty cell among names is filled with


@dataclass(frozen=True, eq=False)
class Gaps:
    """Those of the columns that are in use."""

    sheet: Sheet
    roles: Sequence[str]
    columns: dict[int, np.ndarray]  # for each column that has any: whether each row is one

    @classmethod
    def of(cls, sheet: Sheet, roles: Sequence[str]) -> "Gaps":
        absent = np.zeros(sheet.width, bool)
        absent[list(sheet.words)] = True
        if not sheet.words and np.isnan(sheet.numbers.min()):  # an array, which has no words
            absent[:] = True
        used = [c for c, role in enumerate(roles) if absent[c] and role != Role.IGNORE]
        masks = {column: gaps_in(sheet, column) for column in used}
        return cls(sheet, roles, {column: mask for column, mask in masks.items() if mask.any()})

    def __bool__(self) -> bool:
        return bool(self.columns)

    def rows(self, *roles: Role) -> Integers:
        """The rows with a gap in any column, or in a column of these roles."""
        found = np.zeros(len(self.sheet), bool)
        for column, mask in self.columns.items():
            if not roles or self.roles[column] in roles:
                found |= mask
        return np.flatnonzero(found)

    @property
    def mostly_empty(self) -> list[int]:
        """The inputs that are more gaps than values."""
        inputs = [column for column in self.columns if self.roles[column] == Role.INPUT]
        return [column for column in inputs if self.columns[column].mean() > 0.5]

    @property
    def possible_names(self) -> list[str]:
        """The words that mark the gaps, if each may be a name, as NA is North America's."""
        words: set[str] = set()
        for column, mask in self.columns.items():
            if not self.sheet.is_text(column) or self.roles[column] == Role.INDEX:
                return []
            words.update(self.sheet.words[column][mask])
        return sorted(words) if all(map(str.isalpha, words)) else []

    def answered(self, missing: str | None) -> str | None:
        """What to do with them, or None if there are none. Without an answer, it asks."""
        if missing not in (None, DROP, FILL, KEEP):
            raise InputError('For gaps, missing is "drop", "fill" or "keep".')
        if not self:
            return None
        if missing is None or (missing == KEEP and not self.possible_names):
            raise self._question()
        return missing

    def without(self, rows: Integers) -> Sheet:
        if len(rows) == len(self.sheet):
            raise InputError("Every row has a gap, so none would be left.")
        kept = np.delete(np.arange(len(self.sheet)), rows)
        return self.sheet.with_rows(kept) if len(rows) else self.sheet

    def _question(self) -> Ambiguous:
        sheet, rows = self.sheet, self.rows()
        row = int(rows[0])
        column = next(column for column, mask in self.columns.items() if mask[row])
        place, text = sheet.place(row, column), sheet.text(row, column)
        if text:
            first = Message("{place} holds “{text:.40}”.", place=place, text=text)
        elif self.roles[column] == Role.CLASS:
            first = Message("{place} has no class name.", place=place)
        else:
            first = Message("{place} is empty.", place=place)
        count = Plural(
            "{n} row of {total} has a gap. Choose whether to drop that row or to fill the gap.",
            "{n} rows of {total} have gaps. Choose whether to drop those rows or to fill the gaps.",
            len(rows),
            total=len(sheet),
        )
        advice = [
            Message("Column {name} is mostly gaps, and can be left out.", name=sheet.title(each))
            for each in self.mostly_empty[:3]
        ]
        example = 'missing="drop" or missing="fill"'
        if names := self.possible_names:
            advice.append(Message("If “{text}” is a name, it can be kept.", text=names[0]))
            example = 'missing="drop", missing="fill" or missing="keep"'
        if self.mostly_empty:
            example += ', or give a column the role "ignore" in roles'
        return Ambiguous("missing", Joined(first, count, *advice), example, (row, column))


def gaps_in(sheet: Sheet, column: int) -> np.ndarray:
    """Whether each cell is a gap. A dash is one among numbers, but may be a name among names."""
    absent = np.isnan(sheet.numbers[:, column])
    if column not in sheet.words:
        return absent
    words = sheet.words[column][absent].tolist()
    marks = set(filter(is_unknown if sheet.is_text(column) else is_gap, set(words)))
    marks.difference_update(sheet.categories.get(column, ()))
    absent[absent.copy()] = [word in marks for word in words] if marks else False
    return absent
