"""The winners of new rows, in the user's own units."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.asking import AskedAnswers
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Joined, Message
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.work import Work, finished
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.files.columns import read_rows
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source
from nnstudio.jit.nearest import Points

_NEAREST = 5  # neurons that get a bar
_HEADERS = {
    "class": Message("Class"),
    "winner": Message("Winner"),
    "row": Message("Row"),
    "column": Message("Column"),
    "distance": Message("Distance"),
}


@dataclass(frozen=True, eq=False)
class Winners(AskedAnswers):
    """Distances are in the units that the neurons see."""

    frame: CompetitiveFrame
    data: Dataset
    rows: Floats
    chosen: int
    winners: Integers
    classes: Integers | None  # of each neuron
    columns: dict[str, list]  # by their names in a file. Neurons, rows and columns count from 1
    nearest: dict[int, float]  # the chosen row's distance from a few neurons, its winner first

    @property
    def untrained(self) -> bool:
        return not self.frame.position and self.frame.setup.start is None

    def input_ranges(self) -> tuple[Floats, Floats]:
        return self.frame.problem.input_ranges

    def headline(self) -> Message:
        if (k := self.class_of(self.chosen)) is None:
            return self._wins()
        return Message("The answer is {answer}.", answer=self.data.class_labels[k])

    def meaning(self) -> Message:
        wins = [] if self.class_of(self.chosen) is None else [self._wins()]
        if self.data.picture_shape:
            return Joined(*wins, Message("These are the winner's weights."))
        return Joined(*wins, Message("These are the distances to the nearest neurons."))

    def _wins(self) -> Message:
        return Message("Neuron {number} wins.", number=self.columns["winner"][self.chosen])

    def bars(self) -> list[tuple[str, float, str]]:
        longest = max(self.nearest.values()) or 1
        return [(str(i + 1), gap / longest, short(gap)) for i, gap in self.nearest.items()]

    def picture(self) -> Floats:
        return self.frame.problem.scale.undone(self.frame.weights[[self.winners[self.chosen]]])[0]

    def class_of(self, row: int) -> int | None:
        return self.class_of_neuron(self.winners[row])

    def class_of_neuron(self, neuron: int) -> int | None:
        return (
            None if self.classes is None or self.classes[neuron] < 0 else int(self.classes[neuron])
        )

    def listed_headers(self) -> list[str]:
        return [_HEADERS[name].translated() for name in self.columns]

    def listed_answer(self, row: int) -> list[str]:
        cells = (column[row] for column in self.columns.values())
        return [cell if isinstance(cell, str) else short(cell, 5) for cell in cells]

    def table(self) -> Table:
        return Table(self.listed_headers(), list(zip(*self.columns.values(), strict=True)))


def finding_winners(frame: CompetitiveFrame, rows: Floats, chosen: int = 0) -> Work[Winners]:
    problem, scaled = frame.problem, frame.problem.scale.applied(rows)
    found = yield from Points(scaled).searching(frame.weights)
    columns = {"winner": (found.winners + 1).tolist()}
    if (classes := (yield from frame.measuring()).classes) is not None:
        names = (*problem.data.class_labels, "")  # a neuron with no hits has no class
        columns = {"class": [names[k] for k in classes[found.winners]], **columns}
    if frame.setup.has_rows:
        row, column = np.divmod(found.winners, frame.setup.grid.columns)
        columns |= {"row": (row + 1).tolist(), "column": (column + 1).tolist()}
    columns["distance"] = np.sqrt(found.squares).tolist()
    gaps = np.linalg.norm(frame.weights - scaled[chosen], axis=1)
    order = found.winners[chosen], *np.argsort(gaps, kind="stable")[:_NEAREST]
    nearest = {int(i): float(gaps[i]) for i in order}
    return Winners(frame, problem.data, rows, chosen, found.winners, classes, columns, nearest)


def answer_rows(frame: CompetitiveFrame, source: Source, reading: Reading) -> Table:
    found = finished(finding_winners(frame, read_rows(frame.problem.data, source, reading)))
    return Table(list(found.columns), found.table().rows)
