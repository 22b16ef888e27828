"""What every part of a window shares: the document, the run, and what the user points at."""

from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import InputError, Message
from nnstudio.core.values import replace_at
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.document import Document
from nnstudio.ui.playback import Playback
from nnstudio.ui.prediction import Prediction
from nnstudio.ui.task import BackgroundTask


class Studio(QObject):
    """Connect to its signals with methods of widgets, never lambdas: widgets are rebuilt."""

    changed = Signal()  # the project
    advanced = Signal()  # the snapshot
    pointed = Signal()
    noticed = Signal(object, object, bool)  # a Message, the widget that caused it, is it an error
    import_wanted = Signal(object)  # the user asks to import a file of this Kind

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.playback = Playback(self)
        self.document = Document(project, self.playback, self)
        self.target: Hashable = None  # a neuron or a weight, as the workspace names them
        self._slow = BackgroundTask(self)
        self._slow_edits: list[tuple[Message, Callable[[Any], Any], QWidget | None]] = []
        self._slow.finished.connect(self._finish_slow_edit)
        self._slow.refused.connect(self._refuse_slow_edit)
        self.document.opened.connect(self._on_opened)
        self.document.changed.connect(self.changed)
        self.prediction = Prediction(self.playback, self)
        self.prediction.changed.connect(self.advanced)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def snapshot(self) -> Snapshot | None:
        """The latest of the workspace on screen. It may be an edit or two behind the project."""
        snapshot = self.prediction.snapshot
        shown = snapshot and snapshot.project.workspace == self.project.workspace
        return snapshot if shown else None

    def edit(
        self,
        label: Message,
        change: Callable[[Project], Project],
        source: QWidget | None = None,
        gesture: Hashable = None,
    ) -> bool:
        """Make an edit that can be undone, or say beside `source` why it is refused."""
        try:
            edited = change(self.project)
        except InputError as error:
            self.complain(error.message, source)
            return False
        if edited != self.project:
            self.document.commit(edited, label, gesture)
        return True

    def edit_setup(
        self,
        label: Message,
        change: Callable[[Any], Any],
        source: QWidget | None = None,
        gesture: Hashable = None,
    ) -> bool:
        """`edit`, for a change to the setup of the workspace on screen."""

        def change_project(project: Project) -> Project:
            return project.with_setup(change(project.setup))

        return self.edit(label, change_project, source, gesture)

    def edit_afresh(
        self, label: Message, change: Callable[[Any], Any], source: QWidget | None = None
    ) -> bool:
        """`edit_setup`, with a new run even if the present one could go on."""
        try:
            project = self.project.with_setup(change(self.project.setup))
        except InputError as error:
            self.complain(error.message, source)
            return False
        if project != self.project or self._run_was_changed():
            self.document.commit(project, label, runs={project.workspace: None})
        else:
            self.playback.rewind()
        return True

    def rewind(self) -> None:
        """To the start of the present settings' run. Undo brings back the changes on the way."""
        self.playback.pause()
        self.edit_afresh(Message("Rewind"), lambda setup: setup)

    def run_or_pause(self) -> None:
        snapshot = self.snapshot
        ended = snapshot and snapshot.ending and not snapshot.running and self.playback.current
        if ended and self._run_was_changed():
            self.rewind()
            self.playback.run()
        else:
            self.playback.toggle()

    def _run_was_changed(self) -> bool:
        run = self.playback.runs.get(self.project.workspace)
        if not (run and run.end):
            return False
        return bool(run.marks) or not run.is_of(self.project.setup, self.project.seed)

    def edit_slowly(
        self, label: Message, change: Callable[[Project], Project], source: QWidget | None = None
    ) -> None:
        """`edit` on another thread, for a change that would hold the window."""
        self._slow_edits.append((label, change, source))
        if len(self._slow_edits) == 1:
            self._start_slow_edit()

    def arrange(self, **layout: Any) -> None:
        """Change fields of the project's `Layout`."""
        self.document.show(
            replace_at(self.project, "layout", self.project.layout.replace(**layout))
        )

    def point(self, target: Hashable) -> None:
        if target != self.target:
            self.target = target
            self.pointed.emit()

    def complain(self, message: Message, source: QWidget | None = None) -> None:
        self.noticed.emit(message, source, True)

    def inform(self, message: Message, source: QWidget | None = None) -> None:
        self.noticed.emit(message, source, False)

    def _on_opened(self) -> None:
        self._slow.cancel()
        self._slow_edits.clear()
        self.target = None

    def _start_slow_edit(self) -> None:
        if self._slow_edits:
            project, change = self.project, self._slow_edits[0][1]
            self._slow.call(lambda: (project, change(project)))

    def _finish_slow_edit(self, versions: tuple[Project, Project]) -> None:
        if versions[0] is self.project:  # otherwise it is made again, on top of the newer edit
            self.document.commit(versions[1], self._slow_edits.pop(0)[0])
        self._start_slow_edit()

    def _refuse_slow_edit(self, message: Message) -> None:
        self.complain(message, self._slow_edits.pop(0)[2])
        self._start_slow_edit()
