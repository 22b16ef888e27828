"""The short codes that stand for the patterns, and the weights that make them."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered.encoding.ui.reconstruction import needs_encoder
from nnstudio.families.layered.ui.class_dots import ClassDots
from nnstudio.families.layered.ui.parts import Frame, LiveView, Picker, chosen_pair, table_of
from nnstudio.families.layered.ui.picture_shape import needs_pictures
from nnstudio.families.layered.ui.pictures import PicturesView
from nnstudio.project.project import Project
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile
from nnstudio.ui.widgets.plot import Plot


class CodesView(LiveView):
    key = "codes"
    title = Message("Codes")
    help = Message("The outputs of the neurons that hold each pattern's code.")
    interval = 0.12

    class Options(Value, frozen=True):
        across: int = -1
        up: int = -1

    def build(self) -> QWidget:
        tip = tr("The neuron whose output is plotted.")
        self.pickers = (
            Picker(self, "across", tr("Horizontal"), tip),
            Picker(self, "up", tr("Vertical"), tip),
        )
        self.plot, self.sheet = self.titled(Plot()), self.titled(PictureSheet())
        self.dots, self.caption = ClassDots(self.plot), note()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.plot)
        self._stack.addWidget(self.sheet)
        return column(self.caption, self._stack, spacing=0)

    def obstacle(self, project: Project) -> Message | None:
        return needs_encoder(project)

    def refresh(self, project: Project) -> None:
        size = project.learning.design.code_size
        names = () if table_of(project).tiling else _names(size)
        for picker, axis in zip(self.pickers, chosen_pair(self.options, size), strict=True):
            picker.offer(names, axis, least=3)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Floats:
        return np.nan_to_num(frame.problem.codes(frame.network, table_of(frame).inputs))

    def show_result(self, frame: Frame, codes: Floats) -> None:
        tiling, names = table_of(frame).tiling, _names(codes.shape[1])
        self._stack.setCurrentWidget(self.sheet if tiling else self.plot)
        self.caption.setText(self.report_caption())
        if tiling:
            limits = np.abs(codes).max(axis=0)
            self.sheet.show_tiles(
                len(names), lambda k: Tile(codes[:, k].reshape(tiling.grid), names[k], limits[k])
            )
            return
        across, up = chosen_pair(self.options, len(names), (0, min(1, len(names) - 1)))
        x = codes[:, across] if len(names) > 1 else np.arange(1.0, len(codes) + 1)
        self.dots.show_points(np.column_stack([x, codes[:, up]]), frame.setup.data)
        self.plot.label(names[across] if len(names) > 1 else tr("Row"), names[up])
        self.plot.legend(self.dots.keys)
        self.plot.fit(x, codes[:, up])

    def table(self) -> Table | None:
        return self.shown and Table(_names(self.shown[1].shape[1]), self.shown[1])

    def report_caption(self) -> str:
        if self.shown and table_of(self.shown[0]).tiling:
            return tr(
                "Each map is one neuron's output for every block of the picture, on a scale of "
                "its own: blue is negative, and orange positive."
            )
        return tr("Each point is the code of one pattern.")


class ComponentsView(PicturesView):
    key = "components"
    title = Message("Features")
    help = Message("The weights of each neuron of the first layer, as a picture.")
    place = Place.EDITOR

    def suited_options(self, project: Project) -> dict[str, Any]:
        return {"kind": "weights"}

    def refresh(self, project: Project) -> None:
        assert self.form
        self.form.set_shown("kind", False)
        self.form.set_shown("width", False)

    def obstacle(self, project: Project) -> Message | None:
        return needs_pictures(project, self.studio.project)


def _names(size: int) -> tuple[str, ...]:
    return tuple(tr("code {number}", number=number + 1) for number in range(size))
