"""What the workspaces' Explain panels share."""

from collections.abc import Hashable

from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.worked_text import WorkedText


class Explanation(View):
    """`draw` fills `text`, beginning with what the user points at."""

    title = Message("Explain")
    help = Message("The formula with this step's numbers in it.")
    place = Place.EXPLAIN
    interval = 0.2

    def build(self) -> QWidget:
        self.text = self.titled(WorkedText())
        return self.text

    def point(self, target: Hashable) -> None:
        if snapshot := self.studio.snapshot:
            self.draw(snapshot)

    def report_caption(self) -> str:
        return tr("One step, worked out")
