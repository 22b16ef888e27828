"""Work that a background job hands to the window's thread, because it makes QObjects.

Made elsewhere they can deadlock: that thread holds the GIL and waits for one of Qt's shared
connection locks, while the window's thread holds the lock and waits for the GIL.
"""

import threading
import time
from collections import deque
from concurrent.futures import Future
from typing import Any

from nnstudio.core.work import Result, Work, finished

_SLICE = 0.02  # seconds
_waiting: deque[tuple[Work[Any], Future[Any]]] = deque()


def on_window_thread(work: Work[Result]) -> Result:
    if threading.current_thread() is threading.main_thread():
        return finished(work)
    future = Future[Result]()
    _waiting.append((work, future))
    return future.result()


def serve_jobs() -> None:
    """On the window's thread: do a slice of what has been handed over."""
    end = time.perf_counter() + _SLICE
    while _waiting and time.perf_counter() < end:
        work, future = _waiting[0]
        try:
            next(work)
            continue
        except StopIteration as ended:
            future.set_result(ended.value)
        except Exception as error:  # the job reports it
            future.set_exception(error)
        _waiting.popleft()
