"""Saying why the application cannot start. Qt may be the cause, so this does without it."""

import ctypes
import platform
import sys
from contextlib import suppress
from datetime import datetime

import platformdirs

from nnstudio import __version__
from nnstudio.core.messages import tr


def report_failure(cause: str, details: str) -> None:
    text = tr("NN Studio cannot start: {cause}", cause=cause)
    log = platformdirs.user_log_path("nnstudio", False) / "cannot-start.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        heading = f"{datetime.now():%Y-%m-%d %H:%M} NN Studio {__version__}, {platform.platform()}"
        log.write_text(f"{heading}\n{cause}\n\n{details}\n", "utf-8", "backslashreplace")
        text += "\n\n" + tr("The details are in {path}", path=log)
    print(text, file=sys.stderr)
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets and widgets.QApplication.instance() and widgets.QApplication.screens():
        box = widgets.QMessageBox(widgets.QMessageBox.Icon.Critical, "NN Studio", text)
        box.setTextFormat(sys.modules["PySide6.QtCore"].Qt.TextFormat.PlainText)
        if widgets.QApplication.platformName() != "offscreen":  # where nobody could close it
            box.exec()
    elif sys.platform == "win32" and not sys.stderr:
        ctypes.windll.user32.MessageBoxW(None, text, "NN Studio", 0x10)
