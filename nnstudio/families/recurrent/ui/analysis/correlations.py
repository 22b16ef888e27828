"""How alike the stored patterns are."""

from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.families.recurrent.analysis.experiments import pattern_correlations
from nnstudio.families.recurrent.edits import from_bipolar
from nnstudio.families.recurrent.memory.patterns import Pattern
from nnstudio.families.recurrent.ui.analysis.study import NetworkStudy
from nnstudio.project.project import Project
from nnstudio.ui.study import Computation
from nnstudio.ui.widgets.number_table import Cells, NumberTable

Correlations = tuple[tuple[Pattern, ...], Floats]


class CorrelationsView(NetworkStudy):
    key = "correlations"
    title = Message("Pattern correlations")
    help = Message("The overlap of each pair of stored patterns. Hebb's rule needs it near zero.")
    hint = Message("Click a row to start from its pattern.")

    @staticmethod
    def compute(patterns: tuple[Pattern, ...]) -> Computation:
        yield
        return patterns, pattern_correlations([pattern.pixels for pattern in patterns])

    def sources(self, project: Project) -> tuple[Any, ...]:
        return (project.recurrent.memory.stored,)

    def obstacle(self, project: Project) -> Message | None:
        if len(project.recurrent.memory.stored) < 2:
            return Message("Store at least two patterns, under Patterns, to compare them.")
        return None

    def picture(self) -> QWidget:
        self.grid = NumberTable()
        self.grid.clicked.connect(self._on_click)
        return self.grid

    def clear(self) -> None:
        self.grid.show_cells(Cells())

    def present(self, result: Correlations) -> None:
        patterns, overlaps = result
        names, count = [pattern.name for pattern in patterns], len(patterns)
        self.grid.show_cells(
            Cells(
                count,
                count,
                lambda row, column: round(overlaps[row, column], 2),
                lambda row, column: 1.0,
                names.__getitem__,
                names.__getitem__,
                lambda row, column: True,
            )
        )
        row, column = divmod(int(np.abs(np.triu(overlaps, 1)).argmax()) or 1, count)
        self.summarise(
            tr(
                "The strongest overlap is {overlap}, between {first} and {second}. Random "
                "patterns of this size would overlap by about ±{chance:.2g}.",
                overlap=short(float(overlaps[row, column]), 2),
                first=names[row],
                second=names[column],
                chance=len(patterns[0].pixels) ** -0.5,
            )
        )

    def report_caption(self) -> str:
        return tr("The overlap of each pair of stored patterns")

    def tabulate(self, result: Correlations) -> Table:
        names = [pattern.name for pattern in result[0]]
        rows = [[name, *row] for name, row in zip(names, result[1].tolist(), strict=True)]
        return Table([tr("Pattern"), *names], rows)

    def _on_click(self, index: QModelIndex) -> None:
        if self.result is not None:
            network = self.studio.project.recurrent.network
            self.start_from(from_bipolar(network, self.result[0][index.row()].pixels))
