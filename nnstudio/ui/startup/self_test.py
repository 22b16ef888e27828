"""`nnstudio self-test FOLDER`: the smoke test of an installation, worked through the real window.

It runs a lesson, trains a network, exports a picture and a report, saves, reopens and quits.
"""

import os
import pkgutil
import sys
import time
import traceback
from collections.abc import Callable, Generator
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar
from zipfile import ZipFile

from PySide6.QtCore import QLibraryInfo, QSettings, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QWidget,
)

import nnstudio
from nnstudio.content.languages import languages
from nnstudio.core.messages import InputError, tr
from nnstudio.ui.application import launch
from nnstudio.ui.reports.add_dialog import AddDialog
from nnstudio.ui.reports.words import export_choices
from nnstudio.ui.shell.window import Window

Widget = TypeVar("Widget", bound=QWidget)
Steps = Generator[Callable[[], object], None, None]  # each yields what to wait for
_REPORTS = "report.pdf", "report.docx", "report.html"
_PATIENCE = 240  # seconds for one step: a slow computer may have to compile first


def self_test(folder: Path) -> int:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for earlier in ("Zażółć сеть.nnstudio", "picture.png", *_REPORTS):
            (folder / earlier).unlink(missing_ok=True)
    except OSError as error:
        raise InputError("{problem}", problem=error) from error
    # The user's own settings and recent files are left alone.
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder.absolute()))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    robot = _Robot(folder.absolute())
    status = launch(shown=robot.start) or int(not robot.finished)
    print("The self-test", "failed." if status else "passed.")
    return status


