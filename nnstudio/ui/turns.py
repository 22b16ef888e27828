"""During a run the slower views take turns, or one frame would pay for them all."""

import time

from PySide6.QtCore import QTimer

_TURN = 0.017  # seconds: a frame
_REST = 0.006  # after a turn's painting, however late that ended
_turn_ends = 0.0
_painting = False


def take_turn() -> float:
    """The seconds to wait for it, if any."""
    global _turn_ends, _painting
    now = time.perf_counter()
    if _painting or now < _turn_ends:
        return max(_turn_ends - now, _REST * _painting)
    _turn_ends, _painting = now + _TURN, True
    # A plot asks for its repaint in the next round of the event loop, and is painted in another.
    QTimer.singleShot(0, lambda: QTimer.singleShot(0, _end_painting))
    return 0.0


def _end_painting() -> None:
    global _turn_ends, _painting
    _turn_ends, _painting = max(_turn_ends, time.perf_counter() + _REST), False
