"""The confusion matrix of any part of the data."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Integers
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.project.project import Project
from nnstudio.ui.live_view import Frame, LiveView, Picker, within
from nnstudio.ui.widgets.confusion_table import ConfusionTable
from nnstudio.ui.widgets.controls import column, note

TEST, TRAINING, VALIDATION = range(3)  # projects save these


class Counted(NamedTuple):
    part: int
    counts: Integers  # a row for each true class, and a column for each answer
    classes: Sequence[str]


def counted_part(options: Any, sizes: Sequence[int]) -> int:
    """The chosen part, or the training part where that has no patterns."""
    part = within(options.part, len(sizes))
    return part if sizes[part] else TRAINING


class ConfusionView(LiveView):
    title = Message("Confusion")
    help = Message("How many patterns of each class get each answer.")
    interval = 0.2

    class Options(Value, frozen=True):
        part: int = TEST

    def part_sizes(self, project: Project) -> tuple[int, ...]:
        """Of the test part, the training part and any validation part."""
        raise NotImplementedError

    def build(self) -> QWidget:
        self.cells, self.caption = self.titled(ConfusionTable()), note()
        self.part = Picker(self, "part", tr("Patterns"), tr("Which part of the data to count."))
        return column(self.caption, self.cells, spacing=0)

    def refresh(self, project: Project) -> None:
        names, sizes = [tr("test"), tr("training"), tr("validation")], self.part_sizes(project)
        self.part.offer(dict(compress(enumerate(names), sizes)), counted_part(self.options, sizes))

    def show_result(self, frame: Frame, result: Counted) -> None:
        right, count = result.counts.trace(), result.counts.sum()
        facts = {"right": right, "count": count, "share": right / count}
        score = {
            TEST: tr("Test: {right} of {count} right ({share:.1%}).", **facts),
            TRAINING: tr("Training: {right} of {count} right ({share:.1%}).", **facts),
            VALIDATION: tr("Validation: {right} of {count} right ({share:.1%}).", **facts),
        }[result.part]
        self.caption.setText(f"{score} {tr('Rows are true classes, and columns are answers.')}")
        self.cells.show_counts(result.counts, result.classes)

    def report_caption(self) -> str:
        return tr("The confusion matrix")

    def table(self) -> Table | None:
        if not self.shown:
            return None
        _, counts, names = self.shown[1]
        rows = [[name, *row] for name, row in zip(names, counts.tolist(), strict=True)]
        return Table([tr("True class"), *names], rows)
