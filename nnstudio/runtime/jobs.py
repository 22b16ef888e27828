"""Long work on a thread of its own, shown as it goes and cancelled at any yield."""

import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from nnstudio.runtime.priority import give_way_to_window

Result = TypeVar("Result")


@dataclass(frozen=True)
class JobProgress(Generic[Result]):
    value: Result | None = None  # the latest that the work yielded or, once done, returned
    done: bool = False
    error: Exception | None = None


class Job(Generic[Result]):
    """Runs a generator. What it yields, other than None, is a partial result."""

    def __init__(self, work: Callable[[], Generator[Any, None, Result]]) -> None:
        self.progress: JobProgress[Any] = JobProgress()
        self.cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work,), name="job", daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self.cancelled = True

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def join(self, timeout: float | None = None) -> None:
        self._thread.join(timeout)

    def _run(self, work: Callable[[], Generator[Any, None, Result]]) -> None:
        give_way_to_window()
        try:
            steps = work()
            while not self.cancelled:
                if (partial := next(steps)) is not None:
                    self.progress = JobProgress(partial)
            steps.close()
        except StopIteration as end:
            self.progress = JobProgress(end.value, done=True)
        except Exception as error:  # the window reports it
            self.progress = JobProgress(done=True, error=error)
