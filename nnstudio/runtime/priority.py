"""Where the cores are too few for every thread, the window's goes first."""

import os
import sys
from contextlib import suppress

_NICENESS = 10
_window_first = False


def put_window_first() -> None:
    global _window_first
    _window_first = True


def give_way_to_window() -> None:
    """Call it at the start of a computing thread. Only on Linux is niceness a thread's own."""
    if sys.platform == "linux" and _window_first:
        with suppress(OSError):
            os.nice(_NICENESS)
