"""Starting and ending the application.

The imports are inside the functions, so that a missing library is reported like any other cause.
"""

import gc
import os
import sys
import traceback
from contextlib import ExitStack
from typing import TYPE_CHECKING

from nnstudio.ui.startup.failure import report_failure
from nnstudio.ui.startup.memory import share_one_heap

if TYPE_CHECKING:
    from collections.abc import Callable

    from nnstudio.project.project import Project
    from nnstudio.ui.shell.window import Window

# Idle BLAS threads spin, and would take the cores that the window and the simulation need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_TITLE_BAR = 40  # pixels


def launch(file: str | None = None, shown: "Callable[[Window], None] | None" = None) -> int:
    """Open the window and run until it closes. `shown` is given it first, to drive or time it."""
    gc.disable()
    share_one_heap()
    with ExitStack() as afterwards:
        try:
            from nnstudio.ui.startup.desktop import make_application

            application = make_application()
            window = _open_window(file, afterwards)
        except Exception as error:
            report_failure(str(error) or type(error).__name__, traceback.format_exc())
            return 1
        if shown:
            shown(window)
        return application.exec()


def _open_window(file: str | None, afterwards: ExitStack) -> "Window":
    from nnstudio.jit.compile_server import CompileServer
    from nnstudio.jit.kernel_cache import forget_unused_folders

    compilers = CompileServer("nnstudio.runtime.warm_up")
    afterwards.callback(forget_unused_folders)
    afterwards.callback(compilers.stop)

    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication

    from nnstudio.ui.assembly import new_window
    from nnstudio.ui.files.file_menu import FileMenu
    from nnstudio.ui.files.session import begin_session
    from nnstudio.ui.language import apply_saved_language
    from nnstudio.ui.shell.view_menu import apply_saved_theme
    from nnstudio.ui.startup.compile_progress import CompileProgress
    from nnstudio.ui.startup.desktop import Application
    from nnstudio.ui.startup.preloading import Preloading

    apply_saved_language()
    apply_saved_theme()
    favour_the_window()
    window = new_window(opening_project(file is None))
    window.add_feature(CompileProgress(window, compilers))
    window.add_feature(Preloading(window))
    room = window.screen().availableSize()
    if room.width() <= window.width() or room.height() < window.height() + _TITLE_BAR:
        window.resize(window.size().boundedTo(room * 0.9))
        window.setWindowState(Qt.WindowState.WindowMaximized)
    else:
        window.resize(window.size().expandedTo(room * 0.85))
    window.show()
    application = QApplication.instance()
    assert isinstance(application, Application)
    application.file_requested.connect(window.feature(FileMenu).open)
    begin_session(window, file)
    return window


def opening_project(may_tour: bool = True) -> "Project":
    """The very first launch opens the tour."""
    from PySide6.QtCore import QSettings

    from nnstudio.content.examples import noisy_letter

    if not may_tour or QSettings().value("toured", False, bool):
        return noisy_letter()
    from nnstudio.content.lessons.tour import TOUR

    QSettings().setValue("toured", True)
    return TOUR.project()


def favour_the_window() -> None:
    """Keep other threads from holding up the window's, or collecting its objects."""
    from nnstudio.runtime.priority import put_window_first
    from nnstudio.ui.garbage import start_collecting

    # A frame takes the GIL back hundreds of times, and would wait 5 ms for each.
    sys.setswitchinterval(0.0002)
    put_window_first()
    start_collecting()
