"""Collecting Python's garbage on the window's thread, a little at a time."""

import gc

from PySide6.QtCore import QCoreApplication, QTimer

_SOON_MS, _LATER_MS = 100, 3000
_WORTH_COLLECTING = 500  # new objects
_ROUNDS_BETWEEN_FULL = 200

_timer: QTimer | None = None


def start_collecting() -> None:
    global _timer
    gc.disable()  # left automatic, collection could destroy Qt objects on another thread
    gc.freeze()  # what the imports made need never be searched again
    _timer = QTimer(QCoreApplication.instance(), singleShot=True)
    _timer.timeout.connect(_collect)
    _timer.start(_SOON_MS)


def collect_soon() -> None:
    """After a gesture, so that what it made is not searched in the middle of a later run."""
    if _timer and _timer.remainingTime() > _SOON_MS:
        _timer.start(_SOON_MS)


def _collect() -> None:
    assert _timer
    young, _, rounds = gc.get_count()
    busy = young > _WORTH_COLLECTING
    _timer.start(_SOON_MS if busy else _LATER_MS)
    if busy:
        gc.collect(2 if rounds > _ROUNDS_BETWEEN_FULL else 1)
