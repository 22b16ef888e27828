"""The File menu, and files that are dropped or pasted."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QDropEvent, QImage, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from nnstudio.core.footprint import saved_bytes
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.families import FAMILIES
from nnstudio.files.imports import Choices, ImportPreview, understand
from nnstudio.files.kinds import Kind
from nnstudio.files.source import Source, open_source, read_source, text_source
from nnstudio.project import file as project_file
from nnstudio.project.file import SUFFIX, is_project, load, save
from nnstudio.project.importers import importers
from nnstudio.project.project import Project
from nnstudio.teaching.lesson_edits import has_only_scenes
from nnstudio.ui.files.asking import ask, choose_files, choose_target
from nnstudio.ui.files.autosave import Autosave
from nnstudio.ui.files.exports import Exports
from nnstudio.ui.files.import_dialog import ImportDialog, take_result
from nnstudio.ui.files.pictures import png_of
from nnstudio.ui.shell.window import Feature, Window
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import finish_typing
from nnstudio.ui.widgets.shortening import shortened

Then = Callable[[], object]
_KEYS = QKeySequence.StandardKey
_TABLES = (
    "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.ods *.npy *.npz *.m *.mat *.pat *.tex *.json "
    "*.arff *.dt *.train *.test"
)
_IMAGES = "*.png *.jpg *.jpeg *.gif *.bmp *.tif *.tiff *.webp *.pbm *.pgm"
_MOST_RECENT = 8
_SHORT_TEXT = 5000  # characters
_AT_ONCE = 4_000_000  # bytes


class FileMenu(Feature):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.autosave = Autosave(self.studio.document, self.studio.playback, self)
        self.autosave.failed.connect(self.studio.complain)
        self.exports = Exports(window)
        self._leaving = False
        self._saved: Project | None = None  # as it last was with nothing to save
        self.studio.document.opened.connect(self._forget_saved)
        self.studio.import_wanted.connect(self.choose_import)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def populate(self) -> None:
        add, menu = partial(self.window.add_action, "file"), self.window.menus["file"]
        add(
            tr("New"),
            lambda: self.replace(_new_project(self.studio.project)),
            _KEYS.New,
        )
        add(tr("Open…"), self.choose, _KEYS.Open)
        recent = menu.addMenu(tr("Open recent"))
        recent.aboutToShow.connect(lambda: self._list_recent(recent))
        menu.addSeparator()
        add(tr("Save"), self.save, _KEYS.Save)
        add(tr("Save as…"), self.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        add(tr("Import…"), self.choose_import, "Ctrl+I")
        add(tr("Import from clipboard…"), self.paste, "Ctrl+Shift+V")
        exports = menu.addMenu(tr("Export"))
        exports.aboutToShow.connect(lambda: self.exports.list_all(exports))
        menu.addSeparator()
        add(tr("Quit"), self.window.close, "Ctrl+Q")

    def follow(self) -> None:
        self.autosave.follow()
        if not self.studio.document.modified:
            self._saved = self.studio.project

    def add_view_actions(self, menu: QMenu, view: View) -> None:
        self.exports.list_for_view(menu, view)

    def may_close(self) -> bool:
        finish_typing()
        if self._leaving or not self.studio.document.modified:
            return True
        self._ask_to_save(self.close_without_saving)
        return False

    def close(self) -> None:
        self.autosave.close()

    def replace(
        self, project: Project, path: Path | None = None, then: Then | None = None, digest: str = ""
    ) -> bool:
        """Put another project in the window, and call `then`. False if the user is asked first."""

        def go_on() -> None:
            self.studio.document.open(project, path, digest=digest)
            if path:
                self._note(path)
            if then:
                then()

        finish_typing()
        carried = bool(self.studio.project.report.entries) and takes_the_report(project, path)
        if self.studio.document.modified and not (carried and self._only_the_report_is_unsaved()):
            self._ask_to_save(go_on, carried)
            return False
        go_on()
        return True

    def choose(self) -> None:
        filters = [_filter(tr("Projects"), f"*{SUFFIX}"), *_import_filters()]
        choose_files(self.window, tr("Open"), filters, self.open_all)

    def choose_import(self, kind: Kind | None = None) -> None:
        take = partial(self.open_all, kind=kind)
        choose_files(self.window, tr("Import"), _import_filters(), take)

    def open(self, path: Path) -> None:
        """Open a project, or preview any other file for import."""
        self.open_all([path])

    def open_all(self, paths: Sequence[Path], kind: Kind | None = None) -> None:
        if not is_project(paths[0]):
            name = paths[0].name + (", …" if paths[1:] else "")
            self._preview(name, lambda: [open_source(path) for path in paths], kind)
            return
        path = paths[0].absolute()
        self._on_disk(
            _size(path),
            lambda: (project_file.digest(path), load(path)),
            lambda read: self.replace(read[1], path, digest=read[0]),
            self.studio.complain,
        )

    def paste_into_window(self) -> None:
        """A paste that no table or field has taken. What is plain needs no preview."""
        preview = _understood(QApplication.clipboard().text(), self.studio.project)
        if preview.plain and preview.family == self.studio.project.workspace:
            take_result(preview, self.studio, self.window)
        else:
            self.paste()

    def paste(self) -> None:
        """Preview what is on the clipboard."""
        content = QApplication.clipboard().mimeData()
        if opening := content and self._opening(content, tr("Clipboard")):
            opening()
        else:
            self.studio.complain(Message("The clipboard holds no table, image or file."))

    def save(self, then: Then | None = None) -> None:
        """`then` is called only once the project is safely on disk."""
        path = self.studio.document.path
        if path is None:
            self.save_as(then)
            return
        self._on_disk(
            _size(path),
            partial(project_file.digest, path),
            partial(self._write_if_unchanged, path, then),
            self.studio.complain,
        )

    def _write_if_unchanged(self, path: Path, then: Then | None, found: str) -> None:
        if path != self.studio.document.path:  # a large file leaves time to open something else
            return
        if found in ("", self.studio.document.digest):
            self._write(path, then)
        else:
            ask(
                self.window,
                tr("Another window or program has changed “{name}”.", name=path.name),
                tr("If you replace it, those changes will be lost."),
                {
                    tr("Save elsewhere…"): lambda: self.save_as(then),
                    tr("Replace"): lambda: self._write(path, then),
                },
                warn=True,
            )

    def save_as(self, then: Then | None = None) -> None:
        name = self.studio.document.path or tr("Untitled") + SUFFIX
        formats = {SUFFIX: tr("Projects")}
        choose_target(self.window, tr("Save as"), name, formats, lambda to: self._write(to, then))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # which covers entering and moving too
            return False
        if opening := self._opening(event.mimeData(), tr("Dropped data")):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
            event.accept()
            if event.type() == QEvent.Type.Drop:
                QTimer.singleShot(0, self, opening)  # after the drag's source is set free
        return opening is not None

    def _opening(self, content: QMimeData, name: str) -> Then | None:
        if paths := [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]:
            return lambda: self.open_all(paths)
        # Spreadsheets offer a picture of the copied cells beside their text.
        if (text := content.text()).strip() and not (content.hasUrls() and content.hasImage()):
            return lambda: self._preview(name, lambda: [text_source(text, name)])
        if content.hasImage():
            picture = QImage(content.imageData())

            def preview() -> None:
                data = png_of(picture)
                self._preview(name, lambda: [read_source(io.BytesIO(data), name)])

            return preview
        return None

    def _preview(
        self, name: str, read: Callable[[], list[Source]], kind: Kind | None = None
    ) -> None:
        ImportDialog(self.window, self.studio, name, read, kind).open()

    def _write(self, path: Path, then: Then | None) -> None:
        finish_typing()
        document = self.studio.document
        project = document.saved_project()
        history, version = document.history, document.history.present

        def write() -> str:
            save(project, path)
            return project_file.digest(path)

        def saved(digest: str) -> None:
            if document.history is history:  # a large save leaves time to open something else
                document.digest = digest
                document.mark_saved(path, version, project.runs)
                self._note(path)
                if then:
                    self._ask_to_save(then) if document.modified else then()

        def failed(cause: Message) -> None:
            elsewhere = {tr("Save elsewhere…"): lambda: self.save_as(then)}
            ask(self.window, cause.translated(), "", elsewhere, warn=True)

        self._on_disk(saved_bytes(project, set()), write, saved, failed)

    def _on_disk(
        self,
        size: int,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Message], object],
    ) -> None:
        """Read or write `size` bytes: a few at once, and many on another thread."""
        if size > _AT_ONCE:
            task = BackgroundTask(self)
            self.window.setCursor(Qt.CursorShape.BusyCursor)
            for ended, answer in ((task.finished, done), (task.refused, failed)):
                ended.connect(self.window.unsetCursor)
                ended.connect(answer)
                ended.connect(task.deleteLater)
            task.call(work)
            return
        try:
            result = work()
        except InputError as error:
            failed(error.message)
        else:
            done(result)

    def _note(self, path: Path) -> None:
        paths = list(dict.fromkeys([str(path), *_recent()]))[:_MOST_RECENT]
        QSettings().setValue("recent", "\n".join(paths))

    def _forget_saved(self) -> None:
        self._saved = None

    def _only_the_report_is_unsaved(self) -> bool:
        """The scenes that a lesson sets are not the user's work."""
        project, saved = self.studio.project, self._saved
        if saved is None or project.lesson != saved.lesson or self.studio.document.trained:
            return False
        return has_only_scenes(project, saved, FAMILIES)

    def _ask_to_save(self, then: Then, report_stays: bool = False) -> None:
        self.studio.playback.pause()
        self.autosave.write_now()  # the computer may be shutting down, and not wait for an answer
        path = self.studio.document.path
        ask(
            self.window,
            tr("Save the changes to “{name}”?", name=path.stem if path else tr("Untitled")),
            tr("Your report will be kept. If you do not save the other changes, they will be lost.")
            if report_stays
            else tr("If you do not save them, they will be lost."),
            {tr("Save"): lambda: self.save(then), tr("Do not save"): then},
        )

    def close_without_saving(self) -> None:
        self._leaving = True
        self._leaving = self.window.close()

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in map(Path, _recent()):
            entry = menu.addAction(
                shortened(path.name).replace("&", "&&"), partial(self.open, path)
            )
            entry.setStatusTip(str(path))
        if menu.isEmpty():
            menu.addAction(tr("No recent projects")).setEnabled(False)


def _understood(text: str, project: Project) -> ImportPreview:
    """Of a text that is short enough to read without leaving the window's thread."""
    if 0 < len(text) <= _SHORT_TEXT:
        with suppress(InputError):
            return understand([text_source(text)], Choices(), importers(project))
    return ImportPreview()


def _new_project(like: Project) -> Project:
    return Project().with_setup(like.setup.empty())


def takes_the_report(project: Project, path: Path | None) -> bool:
    """Whether the report comes along into a project: a lesson, but not a file or a new one."""
    return not (path or project.report.entries or project == _new_project(project))


def _filter(name: str, patterns: str) -> str:
    return f"{name} ({patterns} {patterns.upper()})"


def _import_filters() -> list[str]:
    return [_filter(tr("Tables and images"), f"{_TABLES} {_IMAGES}")]


def _recent() -> list[str]:
    return str(QSettings().value("recent", "")).splitlines()


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:  # reading it will say why
        return 0
