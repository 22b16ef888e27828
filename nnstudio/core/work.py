"""Long work is a generator that yields every few milliseconds, so that it can be put down."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

Result = TypeVar("Result")
Work = Generator[None, None, Result]


def finished(work: Generator[Any, None, Result]) -> Result:
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def quietly(work: Generator[Any, None, Result]) -> Work[Result]:
    """The same work, keeping its partial results to itself."""
    try:
        while True:
            next(work)
            yield
    except StopIteration as end:
        return end.value
    finally:
        work.close()


def interruptibly(call: Callable[[], Result], stop: Callable[[], object] = lambda: None) -> Result:
    """Python hears Ctrl+C only between calls of compiled code, so this waits for one from aside.

    After Ctrl+C the call ends by itself, sooner if `stop` can tell it to.
    """
    pool = ThreadPoolExecutor(1)
    try:
        future = pool.submit(call)
        while not wait([future], timeout=0.1).done:
            pass
    except KeyboardInterrupt:
        stop()
        pool.shutdown(wait=False)
        raise
    pool.shutdown()
    return future.result()
