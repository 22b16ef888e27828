"""The present network's accuracy against the number of flipped pixels."""

from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Joined, Message, tr
from nnstudio.core.parameters import Number
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered.analysis.flipped_pixels import FlipAccuracy, flip_accuracy
from nnstudio.families.layered.ui.parts import Frame, LiveView
from nnstudio.families.layered.ui.picture_shape import needs_classes, needs_pictures
from nnstudio.project.project import Project
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.controls import column, described, note
from nnstudio.ui.widgets.plot import Plot
from nnstudio.ui.widgets.text_table import TextTable

_TRIED = {
    "drawings": Message("Each trial flips random pixels in each of your drawings."),
    "test": Message("Each trial flips random pixels in pictures of the test part."),
    "training": Message("Each trial flips random pixels in pictures of the training part."),
}


class FlippedPixelsView(LiveView):
    key = "flipped-pixels"
    reported_options = ("trials",)
    title = Message("Flipped pixels")
    help = Message("The accuracy of the present network against the number of flipped pixels.")
    interval = 0.5

    class Options(Value, frozen=True):
        most: Annotated[
            int,
            Number(
                Message("Most flipped pixels"),
                Message("The accuracy is measured from no flipped pixels up to this many."),
                low=1,
                high=MAX_NEURONS,
                whole=True,
            ),
        ] = 10
        trials: Annotated[
            int,
            Number(
                Message("Trials"),
                Message("How many times each picture is tried, with other pixels flipped."),
                low=1,
                high=1000,
                whole=True,
            ),
        ] = 50

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot(tr("Flipped pixels"), tr("Accuracy, %")))
        self.worst, self.best = (plot.curve(theme().muted, 1, dashed=True) for _ in range(2))
        self.mean, self.dots = plot.curve(series_colour(0)), plot.dots(series_colour(0))
        keys = tr("mean"), tr("worst and best trial")
        plot.legend(list(zip(keys, (series_colour(0), theme().muted), strict=True)))
        self.cells = described(TextTable(), tr("Accuracy"), self.help.translated())
        self.cells.setFont(self.font())
        self.caption = note()
        self._measured: Any = None
        sides = QHBoxLayout(both := QWidget())
        sides.setContentsMargins(0, 0, 0, 0)
        sides.addWidget(plot, 2)
        sides.addWidget(self.cells, 1)
        return column(self.caption, both, spacing=0, shares=(0, 1))

    def obstacle(self, project: Project) -> Message | None:
        return needs_pictures(project, self.studio.project) or needs_classes(project)

    def refresh(self, project: Project) -> None:
        if self.options != self._measured:
            self._measured = self.options
            self.suspend()  # a long measurement that is no longer wanted is not waited for

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        return flip_accuracy(frame.problem, frame.layers, options.most, options.trials, frame.seed)

    def show_result(self, frame: Frame, found: FlipAccuracy) -> None:
        rows = _summary(found)
        flips, mean, worst, best = rows.T
        for item, y in (self.mean, mean), (self.dots, mean), (self.worst, worst), (self.best, best):
            item.setData(flips, y)
        self.plot.set_range((-0.03 * flips[-1], 1.03 * flips[-1]), (0, 104))
        whole = [[(k, str(k)) for k in range(len(flips))]] if len(flips) <= 12 else None
        self.plot.getAxis("bottom").setTicks(whole)
        texts = [[f"{row[0]:.0f}", f"{row[1]:.1f}%"] for row in rows]
        self.cells.show_rows([tr("Flipped pixels"), tr("Accuracy")], texts)
        counts = Message(
            "Pictures: {pictures}. Trials: {trials}.",
            pictures=found.pictures,
            trials=len(found.shares),
        )
        untrained = Message("Training has not begun, so this comes from the first weights.")
        said = Joined(_TRIED[found.part], counts, *[untrained] * (not frame.position))
        self.caption.setText(said.translated())

    def report_caption(self) -> str:
        return tr("Accuracy against the number of flipped pixels")

    def printed_table(self) -> Table | None:
        """With the worst and the best trial, for which the screen has no room."""
        return self.table()

    def table(self) -> Table | None:
        headers = tr("Flipped pixels"), tr("Accuracy, %"), tr("Worst trial, %"), tr("Best trial, %")
        return self.shown and Table(headers, _summary(self.shown[1]))


def _summary(found: FlipAccuracy) -> Floats:
    percent = 100 * found.shares
    flips = np.arange(percent.shape[1])
    return np.column_stack([flips, percent.mean(axis=0), percent.min(axis=0), percent.max(axis=0)])
