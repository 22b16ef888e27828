"""The open project, its file and its undo history."""

from collections.abc import Hashable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from nnstudio.core.messages import Message
from nnstudio.core.undo import UndoHistory, Version
from nnstudio.project.project import Project


class Document(QObject):
    opened = Signal()  # another project took this one's place; `changed` follows
    changed = Signal()

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.open(project)

    def open(self, project: Project, path: Path | None = None, modified: bool = False) -> None:
        self.project, self.path, self.history = project, path, UndoHistory(project)
        self._saved: Version | None = None if modified else self.history.present
        self.opened.emit()
        self.changed.emit()

    @property
    def modified(self) -> bool:
        return self.history.present is not self._saved

    def mark_saved(self, path: Path, version: Version | None = None) -> None:
        """`version` is the one that was written, if edits may have come since."""
        self.path, self._saved = path, version or self.history.present
        self.changed.emit()

    def commit(self, project: Project, label: Message, gesture: Hashable = None) -> None:
        self.history.record(project, label, gesture)
        self.show(project)

    def amend(self, project: Project) -> None:
        """Finish the last edit with work that followed from it. It is not a step of its own."""
        modified = self.modified
        self.history.amend(project)
        if not modified:
            self._saved = self.history.present
        self.show(project)

    def show(self, project: Project) -> None:
        """For a change of layout or workspace, which is saved but is not an edit."""
        self.project = project
        self.changed.emit()

    def undo(self) -> None:
        if self.history.undo_label:
            self.show(self.history.undo().replace(layout=self.project.layout))

    def redo(self) -> None:
        if self.history.redo_label:
            self.show(self.history.redo().replace(layout=self.project.layout))
