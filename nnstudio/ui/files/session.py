"""What happens once, as the application starts."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout

from nnstudio.core.messages import InputError, tr
from nnstudio.project.project import Project
from nnstudio.ui.assembly import new_window
from nnstudio.ui.files.asking import ask
from nnstudio.ui.files.autosave import Copy
from nnstudio.ui.files.failures import Failures
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.shell.window import Window
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.dialog import Dialog, Role, button_box

_further_windows: list[Window] = []


def begin_session(window: Window, file: str | None = None) -> None:
    """Catch unexpected errors, open `file`, and offer back the work of a killed process."""
    Failures().install()

    def begin() -> None:
        if file:
            window.feature(FileMenu).open(Path(file))
        offer_recovery(window)

    QTimer.singleShot(0, window, begin)


def offer_recovery(window: Window) -> None:
    if copies := Copy.abandoned():
        RecoveryDialog(window, copies).open()


class RecoveryDialog(Dialog):
    """What is neither restored nor discarded is offered again at the next start."""

    def __init__(self, window: Window, copies: list[Copy]) -> None:
        super().__init__(window, tr("Unsaved work"))
        self._window, self._copies = window, copies
        self._list = described(
            QListWidget(), tr("Unsaved work"), tr("Tick the projects to act on.")
        )
        for copy in copies:
            name = copy.origin.stem if copy.origin else tr("Untitled")
            when = f"{copy.written:%Y-%m-%d %H:%M}"
            QListWidgetItem(f"{name}  ({when})", self._list).setCheckState(Qt.CheckState.Checked)
        buttons = button_box(
            (tr("Restore"), tr("Open each in a window."), Role.AcceptRole, self._restore),
            (tr("Discard"), tr("Delete these changes."), Role.DestructiveRole, self._confirm),
            (tr("Later"), tr("Ask again at the next start."), Role.RejectRole, self.reject),
        )
        layout = QVBoxLayout(self)
        layout.addWidget(label(tr("NN Studio ended before these changes were saved."), bold=True))
        layout.addWidget(self._list)
        layout.addWidget(buttons)
        self.resize(440, 220)

    def done(self, result: int) -> None:
        for copy in self._copies:
            copy.release()
        super().done(result)

    def _ticked(self) -> list[Copy]:
        states = (self._list.item(row).checkState() for row in range(self._list.count()))
        ticks = zip(self._copies, states, strict=True)
        return [copy for copy, state in ticks if state == Qt.CheckState.Checked]

    def _restore(self) -> None:
        for copy in self._ticked():
            document, window = self._window.studio.document, self._window
            if document.modified or document.path not in (None, copy.origin):
                window = new_window(Project())
                _further_windows.append(window)
            try:
                window.feature(FileMenu).autosave.restore(copy)
            except InputError as error:
                self._window.studio.complain(error.message)
                if window is not self._window:
                    window.close()
                continue
            self._copies.remove(copy)
            window.show()
        self.accept()

    def _confirm(self) -> None:
        question = tr("Discard these changes for good?")
        ask(self, question, "", {tr("Discard"): self._discard}, warn=True)

    def _discard(self) -> None:
        for copy in self._ticked():
            copy.discard()
        self.accept()
