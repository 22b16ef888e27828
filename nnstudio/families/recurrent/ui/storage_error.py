"""The error curve of Widrow-Hoff storage."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.recurrent.ui.storer import Storer
from nnstudio.project.project import Project
from nnstudio.ui.theme import series_colour
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.plot import Plot


class StorageErrorView(View):
    key = "storage-error"
    title = Message("Storage error")
    help = Message("How the error falls while the Widrow-Hoff rule learns the patterns.")
    place = Place.LOWER

    def build(self) -> QWidget:
        self.plot = self.titled(Plot(tr("Epoch"), tr("Error")))
        self.plot.getAxis("left").setLogMode(True)
        self.curve = self.plot.curve(series_colour(0))
        self._errors: Sequence[float] = ()
        for storer in self.studio.findChildren(Storer):
            storer.progressed.connect(self._show)
        return self.plot

    def obstacle(self, project: Project) -> Message | None:
        memory = project.recurrent.memory
        if memory.storage.rule != "widrow-hoff" or memory.weights_from == "hand":
            return Message("Store patterns by the Widrow-Hoff rule, in Patterns, to see it learn.")
        return None

    def refresh(self, project: Project) -> None:
        if project.recurrent.memory.weights_from == "patterns":
            self._show(project.recurrent.memory.errors)

    def report_caption(self) -> str:
        return tr("The error while the Widrow-Hoff rule learns the patterns")

    def table(self) -> Table:
        return Table([tr("Epoch"), tr("Error")], list(enumerate(self._errors)))

    def _show(self, errors: Sequence[float]) -> None:
        self._errors = errors
        heights = np.log10(np.maximum(errors, 1e-12))
        self.curve.setData(np.arange(len(heights)), heights)
        self.plot.set_range(x=(0, max(len(heights) - 1, 1)))
        self.plot.fit(y=heights)
