"""The report's items, to read, reorder, comment on and remove."""

from collections.abc import Callable, Hashable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidget, QWidget

from nnstudio.core.blocks import Words
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.project.file import SUFFIX, load
from nnstudio.project.report import Report
from nnstudio.teaching.report_layout import description_blocks, entry_blocks
from nnstudio.ui.files.asking import choose_files
from nnstudio.ui.reports.preview import DocumentPreview, comment_field
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.controls import button, described, label, row
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.widgets.notice import notify


class ReviewDialog(Dialog):
    """Every change is an edit of the project at once."""

    export_wanted = Signal(str, QWidget)  # the suffix, and this dialog
    entry_wanted = Signal(object)  # the Entry to bring back

    def __init__(self, studio: Studio, parent: QWidget) -> None:
        super().__init__(parent, tr("Report"))
        self._studio = studio
        self._showing = False
        self.resize(1020, 660)
        self.name = self._field(tr("Report title"), tr("The heading of the whole report."))
        self.name.setPlaceholderText(tr("Lab report"))
        self.author = self._field(
            tr("Author"), tr("Your name and group, as they are to be printed.")
        )
        self.title = self._field(tr("Title"), tr("The heading of this item."))
        self.items = described(QListWidget(), tr("Items"), tr("The report's items, in order."))
        self.preview, self.comment = DocumentPreview(), comment_field()
        self.name.textEdited.connect(lambda text: self._type("title", text))
        self.author.textEdited.connect(lambda text: self._type("author", text))
        self.title.textEdited.connect(lambda text: self._type("title", text, self._place))
        self.comment.textChanged.connect(
            lambda: self._type("comment", self.comment.toPlainText(), self._place)
        )
        self.items.currentRowChanged.connect(self._follow)
        self._lay_out()
        keys, document = QKeySequence.StandardKey, self._studio.document
        QShortcut(keys.Undo, self, self._undo)
        QShortcut(keys.Redo, self, document.redo)
        QShortcut(keys.Delete, self.items, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        self._opened_at = document.history.present
        self._studio.changed.connect(self._follow)
        self._follow()
        (self.items if self._report.author else self.author).setFocus()

    def _lay_out(self) -> None:
        self._up = button(tr("Move up"), tr("Move it up."), lambda: self._move(-1), "arrow-up")
        self._down = button(
            tr("Move down"), tr("Move it down."), lambda: self._move(1), "arrow-down"
        )
        self._bin = button(tr("Remove"), tr("Remove this item."), self._remove, "delete-outline")
        self._back = button(tr("Undo"), tr("Undo the last change made here."), self._undo, "undo")
        tip = tr("Put this item's settings and seed back in the window. It can be undone.")
        self._restore = button(tr("Bring back its settings"), tip, self._bring_back)
        tip = tr("Add the items of another project's report to this one.")
        merge = button(tr("Add from a project…"), tip, self._choose_project)
        self._exports = [
            button(
                tr("Export as HTML…"),
                tr("One file, for any browser."),
                lambda: self.export_wanted.emit(".html", self),
            ),
            button(
                tr("Export as PDF…"),
                tr("A4 pages, to print or hand in."),
                lambda: self.export_wanted.emit(".pdf", self),
            ),
        ]
        close = button(tr("Close"), tr("The changes are kept in the project."), self.accept)
        heading = (label(tr("Report title")), self.name, label(tr("Author")), self.author)
        grid = QGridLayout(self)
        grid.addWidget(row(*heading), 0, 0, 1, 2)
        grid.addWidget(row(self._up, self._down, self._bin, QWidget(), self._back, stretch=3), 1, 0)
        grid.addWidget(row(label(tr("Title")), self.title, self._restore, stretch=1), 1, 1)
        grid.addWidget(self.items, 2, 0, 2, 1)
        grid.addWidget(self.preview, 2, 1)
        grid.addWidget(self.comment, 3, 1)
        grid.addWidget(row(merge, QWidget(), *self._exports, close, stretch=1), 4, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 3)
        grid.setRowStretch(2, 1)

    @staticmethod
    def _field(name: str, tip: str) -> QLineEdit:
        return described(QLineEdit(maxLength=200), name, tip)

    @property
    def _report(self) -> Report:
        return self._studio.project.report

    @property
    def _place(self) -> int:
        return self.items.currentRow()

    def _follow(self) -> None:
        if self._showing:
            return
        self._showing, report = True, self._report
        count = len(report.entries)
        place = min(max(self._place, 0), count - 1)
        names = [f"{k + 1}. {entry.title}" for k, entry in enumerate(report.entries)]
        if names != [self.items.item(k).text() for k in range(self.items.count())]:
            self.items.clear()
            self.items.addItems(names)
        self.items.setCurrentRow(place)
        entry = report.entries[place] if count else None
        shown = {self.name: report.title, self.author: report.author}
        for field, text in (shown | {self.title: entry.title if entry else ""}).items():
            if field.text() != text:
                field.setText(text)
        if self.comment.toPlainText() != (comment := entry.comment if entry else ""):
            self.comment.setPlainText(comment)
        if entry:
            blocks = entry_blocks(entry.replace(comment=""))
            self.preview.show_blocks(blocks + description_blocks(entry.description, []))
        else:
            self.preview.show_blocks([Words(nothing_added().translated())])
        for widget in (self.title, self.comment, self._bin, *self._exports):
            widget.setEnabled(bool(entry))
        self._up.setEnabled(place > 0)
        self._down.setEnabled(place < count - 1)
        self._restore.setEnabled(bool(entry and entry.scene))
        self._back.setEnabled(self._studio.document.history.present is not self._opened_at)
        self._showing = False

    def _edit(
        self, what: Message, change: Callable[[Report], Report], gesture: Hashable = None
    ) -> None:
        try:
            report = change(self._report)
        except InputError as error:
            notify(error.message, self.preview)
            self._follow()
        else:
            self._studio.edit(what, lambda project: project.replace(report=report), None, gesture)

    def _type(self, name: str, text: str, place: int | None = None) -> None:
        def change(report: Report) -> Report:
            if place is None:
                return report.replace(**{name: text})
            return report.changing(place, **{name: text})

        if not self._showing:
            self._edit(Message("Edit the report"), change, (id(self._opened_at), name, place))

    def _move(self, by: int) -> None:
        place = self._place
        self._edit(Message("Reorder the report"), lambda report: report.moving(place, place + by))
        self.items.setCurrentRow(place + by)

    def _remove(self) -> None:
        if self._report.entries:
            self._edit(Message("Remove from report"), lambda report: report.without(self._place))

    def _undo(self) -> None:
        """No further back than the dialog's opening: other edits would be undone unseen."""
        if self._back.isEnabled():
            self._studio.document.undo()

    def _bring_back(self) -> None:
        entry = self._report.entries[self._place]
        self.accept()
        self.entry_wanted.emit(entry)

    def _choose_project(self) -> None:
        def merge(paths: list[Path]) -> None:
            def change(report: Report) -> Report:
                found = [entry for path in paths for entry in load(path).report.entries]
                if not (new := [entry for entry in found if entry not in report.entries]):
                    raise InputError("That project's report has no further items.")
                return report.adding(*new)

            self._edit(Message("Add to report"), change)

        choose_files(self, tr("Add from a project"), [f"{tr('Projects')} (*{SUFFIX})"], merge)


def nothing_added() -> Message:
    return Message(
        "Nothing has been added yet. Point at a view and press Ctrl+R, or choose “Add to report” "
        "under its ⋯ button."
    )
