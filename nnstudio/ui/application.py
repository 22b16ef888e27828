"""Starting and ending the application."""

import gc
import os
import sys
from pathlib import Path

# Idle BLAS threads spin, and would take the cores that the window and the simulation need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from nnstudio.content.examples import four_regimes
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.shell.view_menu import apply_saved_theme
from nnstudio.ui.shell.window import Window

_COLLECT_MS = 2000


def launch(file: str | None = None) -> int:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    application.setOrganizationName("nnstudio")
    application.setApplicationName("nnstudio")
    apply_saved_theme()
    collect_garbage_from_a_timer()
    window = Window(four_regimes())
    window.show()
    if file:
        QTimer.singleShot(0, window, lambda: window.feature(FileMenu).open(Path(file)))
    return application.exec()


def collect_garbage_from_a_timer() -> QTimer:
    """Left automatic, collection could run on another thread and destroy Qt objects there."""
    gc.disable()
    gc.freeze()  # what the imports made need never be searched again
    timer = QTimer(QApplication.instance(), interval=_COLLECT_MS)
    timer.timeout.connect(_collect)
    timer.start()
    return timer


def _collect() -> None:
    young, _, old_rounds = gc.get_count()
    if young > 500:
        gc.collect(2 if old_rounds > 30 else 1)
