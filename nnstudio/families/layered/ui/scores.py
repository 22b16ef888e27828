"""The scores of each part of the data, beside a baseline."""

import math
from typing import Any

from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.layered.analysis.scores import parts_of, scores
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.ui.parts import Frame, LiveView
from nnstudio.ui.theme import theme
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.text_table import TextTable


class ScoresView(LiveView):
    key = "scores"
    title = Message("Scores")
    help = Message(
        "RMSE is the root of the mean squared error, and MAE is the mean absolute error. R² is "
        "the share of the targets' variance that is explained. A class's precision is the share "
        "of right ones among the answers that name it, and its recall the share of its patterns "
        "that are found."
    )
    place = Place.LOWER
    interval = 0.25

    def build(self) -> QWidget:
        self.cells, self.caption = self.titled(TextTable()), note(muted=True)
        return column(self.cells, self.caption, spacing=0)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        return parts_of(frame.results), scores(frame.results)

    def show_result(self, frame: Frame, result: Any) -> None:
        parts, found = result
        apart = "\n" if theme().scale > 1 else " "  # in a presentation, the test part must fit too
        headers = [f"{name.translated()}{apart}({len(rows)})" for name, rows in parts]
        rows = [
            [name.translated(), *(_text(value, share) for value in values)]
            for name, values, share in found
        ]
        self.cells.show_rows(["", *headers], rows)
        self.caption.setText(frame.problem.baseline_words().translated())

    def report_caption(self) -> str:
        return tr("The scores on each part of the data, beside a baseline")

    def table(self) -> Table | None:
        if not self.shown:
            return None
        parts, found = self.shown[1]
        rows = [[name.translated(), *values] for name, values, _ in found]
        counts = [tr("Patterns"), *(len(rows) for _, rows in parts)]
        return Table([tr("Score"), *(name.translated() for name, _ in parts)], [counts, *rows])


def _text(value: float, share: bool) -> str:
    if not math.isfinite(value):
        return "–"
    return f"{value:.1%}" if share else number_text(value, 3)
