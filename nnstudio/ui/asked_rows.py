"""The rows that the user has put to the network."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from nnstudio.core.arrays import Floats
from nnstudio.core.asking import AskedAnswers
from nnstudio.core.dataset import Dataset
from nnstudio.files.columns import InputColumn, RowsToAnswer, input_columns
from nnstudio.ui.studio import Studio


class AskedRows(QObject):
    """They are no part of the project, so asking neither edits it nor disturbs its run."""

    edited = Signal()
    answered = Signal()
    sent = Signal()

    def __init__(self, studio: Studio, workspace: str) -> None:
        super().__init__(studio)
        self.setObjectName(workspace)
        self.data: Dataset | None = None
        self.sources: tuple[Any, ...] = ()  # what that data was made from
        self.columns: list[InputColumn] = []
        self.rows, self.chosen = np.empty((0, 0)), 0
        self.names: list[str] = []  # of the first rows, as their files gave them; "" for none
        self.names_header = ""
        self.waiting: RowsToAnswer | None = None  # for Ask to read, once it is on screen
        self.answers: Any = None  # while they are on screen
        self._example, self.given = self.rows, False

    def follow(self, data: Dataset, example: Floats) -> None:
        """The user's rows take the example's place for as long as the data has the same inputs."""
        if data is not self.data:
            same = self.data is not None and self.data.input_labels == data.input_labels
            self.data, self.columns, self._example = data, input_columns(data), example
            if not (same and self.given):
                self.clear()

    def clear(self) -> None:
        self.rows, self.chosen, self.given = self._example, len(self._example) - 1, False
        self.names, self.names_header = [], ""

    def send(self, rows: RowsToAnswer) -> None:
        self.waiting = rows
        self.sent.emit()

    def name(self, row: int) -> str | int:
        return (self.names[row] if row < len(self.names) else "") or row + 1

    def add(
        self, rows: Floats, afresh: bool = False, header: str = "", names: Sequence[str] = ()
    ) -> None:
        """They take the place of the example, and follow any of the user's own unless `afresh`."""
        kept = self.rows if self.given and not afresh else self.rows[:0]
        if names:
            earlier = self.names + [""] * (len(kept) - len(self.names))
            self.names, self.names_header = [*earlier[: len(kept)], *names], header
        self.rows, self.given = np.vstack([kept, rows]), True
        self.chosen = len(self.rows) - 1 if afresh else len(kept)

    def repeat(self) -> None:
        self.given = True
        self.add(self.rows[self.chosen])

    def set_cell(self, column: InputColumn, value: Any) -> None:
        self.rows, self.given = self.rows.copy(), True
        self.rows[self.chosen, column.inputs] = column.coded(value)

    def set_row(self, inputs: Floats) -> None:
        self.rows, self.given = self.rows.copy(), True
        self.rows[self.chosen] = inputs

    def show_answers(self, answers: AskedAnswers | None) -> None:
        if answers is not self.answers:
            self.answers = answers
            self.answered.emit()


def asked_rows(studio: Studio) -> AskedRows:
    """Each workspace's belong to the studio, and so outlast a change of theme."""
    workspace = studio.project.workspace
    return studio.findChild(AskedRows, workspace) or AskedRows(studio, workspace)
