"""The application as the desktop knows it: its name, its icon, and the files sent to it."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from nnstudio import __version__, content
from nnstudio.ui.startup.failure import report_failure

ICON = Path(content.__file__).with_name("icon.svg")


class Application(QApplication):
    file_requested = Signal(object)  # a Path

    def event(self, event: QEvent) -> bool:
        """macOS names a double-clicked file in an event, not on the command line."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_requested.emit(Path(event.file()))
            return True
        return super().event(event)


def make_application() -> Application:
    application = _connected_to_screen()
    place_settings()
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("nnstudio")
    application.setWindowIcon(QIcon(str(ICON)))
    if sys.platform == "win32" and not getattr(sys, "frozen", False):
        # Otherwise the taskbar shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("nnstudio")
    return application


def place_settings() -> None:
    """Where the system keeps them, or in the folder that NNSTUDIO_SETTINGS names."""
    QApplication.setOrganizationName("nnstudio")
    QApplication.setApplicationName("nnstudio")
    if folder := os.environ.get("NNSTUDIO_SETTINGS"):
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)


def _connected_to_screen() -> Application:
    """When it cannot, Qt aborts the process, and tells only a console that nobody may have."""
    said: list[str] = []

    def hear(kind: QtMsgType, context: object, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:
            report_failure(said[0].strip(), "\n".join(said))
            os._exit(1)

    earlier = qInstallMessageHandler(hear)
    application = Application(sys.argv[:1])
    qInstallMessageHandler(earlier)
    return application
