"""Unexpected errors: the run pauses, the work is kept, and the details go to a log and the user."""

import platform
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import Any

import platformdirs
from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QVBoxLayout

from nnstudio import __version__
from nnstudio.core.messages import tr
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.shell.window import Window
from nnstudio.ui.theme import fixed_font
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.dialog import Dialog, Role, button_box

_LARGEST_LOG = 1_000_000  # bytes, after which it becomes the one older log
_QUIET = 2.0  # seconds: an error that comes with every repaint must not bury the window


def log_file() -> Path:
    return platformdirs.user_log_path("nnstudio", appauthor=False) / "errors.log"


class Failures(QObject):
    _caught = Signal(str, str)  # where it was raised, and the details

    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self._last_seen: dict[str, float] = {}
        self._dialog: FailureDialog | None = None
        self._caught.connect(self._respond, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # it asks about unsaved work
        sys.excepthook = self._catch
        threading.excepthook = self._catch_on_thread

    def _catch_on_thread(self, about: Any) -> None:
        self._catch(about.exc_type, about.exc_value, about.exc_traceback)

    def _catch(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if issubclass(kind, KeyboardInterrupt):
            QApplication.closeAllWindows()
            return
        details = (
            f"NN Studio {__version__}, Python {platform.python_version()}, Qt {qVersion()}, "
            f"{platform.platform()}, {datetime.now():%Y-%m-%d %H:%M:%S}\n"
            + "".join(traceback.format_exception(kind, error, trace))
        ).replace(str(Path.home()), "~")  # users paste this into public reports
        self._caught.emit(f"{kind}{traceback.format_tb(trace)[-1:]}", details)

    def _respond(self, place: str, details: str) -> None:
        now = time.monotonic()
        fresh = now - self._last_seen.get(place, -_QUIET) >= _QUIET
        self._last_seen[place] = now
        windows = [
            w for w in QApplication.topLevelWidgets() if isinstance(w, Window) and w.isVisible()
        ]
        if fresh:
            logged = _log(details)
            if self._dialog is None and windows:
                active = QApplication.activeWindow()
                owner = active if isinstance(active, Window) else windows[0]
                self._dialog = FailureDialog(owner, logged)
                self._dialog.destroyed.connect(self._forget_dialog)
                self._dialog.show()
            if self._dialog:
                self._dialog.details.appendPlainText(details)
        for window in windows:
            playback = window.studio.playback
            if fresh:  # the simulation drops a run that has failed, so give it the project anew
                playback.send(window.studio.project)
                window.feature(FileMenu).autosave.write_now()
            if fresh or playback.running:
                playback.pause()

    def _forget_dialog(self) -> None:
        self._dialog = None


def _log(details: str) -> bool:
    if sys.stderr:
        print(details, file=sys.stderr)
    file = log_file()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and file.stat().st_size > _LARGEST_LOG:
            with suppress(PermissionError):  # on Windows, while someone is reading it
                file.replace(file.with_suffix(".old.log"))
        with file.open("a", encoding="utf-8", errors="replace") as log:
            log.write(details + "\n")
    except OSError:
        return False
    return True


class FailureDialog(Dialog):
    def __init__(self, window: Window, logged: bool) -> None:
        super().__init__(window, tr("Unexpected error"))
        self.details = described(
            QPlainTextEdit(readOnly=True), tr("Details"), tr("Include these in a report.")
        )
        self.details.setFont(fixed_font())
        files = window.feature(FileMenu)
        buttons = button_box(
            (tr("Copy details"), tr("Include these in a report."), Role.ActionRole, self._copy),
            (tr("Save project"), tr("Save your work."), Role.ActionRole, lambda: files.save()),
            (tr("Close"), tr("Go back to the project."), Role.RejectRole, self.reject),
        )
        layout = QVBoxLayout(self)
        layout.addWidget(label(tr("Something went wrong inside NN Studio."), bold=True))
        layout.addWidget(label(tr("The run is paused. Your project is safe, and can be saved.")))
        layout.addWidget(self.details)
        if logged:
            where = label(
                tr("This is also written to {file}", file=log_file()), muted=True, wrap=True
            )
            where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            layout.addWidget(where)
        layout.addWidget(buttons)
        self.resize(680, 380)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
