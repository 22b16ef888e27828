"""A real window for the benchmarks, and ways to time it."""

import os
import tempfile
import time
from contextlib import contextmanager

import numpy as np

if not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["QT_LOGGING_RULES"] = "default.warning=false"

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from nnstudio.ui.application import favour_the_window
from nnstudio.ui.assembly import new_window
from nnstudio.ui.files.recording import Recording
from nnstudio.ui.startup.memory import share_one_heap
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import LIGHT, apply_theme
from tests.benchmarks.harness import Row
from tests.isolation import move_home

_HOME = tempfile.TemporaryDirectory()
move_home(_HOME.name)
share_one_heap()

# On a busy machine, the thread's own processor time still tells what the window costs.
CLOCK = time.thread_time if os.environ.get("NNSTUDIO_BENCH_BUSY") else time.perf_counter


@contextmanager
def window_on(project):
    if not QApplication.instance():
        QApplication([])
        apply_theme(LIGHT)
        favour_the_window()
    window = new_window(project)
    window.show()
    settle(window)
    wait(0.2)  # a real screen shows the window a little later
    try:
        yield window
    finally:
        window.studio.document.open(project)
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait(seconds, until=lambda: False):
    """Run the event loop. Gives the longest time for which it did not turn, in milliseconds."""
    loop, beats, end = QEventLoop(), [CLOCK()], time.perf_counter() + seconds

    def beat():
        beats.append(CLOCK())
        if until() or time.perf_counter() > end:
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=beat)
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * np.diff(beats).max()


def settle(window):
    looked = 0.0

    def quiet():
        nonlocal looked
        if time.perf_counter() - looked > 0.01:  # the search costs the window's thread too
            tasks, looked = window.findChildren(BackgroundTask), time.perf_counter()
            recording = any(dialog.isVisible() for dialog in window.findChildren(Recording))
            busy = recording or window.page.building or any(task.busy for task in tasks)
            return window.studio.playback.idle and not busy
        return False

    return wait(120, quiet)


def held(act):
    """The milliseconds that a gesture takes, up to the paint that follows it."""
    began = CLOCK()
    act()
    QApplication.processEvents()
    return 1000 * (CLOCK() - began)


def held_until_built(window, act):
    """For a gesture that starts a run: its longest hold, until every new view has been painted."""
    first = held(act)
    return max(first, wait(5, lambda: not window.page.building), held(lambda: None))


def gesture(window, act):
    """The longest that a gesture and its consequences hold the window, and how long they take."""
    began = time.perf_counter()
    longest = max(held(act), settle(window))
    return longest, 1000 * (time.perf_counter() - began)


def frame_times(window, seconds=2.0):
    """Milliseconds to take a snapshot, draw it and paint it, with the thread flat out."""
    playback, times = window.studio.playback, []
    window.studio.arrange(speed=None)
    playback.run()
    wait(0.4)
    end = time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        playback.poll()
        QApplication.processEvents()
        QApplication.processEvents()  # a plot asks for its repaint from inside the first turn
        times.append(time.perf_counter() - began)
        time.sleep(max(0, 1 / 60 - times[-1]))
    assert playback.running
    assert not playback.snapshot.ending
    playback.pause()
    wait(0.1)
    return 1000 * np.array(times)


def frame_rows(work, window):
    times = frame_times(window)
    yield Row(f"Frame, {work}: median", np.median(times), "ms", 8)
    yield Row(f"Frame, {work}: 99th percentile", np.percentile(times, 99), "ms", 16.7)
