"""Keeping the memory of a long lesson flat."""

import ctypes
import os
import sys
from contextlib import suppress

_M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each stays as large as it has ever been.

    Call it before any thread starts. It is MALLOC_ARENA_MAX=1, which is read too early to be set.
    """
    if sys.platform == "linux" and "MALLOC_ARENA_MAX" not in os.environ:
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
