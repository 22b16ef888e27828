"""Gives Explain the height that its text needs, and the editor above it the rest."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QSplitter

from nnstudio.ui.explain import Explanation
from nnstudio.ui.shell.pane import Pane

_LEAST = 0.2  # of the side's height
_EMPTY = 0.66  # it shrinks only for text that fills less than this, or it would move at each step
_DELAY_MS = 150


class ExplainFit(QObject):
    """It leaves off once the user has dragged the divider."""

    def __init__(self, side: QSplitter, pane: Pane) -> None:
        super().__init__(side)
        self._side, self._pane = side, pane
        self._view: Explanation | None = None
        self._dragged, self._most = False, _LEAST
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._fit)
        side.splitterMoved.connect(self._on_dragged)

    def follow(self, most: float) -> None:
        """`most` is the largest share of the height that it may take."""
        self._most, view = most, self._pane.built_front
        if isinstance(view, Explanation) and view is not self._view:
            self._view = view
            view.text.document().documentLayout().documentSizeChanged.connect(self._ask)
        self._ask()

    def _ask(self) -> None:
        if not (self._dragged or self._timer.isActive()):
            self._timer.start()

    def _on_dragged(self) -> None:
        self._dragged = True

    def _fit(self) -> None:
        view, (above, height) = self._view, self._side.sizes()
        stacked = self._side.orientation() == Qt.Orientation.Vertical and above and height
        if self._dragged or not (stacked and view and view.text.isVisible()):
            return
        # What the user points at changes the text, and must not then move from under the pointer.
        if QApplication.mouseButtons() or view.studio.target is not None:
            return
        total, text = above + height, view.text
        needed = text.document().size().height() + height - text.viewport().height()
        if needed > height or needed < _EMPTY * height:
            roomy = needed + text.fontMetrics().height()
            wanted = round(min(max(roomy, _LEAST * total), self._most * total))
            self._side.setSizes([total - wanted, wanted])
