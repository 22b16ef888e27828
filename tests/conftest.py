import gc
import os
import threading

import pytest
from hypothesis import HealthCheck, settings

from tests.isolation import move_home

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _away_from_home(tmp_path_factory):
    """No test reads or writes the settings, autosaves and logs of whoever runs it."""
    move_home(tmp_path_factory.mktemp("home"))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home for one test. Kernels stay cached."""
    move_home(tmp_path / "home", monkeypatch.setenv)
    return tmp_path / "home"


@pytest.fixture
def closable_dialogs(monkeypatch):
    """Fails at a dialog that, as a sheet on macOS, the mouse could not close."""
    from PySide6.QtWidgets import QAbstractButton, QDialog, QDialogButtonBox

    from nnstudio.core.messages import tr
    from nnstudio.ui.widgets.dialog import Dialog, Role

    def open_checked(dialog):
        boxes = dialog.findChildren(QDialogButtonBox)
        assert any(
            button.text() in (tr("Close"), tr("Cancel"))
            or any(box.buttonRole(button) == Role.RejectRole for box in boxes)
            for button in dialog.findChildren(QAbstractButton)
        ), f"no button closes {dialog.windowTitle()!r}"
        QDialog.open(dialog)

    monkeypatch.setattr(Dialog, "open", open_checked)


@pytest.fixture
def user(qtbot, qapp, home, closable_dialogs):
    """A `Driver` on a window that shows the opening example. It fails on a leaked thread."""
    from PySide6.QtCore import QEvent
    from PySide6.QtGui import QCursor

    from nnstudio.content.examples import four_regimes
    from nnstudio.ui.assembly import new_window
    from nnstudio.ui.files.file_menu import FileMenu
    from nnstudio.ui.theme import LIGHT, apply_theme
    from tests.driver import Driver

    gc.disable()  # as in the application: Qt objects must not be collected on other threads
    apply_theme(LIGHT)
    QCursor.setPos(10, 10)  # left over a view by an earlier test, it would choose that view
    threads = set(threading.enumerate())
    window = new_window(four_regimes())
    window.show()
    driver = Driver(window, qtbot)
    driver.activate()
    yield driver
    window.feature(FileMenu).close_without_saving()
    assert not window.isVisible()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not [thread for thread in set(threading.enumerate()) - threads if thread.is_alive()]
