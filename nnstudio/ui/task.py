"""Background work, as the window sees it."""

from collections.abc import Callable, Generator
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from nnstudio.core.messages import InputError
from nnstudio.runtime.jobs import Job

Work = Callable[[], Generator[Any, None, Any]]
_jobs: list[Job[Any]] = []


class BackgroundTask(QObject):
    """Runs one piece of work at a time; the latest wins, and a cancelled one is never heard from.

    The work runs on another thread: it must not touch Qt, nor hold a widget.
    """

    progressed = Signal(object)  # what the work last yielded
    finished = Signal(object)  # what it returned
    refused = Signal(object)  # the Message of its InputError

    def __init__(self, parent: QObject, interval: int = 15) -> None:
        super().__init__(parent)
        self._job: Job[Any] | None = None
        self._waiting: Work | None = None
        self._seen: object = None
        self._timer = QTimer(self, interval=interval)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Work) -> None:
        """`work` gives a generator, which can be cancelled wherever it yields."""
        self.cancel()
        self._waiting = work
        self._timer.start()
        self._poll()

    def call(self, function: Callable[[], Any]) -> None:
        """For work that has no place to yield."""

        def work() -> Generator[None, None, Any]:
            yield
            return function()

        self.start(work)

    def wait(self, seconds: float) -> None:
        """Hear from the work now, without running the window's other events."""
        if self.busy and self._job:
            self._job.join(seconds)
            self._poll()

    def cancel(self) -> None:
        self._waiting = None
        self._timer.stop()
        if self._job:
            self._job.cancel()

    def _poll(self) -> None:
        if self._waiting:
            if not (self._job and self._job.alive):
                self._job, self._waiting = Job(self._waiting), None
                _jobs[:] = [job for job in _jobs if job.alive] + [self._job]
            return
        assert self._job
        progress, seen = self._job.progress, self._seen
        self._seen = progress
        if not progress.done:
            if progress is not seen and progress.value is not None:
                self.progressed.emit(progress.value)
            return
        self._timer.stop()
        self._job = self._seen = None
        if isinstance(progress.error, InputError):
            self.refused.emit(progress.error.message)
        elif progress.error:
            raise progress.error  # to the window's handler of unexpected errors
        else:
            self.finished.emit(progress.value)


def cancel_tasks(root: QObject) -> None:
    """Before `root` is deleted."""
    for task in root.findChildren(BackgroundTask):
        task.cancel()


def join_cancelled_jobs() -> None:
    """Before the process ends: a thread that dies inside a library can take it down."""
    for job in _jobs:
        if job.cancelled:
            job.join()
