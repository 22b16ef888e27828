"""What Ask shows of any family's answers to rows that the user gives."""

from abc import ABC, abstractmethod

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Joined, Message
from nnstudio.core.symbols import short
from nnstudio.core.table import Table


class AskedAnswers(ABC):
    """All is in the user's units. A method that takes no row tells of the chosen one."""

    data: Dataset  # which names the inputs and the classes
    rows: Floats
    chosen: int

    @property
    @abstractmethod
    def untrained(self) -> bool: ...

    @abstractmethod
    def input_ranges(self) -> tuple[Floats, Floats]:
        """Of the training part."""

    @abstractmethod
    def headline(self) -> Message: ...

    @abstractmethod
    def meaning(self) -> Message:
        """Of the bars or the picture."""

    @abstractmethod
    def bars(self) -> list[tuple[str, float, str]]:
        """For each: its name, its share of a full bar, and its number."""

    def picture(self) -> Floats | None:
        """Pixels that take the bars' place, where the rows are pictures."""
        return None

    @abstractmethod
    def class_of(self, row: int) -> int | None: ...

    @abstractmethod
    def listed_headers(self) -> list[str]: ...

    @abstractmethod
    def listed_answer(self, row: int) -> list[str]: ...

    @abstractmethod
    def table(self) -> Table:
        """Every row's answer, for export."""

    def caution(self) -> Message:
        if self.untrained:
            return Message("Training has not begun, so this comes from the first weights.")
        (low, high), row = self.input_ranges(), self.rows[self.chosen]
        outside = np.flatnonzero((row < low) | (row > high))
        if not len(outside):
            return Joined()
        return Message(
            "“{name:.40}” is outside the training data, where it runs from {low} to {high}.",
            name=self.data.input_labels[outside[0]],
            low=short(float(low[outside[0]])),
            high=short(float(high[outside[0]])),
        )
