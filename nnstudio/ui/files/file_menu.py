"""The File menu."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog

from nnstudio.files.matrices import parse_matrix
from nnstudio.files.patterns import read_pattern_set
from nnstudio.files.project_file import SUFFIX, load, save
from nnstudio.model.messages import InputError, tr
from nnstudio.model.patterns import Pattern
from nnstudio.model.project import Project
from nnstudio.ui.recurrent.inputs import take_matrix, take_patterns
from nnstudio.ui.shell.feature import Feature

if TYPE_CHECKING:
    from nnstudio.ui.shell.window import Window

_KEYS = QKeySequence.StandardKey


class FileMenu(Feature):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.studio.patterns_wanted.connect(self.choose_patterns)

    def populate(self) -> None:
        add = self.window.add_action
        add("file", tr("New"), lambda: self.replace(Project()), _KEYS.New)
        add("file", tr("Open…"), self.choose, _KEYS.Open)
        add("file", tr("Import…"), self.choose, "Ctrl+I")
        add("file", tr("Save"), self.save, _KEYS.Save)
        add("file", tr("Quit"), self.window.close, "Ctrl+Q")

    def replace(self, project: Project, path: Path | None = None) -> bool:
        """Put another project in the window. False if the user keeps the present one."""
        self.studio.document.open(project, path)
        return True

    def choose(self) -> None:
        if name := QFileDialog.getOpenFileName(self.window)[0]:
            self.open(Path(name))

    def choose_patterns(self) -> None:
        self.choose()

    def open(self, path: Path) -> None:
        """Open a project, or import any other file."""
        try:
            if path.suffix.lower() == SUFFIX:
                self.replace(load(path), path)
                return
            found = read_pattern_set(path)
            names = found.names or [str(k + 1) for k in range(len(found.pixels))]
            take_patterns(self.studio, list(map(Pattern, names, found.pixels)), found.columns)
        except InputError as error:
            self.studio.complain(error.message)

    def paste(self) -> None:
        """A paste that no table or field has taken."""
        try:
            take_matrix(self.studio, parse_matrix(QApplication.clipboard().text()), self.window)
        except InputError as error:
            self.studio.complain(error.message)

    def save(self) -> None:
        document = self.studio.document
        if name := document.path or QFileDialog.getSaveFileName(self.window)[0]:
            try:
                save(document.project, Path(name).with_suffix(SUFFIX))
                document.mark_saved(Path(name).with_suffix(SUFFIX))
            except InputError as error:
                self.studio.complain(error.message)
