"""A confusion matrix that fills its pane."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt

from nnstudio.ui.widgets.number_table import Cells, NumberTable


class ConfusionTable(NumberTable):
    def show_counts(self, counts: np.ndarray, classes: Sequence[str]) -> None:
        metrics, largest = self.fontMetrics(), float(counts.max())
        names = [
            metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, 6 * metrics.height())
            for name in classes
        ]
        self.show_cells(
            Cells(
                len(counts),
                len(counts),
                value=lambda i, j: counts[i, j],
                # Right answers are blue. Mistakes are orange, and even one shows.
                limit=lambda i, j: -largest if i == j else counts[i, j] + 2.0,
                row_name=names.__getitem__,
                column_name=names.__getitem__,
                locked=lambda i, j: True,
                digits=6,
            )
        )

    def _size_cells(self) -> None:
        metrics, count = self.fontMetrics(), max(self.cells.rows, 1)
        across, down = self.horizontalHeader(), self.verticalHeader()
        names = map(self.cells.column_name, range(self.cells.columns))
        least = max([metrics.horizontalAdvance(name) for name in (*names, "0000")]) + 10
        down.setMinimumSectionSize(metrics.height() + 2)
        across.setDefaultSectionSize(
            max((self.width() - down.sizeHint().width() - 6) // count, least)
        )
        height = (self.height() - across.sizeHint().height() - 4) // count
        down.setDefaultSectionSize(max(height, down.minimumSectionSize()))
