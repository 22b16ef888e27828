import gc
import os
import threading

import pytest
from hypothesis import HealthCheck, settings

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


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Keeps settings, autosaves and logs out of the user's folders. Kernels stay cached."""
    from PySide6.QtCore import QSettings

    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home" / name.lower()))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def user(qtbot, qapp, home):
    """A `Driver` on a window that shows the opening example. It fails on a leaked thread."""
    from PySide6.QtCore import QEvent

    from nnstudio.content.examples import four_regimes
    from nnstudio.ui.assembly import new_window
    from nnstudio.ui.theme import LIGHT, apply_theme
    from tests.driver import Driver

    gc.disable()  # as in the application: Qt objects must not be collected on other threads
    qapp.setOrganizationName("nnstudio")
    apply_theme(LIGHT)
    threads = set(threading.enumerate())
    window = new_window(four_regimes())
    window.show()
    driver = Driver(window, qtbot)
    driver.activate()
    yield driver
    window.studio.document.mark_saved(home / "unused.nnstudio")
    assert window.close()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not [thread for thread in set(threading.enumerate()) - threads if thread.is_alive()]