class _Robot:
    def __init__(self, folder: Path) -> None:
        self.folder, self.finished = folder, False
        self._began = self._waiting_since = time.monotonic()
        self._awaited: Callable[[], object] = lambda: True

    def start(self, window: Window) -> None:
        self.window, self.studio = window, window.studio
        window.showNormal()
        window.resize(1366, 768)  # the same pictures on every screen
        self._steps = self._journey()
        sys.excepthook = lambda kind, error, trace: self._fail(error)
        self._timer = QTimer(window, interval=50)
        self._timer.timeout.connect(self._advance)
        self._timer.start()

    def _journey(self) -> Steps:
        yield lambda: self.studio.snapshot
        if recovery := self._shown(QDialog):
            recovery.reject()  # it is offered again at the next start
        self._click(tr("Run"))
        yield lambda: self.studio.snapshot and self.studio.snapshot.position
        self._passed("the opening example moves")
        yield from self._lesson()
        yield from self._training()
        yield from self._export()
        yield from self._report()
        yield from self._save_and_reopen()
        yield from self._parts()
        self._choose("file", tr("Quit"))
        self.finished = not self.window.isVisible()

    def _lesson(self) -> Steps:
        self._choose("lessons", tr("Gallery of lessons…"))
        yield lambda: self._shown(QDialog)
        gallery = self._shown(QDialog)
        assert gallery
        self._photograph("gallery", gallery)
        _tour, first, *_ = gallery.findChildren(QAbstractButton)
        QTest.mouseClick(first, Qt.MouseButton.LeftButton)
        yield lambda: self.studio.project.lesson and self.studio.playback.current
        self._click(tr("Reveal"))
        yield lambda: self.studio.playback.idle
        yield from self._run_to_rest("stationary")
        self._photograph("lesson")
        self._passed("a lesson runs")

    def _run_to_rest(self, outcome: str) -> Steps:
        QTest.keyClick(self.window.transport.speed, Qt.Key.Key_End)
        self._click(tr("Run"))
        yield lambda: self.studio.playback.idle
        verdict = self.studio.snapshot and self.studio.snapshot.verdict
        _check(verdict and verdict.name == outcome, f"the run is not {outcome}")
        shown = time.monotonic() + 1  # the views work out their pictures in the background
        yield lambda: time.monotonic() > shown

    def _training(self) -> Steps:
        self._choose("file", tr("New"))
        self._click(tr("Learning"))
        yield lambda: self.studio.snapshot and self.studio.playback.idle
        yield from self._run_to_rest("solved")
        self._photograph("training")
        self._passed("a network learns")

    def _export(self) -> Steps:
        path = self.folder / "picture.png"
        view = next(pane.front for pane in self.window.page.panes.values() if pane.front)
        self._choose("file", tr("Export"), view.title.translated(), tr("Save picture as PNG…"))
        yield from self._pick(path)
        yield path.exists
        _check(QImage(path).width() > 300, "the picture cannot be read")
        self._passed("a picture is exported")

    def _report(self) -> Steps:
        self._choose("report", tr("Add to report…"))
        yield lambda: self._shown(AddDialog)
        dialog = self._shown(AddDialog)
        assert dialog
        dialog.comment.setPlainText(r"Zażółć сеть: $\sum_j w_{ij} x_j$")
        dialog.accept()
        yield lambda: self.studio.project.report.entries
        for name, (_, command, _) in zip(_REPORTS, export_choices(), strict=True):
            self._choose("report", command)
            yield from self._pick(self.folder / name)
            yield (self.folder / name).exists
            yield lambda: not self._shown(QDialog)
        pdf, word, page = (self.folder / name for name in _REPORTS)
        _check(b"Libertinus" in pdf.read_bytes(), "the PDF lacks its fonts")
        with ZipFile(word) as archive:
            _check(b"<m:oMath>" in archive.read("word/document.xml"), "Word has no equation")
        _check("<math" in page.read_text("utf-8"), "the page has no formula")
        self._passed("a report is exported as PDF, Word and HTML")

    def _save_and_reopen(self) -> Steps:
        path, saved = self.folder / "Zażółć сеть.nnstudio", self.studio.project
        self._choose("file", tr("Save as…"))
        yield from self._pick(path)
        yield lambda: self.studio.document.path == path
        self._choose("file", tr("New"))
        yield lambda: self.studio.document.path is None
        self._choose("file", tr("Open…"))
        yield from self._pick(path)
        yield lambda: self.studio.document.path == path
        _check(self.studio.project == saved, "the project has changed")
        self._passed("a project is saved and reopened")

    def _parts(self) -> Steps:
        """A bundle could lack something that is only loaded when it is first wanted."""
        for module in pkgutil.walk_packages(nnstudio.__path__, "nnstudio."):
            import_module(module.name)
        formula = import_module("ziamath").Latex(r"\sum_j w_{ij} x_j").svg()
        _check("<path" in formula, "a formula is empty")
        pillow = import_module("PIL.Image").open(self.folder / "picture.png")
        pillow.save(self.folder / "picture.gif")
        (self.folder / "table.csv").write_bytes("длина;выход\n0,5;1\n1,5;0\n".encode("cp1251"))
        data = nnstudio.read_dataset(self.folder / "table.csv")  # this needs chardet's models
        _check(data.input_names == ("длина",) and data.inputs[1, 0] == 1.5, "misread")
        import_module("python_calamine")
        qt_texts = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        for code in set(languages()) - {"en"}:
            _check((qt_texts / f"qtbase_{code}.qm").exists(), f"Qt lacks the language {code}")
        self._choose("help", tr("About NN Studio"))
        yield lambda: self._shown(QDialog)
        about = self._shown(QDialog)
        assert about
        self._photograph("about", about)
        about.reject()
        self._passed("every part loads")

    def _advance(self) -> None:
        if self._awaited():
            self._awaited, self._waiting_since = lambda: False, time.monotonic()
            self._awaited = next(self._steps, self._awaited)
        elif time.monotonic() - self._waiting_since > _PATIENCE:
            self._steps.throw(TimeoutError())

    def _shown(self, kind: type[Widget]) -> Widget | None:
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)

    def _click(self, name: str) -> None:
        buttons = self.window.findChildren(QAbstractButton)
        named = [each for each in buttons if each.accessibleName() == name and each.isVisible()]
        QTest.mouseClick(named[0], Qt.MouseButton.LeftButton)

    def _choose(self, menu: str, *path: str) -> None:
        level: Any = self.window.menus[menu]
        for text in path:
            level.aboutToShow.emit()
            entry = {each.text(): each for each in level.actions()}[text]
            level = QMenu.menuInAction(entry)
        entry.trigger()

    def _pick(self, path: Path) -> Steps:
        yield lambda: self._shown(QFileDialog)
        dialog = self._shown(QFileDialog)
        field = dialog and dialog.findChild(QLineEdit, "fileNameEdit")
        assert field
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)

    def _photograph(self, name: str, widget: QWidget | None = None) -> None:
        (widget or self.window).grab().save(str(self.folder / f"{name}.png"))

    def _passed(self, what: str) -> None:
        print(f"{time.monotonic() - self._began:6.1f} s  {what}", flush=True)

    def _fail(self, error: BaseException) -> None:
        traceback.print_exception(error)
        self._photograph("failure")
        print("The self-test failed.", flush=True)
        os._exit(1)  # a question about unsaved work would keep the window open


def _check(condition: object, otherwise: str) -> None:
    if not condition:
        raise RuntimeError(otherwise)
