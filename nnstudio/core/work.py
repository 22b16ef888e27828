"""Long work is a generator that yields every few milliseconds, so that it can be put down."""

from collections.abc import Generator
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
