"""A copy of each window's unsaved work, which outlives a killed process."""

import os
import secrets
import time
from collections.abc import Generator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from nnstudio.core.messages import InputError, Message
from nnstudio.files.disk import write_bytes
from nnstudio.project.file import SUFFIX, load, save
from nnstudio.project.project import Project
from nnstudio.runtime.jobs import Job
from nnstudio.ui.document import Document
from nnstudio.ui.playback import Playback

_SOONEST_MS, _LATEST_MS = 1000, 30_000
_REST = 10  # times as long as the last copy took, so that a large project does not hog the disk


def recovery_folder() -> Path:
    return platformdirs.user_data_path("nnstudio", appauthor=False) / "recovery"


class Copy:
    """A recovery file, and a note of where its project belongs. Its owner holds the lock."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._note = file.with_suffix(".origin")
        self._lock = QLockFile(str(file.with_suffix(".lock")))
        # The system's own lock guards a living owner's. Any other is stale, also one that is
        # empty or that was left on another computer that shares the home folder.
        self._lock.setStaleLockTime(1)

    @classmethod
    def abandoned(cls) -> list["Copy"]:
        """Those of windows that no longer exist, claimed, and the newest first."""
        copies = (cls(file) for file in recovery_folder().glob(f"*{SUFFIX}"))
        claimed = [copy for copy in copies if copy.claim() and copy.file.exists()]
        return sorted(claimed, key=lambda copy: copy.written, reverse=True)

    @property
    def origin(self) -> Path | None:
        return self.noted[0]

    @property
    def noted(self) -> tuple[Path | None, str]:
        """The project's own file, and the digest that it had when the work began."""
        try:
            digest, _, path = os.fsdecode(self._note.read_bytes()).rpartition("\0")
        except (OSError, ValueError):
            return None, ""
        return Path(path) if path else None, digest

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime)

    def claim(self) -> bool:
        with suppress(OSError):  # writing will name the cause
            self.file.parent.mkdir(0o700, parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, project: Project, origin: Path | None, digest: str) -> None:
        if (origin, digest) != self.noted:
            write_bytes(self._note, os.fsencode(f"{digest}\0{origin or ''}"))
        save(project, self.file)

    def discard(self) -> None:
        for file in (self.file, self._note):
            with suppress(OSError):
                file.unlink()
        self.release()


class Autosave(QObject):
    failed = Signal(object)  # a Message

    def __init__(self, document: Document, playback: Playback, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._playback = document, playback
        self._copy: Copy | None = None
        self._copied: tuple[Project, object] | None = None
        self._job: Job[float] | None = None
        self._warned = self._closed = False
        self._timer = QTimer(self, singleShot=True, interval=_SOONEST_MS)
        self._timer.timeout.connect(self._write)
        document.opened.connect(self._discard)
        playback.advanced.connect(self.follow)

    def follow(self) -> None:
        if not self._document.modified:
            self._discard()
        elif not self._timer.isActive() and not self._closed:
            self._timer.start()

    def write_now(self) -> None:
        for _ in range(2):  # wait for an earlier copy, and then for this one
            if self._job:
                self._job.join()
            self._write()

    def restore(self, copy: Copy) -> None:
        """Open an abandoned copy, and keep it as this window's own."""
        origin, digest = copy.noted
        self._document.open(load(copy.file), origin, modified=True, digest=digest)
        self._copy = copy

    def close(self) -> None:
        self._closed = True
        self._discard()

    def _write(self) -> None:
        if self._job and not self._job.progress.done:
            self._timer.start()
            return
        self._take_outcome()
        document = self._document
        origin, digest = document.path, document.digest
        moments = {
            key: (run.position, run.end, run.marks) for key, run in self._playback.runs.items()
        }
        state = origin, digest, moments
        if self._closed or not document.modified or self._holds(document.project, state):
            return
        project = document.saved_project()
        copy = self._copy = self._copy or Copy(
            recovery_folder() / f"{secrets.token_hex(8)}{SUFFIX}"
        )
        copy.claim()

        def work() -> Generator[None, None, float]:
            began = time.perf_counter()
            copy.write(project, origin, digest)
            yield
            return time.perf_counter() - began

        self._copied, self._job = (document.project, state), Job(work)
        self._timer.start()  # to hear how it went

    def _holds(self, project: Project, state: object) -> bool:
        """A window on another computer may have taken the copy for an abandoned one."""
        copied, there = self._copied, self._copy and self._copy.file.exists()
        return bool(there and copied and copied[0] is project and copied[1] == state)

    def _take_outcome(self) -> None:
        job, self._job = self._job, None
        if job is None:
            return
        seconds, error = job.progress.value or 0, job.progress.error
        rest = _LATEST_MS if error else round(1000 * _REST * seconds)
        self._timer.setInterval(min(max(rest, _SOONEST_MS), _LATEST_MS))
        if error and not isinstance(error, InputError):
            raise error
        if isinstance(error, InputError):
            self._copied = None
            if not self._warned:
                self.failed.emit(
                    Message(
                        "Autosave failed, so save your work yourself. {cause}", cause=error.message
                    )
                )
        self._warned = error is not None

    def _discard(self) -> None:
        self._timer.stop()
        self._timer.setInterval(_SOONEST_MS)
        if self._job:
            self._job.join()
        if self._copy:
            self._copy.discard()
        self._copy = self._copied = self._job = None
