"""Exporting views and weights."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QObject
from PySide6.QtWidgets import QApplication, QMenu

from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.files.disk import write_bytes
from nnstudio.files.export import table_text, write_table
from nnstudio.ui.files import pictures
from nnstudio.ui.files.asking import choose_target, file_name
from nnstudio.ui.files.recording import Recording
from nnstudio.ui.shell.window import Window
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.view import View
from nnstudio.ui.workspace import FileExport

_MOST_COPIED = 2_000_000  # cells


def decimal_mark() -> str:
    """The one that the user's spreadsheet expects, whatever the window's language."""
    return "," if QLocale.system().decimalPoint() == "," else "."


class Exports(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._studio = window, window.studio

    def list_all(self, menu: QMenu) -> None:
        for earlier in menu.findChildren(QMenu):
            earlier.deleteLater()
        menu.clear()
        for pane in self._window.page.panes.values():
            if pane.front and pane.isVisible() and not pane.folded:
                self.list_for_view(menu.addMenu(pane.front.title.translated()), pane.front)
        menu.addSeparator()
        for export in self._window.page.workspace.exports(self._studio):
            menu.addAction(export.entry, partial(self._export_file, export))

    def list_for_view(self, menu: QMenu, view: View) -> None:
        numbers = type(view).table is not View.table
        entries: list[tuple[str, Callable[[View], None], bool]] = [
            (tr("Save picture as PNG…"), partial(self._export_picture, suffix=".png"), True),
            (tr("Save picture as SVG…"), partial(self._export_picture, suffix=".svg"), True),
            (tr("Save numbers as CSV…"), self._export_numbers, numbers),
            (tr("Save the run as GIF…"), self._export_run, view.follows_run),
            (tr("Copy picture"), self._copy_picture, True),
            (tr("Copy numbers"), self._copy_numbers, numbers),
        ]
        for text, act, offered in entries:
            menu.addAction(text, partial(act, view)).setEnabled(offered and view.showing)

    def _choose(
        self, name: str, formats: Mapping[str, str], take: Callable[[Path], object]
    ) -> None:
        project = self._studio.document.path
        name = file_name(f"{project.stem} – {name}" if project else name)
        choose_target(self._window, tr("Export"), name, formats, take)

    def _export(self, name: str, formats: Mapping[str, str], write: Callable[[Path], None]) -> None:
        """`write` runs on another thread."""
        self._choose(name, formats, partial(self._write, write))

    def _write(self, write: Callable[[Path], None], path: Path) -> None:
        task = BackgroundTask(self)
        task.finished.connect(lambda _: self._report(path))
        task.refused.connect(self._studio.complain)
        for ended in (task.finished, task.refused):
            ended.connect(task.deleteLater)
        task.call(lambda: write(path))

    def _report(self, path: Path) -> None:
        self._studio.inform(Message("Saved “{name}”.", name=path.name))

    def _export_picture(self, view: View, suffix: str) -> None:
        title = view.title.translated()  # drawn now: a run goes on while a name is being chosen
        drawn = (
            pictures.image(view.canvas) if suffix == ".png" else pictures.svg(view.canvas, title)
        )

        def save(path: Path) -> None:
            data = drawn if isinstance(drawn, bytes) else pictures.png_of(drawn)
            self._write(lambda path: write_bytes(path, data), path)

        self._choose(title, {suffix: suffix[1:].upper()}, save)

    def _export_numbers(self, view: View) -> None:
        if table := self._table(view):
            write = partial(write_table, table, decimal=decimal_mark())
            self._export(view.title.translated(), {".csv": "CSV"}, write)

    def _export_file(self, export: FileExport) -> None:
        decimal = decimal_mark()
        self._export(export.name, export.formats, lambda path: export.write(path, decimal))

    def _export_run(self, view: View) -> None:
        snapshot = self._studio.snapshot
        if snapshot is None or snapshot.span[0] == snapshot.span[1]:
            self._studio.complain(Message("Run first. The animation shows the run so far."), view)
            return
        self._studio.playback.pause()

        def record(path: Path) -> None:
            recording = Recording(self._window, view, path)
            recording.saved.connect(self._report)
            recording.open()

        self._choose(view.title.translated(), {".gif": "GIF"}, record)

    def _copy_picture(self, view: View) -> None:
        QApplication.clipboard().setImage(pictures.image(view.canvas))
        self._studio.inform(Message("The picture is on the clipboard."), view)

    def _copy_numbers(self, view: View) -> None:
        if not (table := self._table(view)):
            return
        if len(table.rows) * len(table.rows[0]) > _MOST_COPIED:
            self._studio.complain(Message("These are too many to copy. Save them as CSV."), view)
            return
        QApplication.clipboard().setText(table_text(table, decimal_mark()))
        self._studio.inform(Message("The numbers are on the clipboard."), view)

    def _table(self, view: View) -> Table | None:
        table = view.table()
        if table is None or not len(table.rows):
            self._studio.complain(Message("This view has no numbers yet."), view)
            return None
        return table
