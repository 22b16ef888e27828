"""The base of the views whose picture takes work: drawn as it comes, and never out of date."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any, ClassVar, Self

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStackedWidget, QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.core.values import same
from nnstudio.project.project import Project
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import font, theme
from nnstudio.ui.view import View
from nnstudio.ui.widgets.chart import Legend
from nnstudio.ui.widgets.controls import button, column, described, label, row

Computation = Generator[Any, None, Any]
_POLL_MS = 4
# The screen may trail an edit by this long, so that dragging a slider does not make it blink.
_TRAIL_MS = 70


class Study(View):
    """`result` is None, or belongs to the project as it is now.

    `compute` runs on another thread. It yields partial results, its progress as a float, or None.
    """

    shows_outcome = True
    compute: Callable[..., Computation]
    # Added to the caption while the pointer is here, and so left out of exported pictures.
    hint: ClassVar[Message | None] = None

    def picture(self) -> QWidget:
        raise NotImplementedError

    def sources(self, project: Project) -> tuple[Any, ...]:
        """The arguments of `compute`: all that the result depends on."""
        raise NotImplementedError

    def present(self, result: Any) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError

    def tabulate(self, result: Any) -> Table:
        raise NotImplementedError

    def follow(self, project: Project) -> None:
        """Show what costs nothing, such as a marker, after any change and with each result."""

    def build(self) -> QWidget:
        self.result: Any = None
        self._sources: tuple[Any, ...] | None = None
        self._summary = ""
        self.task = BackgroundTask(self, _POLL_MS)
        self.task.progressed.connect(self._on_partial)
        self.task.finished.connect(self._on_finished)
        self.task.refused.connect(self._on_refused)
        self._trail = QTimer(self, singleShot=True, interval=_TRAIL_MS)
        self._trail.timeout.connect(self._wipe)

        self.legend, self.caption = Legend(), label(muted=True, wrap=True)
        self.caption.setFont(font(0.95))
        self.caption.setMinimumHeight(2 * self.caption.fontMetrics().lineSpacing())
        self.progress = QProgressBar(maximum=100, textVisible=False)
        described(self.progress, tr("Progress"), tr("How much of the computation is done."))
        self.progress.setFixedSize(round(48 * theme().scale), round(7 * theme().scale))
        self.stop = button(tr("Stop"), tr("Stop computing."), self._on_stop, "stop-circle-outline")
        self.again = button(tr("Compute again"), tr("Compute again."), self._restart, "refresh")
        self._working = row(self.progress, self.stop)
        footer = row(self.caption, self._working, self.again, stretch=0)
        footer.setContentsMargins(8, 0, 4, 2)
        self._working.hide()
        self.again.hide()

        self.refusal = label(muted=True, wrap=True)
        self.refusal.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.refusal.setMargin(20)
        picture = self.titled(self.picture())
        picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        page = column(self.legend, picture, footer, spacing=0, shares=(0, 1))
        self._stack = QStackedWidget()
        self._stack.addWidget(page)
        self._stack.addWidget(self.refusal)
        return self._stack

    def refresh(self, project: Project) -> None:
        sources = self.sources(project)
        if not same(sources, self._sources):
            self._sources, self.result = sources, None
            if not self._trail.isActive():
                self._trail.start()
            self._restart()
        elif self.result is not None:
            self.follow(project)

    def suspend(self) -> None:
        unfinished = self.task.busy
        self.task.cancel()
        if unfinished or self.isVisible():  # a visible view is suspended by an obstacle
            self._sources = self.result = None
            self._wipe()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.result is None:  # the network was edited while the view was hidden
            self._wipe()

    def table(self) -> Table | None:
        return None if self.result is None else self.tabulate(self.result)

    def report_notes(self) -> str:
        return self._summary

    def adopt(self, original: Self) -> None:
        self.task.cancel()
        if original.result is not None:
            self._on_finished(original.result)

    def summarise(self, text: str) -> None:
        self._summary = text
        self.remark(None)

    def remark(self, text: str | None) -> None:
        """Say what the user points at, or with None the summary again."""
        hint = self.hint.translated() if self.hint and self.underMouse() else ""
        # The picture must not move under the pointer, however long the words.
        self.caption.setText(self._summary)
        room = max(self.caption.heightForWidth(self.caption.width()), self.caption.minimumHeight())
        self.caption.setMaximumHeight(room if self.underMouse() else 10_000)
        self.caption.setText(text or f"{self._summary} {hint}".strip())
        if hint and not text and self.caption.heightForWidth(self.caption.width()) > room:
            self.caption.setText(self._summary)
        self.caption.setToolTip(hint)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.remark(None)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.remark(None)

    def _restart(self) -> None:
        assert self._sources is not None
        self.progress.setValue(0)
        self.again.hide()
        self.task.start(partial(type(self).compute, *self._sources))

    def _wipe(self) -> None:
        self._trail.stop()
        if self.result is None:
            self.clear()
            self.summarise(tr("Computing…") if self.task.busy else "")
        if self.task.busy:
            self._stack.setCurrentIndex(0)
        self._working.setVisible(self.task.busy)

    def _on_partial(self, value: Any) -> None:
        done = value if isinstance(value, float) else getattr(value, "progress", 0.5)
        self.progress.setValue(round(100 * done))
        if not isinstance(value, float):
            self._show(value)

    def _on_finished(self, result: Any) -> None:
        self._working.hide()
        self._show(result)

    def _show(self, result: Any) -> None:
        self.result = result
        self._trail.stop()
        self._working.setVisible(self.task.busy)
        self._stack.setCurrentIndex(0)
        self.present(result)
        self.follow(self.studio.project)
        if self.studio.snapshot:
            self.draw(self.studio.snapshot)

    def _on_refused(self, message: Message) -> None:
        self.result = None
        self._wipe()
        self.refusal.setText(message.translated())
        self._stack.setCurrentIndex(1)

    def _on_stop(self) -> None:
        self.task.cancel()
        self._wipe()
        self.again.show()
        self.summarise(tr("Stopped before the end."))
