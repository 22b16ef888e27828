"""The report's items, to read, reorder, comment on and remove."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from nnstudio.core.blocks import Block, Words
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.project.file import SUFFIX, load
from nnstudio.project.report import Entry, Report
from nnstudio.teaching.report_layout import entry_blocks
from nnstudio.ui.files.asking import choose_files
from nnstudio.ui.reports.preview import DocumentPreview, caption_field, comment_field, heading_box
from nnstudio.ui.reports.words import export_choices, nothing_added
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import font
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
        self.author = self._field(tr("Author"), tr("Your name, as it is to be printed."))
        tip = tr("It is printed at the top of the report, unless it is empty.")
        self.heading = {
            "title": self.name,
            "course": self._field(tr("Course"), tip),
            "author": self.author,
            "group": self._field(tr("Group"), tip),
            "variant": self._field(tr("Variant"), tip),
        }
        self.caption, self.headed = caption_field(), heading_box()
        self.title = self._field(tr("Title"), tr("The heading of this item."))
        self.items = described(QListWidget(), tr("Items"), tr("The report's items, in order."))
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.preview, self.comment = DocumentPreview(), comment_field()
        for name, field in self.heading.items():
            field.textEdited.connect(partial(self._type, name))
        self.caption.textEdited.connect(lambda text: self._type("caption", text, self._place))
        self.headed.clicked.connect(lambda ticked: self._type("headed", ticked, self._place))
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._show_preview)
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
        tip = tr("Put a heading, paragraphs or formulas of your own after this item.")
        text = button(tr("Add text"), tip, self._add_text)
        self._exports = [
            button(name, tip, partial(self.export_wanted.emit, suffix, self))
            for suffix, name, tip in export_choices()
        ]
        close = button(tr("Close"), tr("The changes are kept in the project."), self.accept)
        heading = QGridLayout()
        for place, (field, share) in enumerate(
            zip(self.heading.values(), (5, 4, 4, 2, 1), strict=True)
        ):
            heading.addWidget(label(field.accessibleName(), muted=True), 0, place)
            heading.addWidget(field, 1, place)
            heading.setColumnStretch(place, share)
        heading.setHorizontalSpacing(8)
        heading.setVerticalSpacing(1)
        self._names = QFormLayout()
        self._names.addRow(tr("Title"), row(self.title, self.headed, self._restore, stretch=0))
        self._names.addRow(tr("Caption"), self.caption)
        listing, item = QVBoxLayout(), QVBoxLayout()
        tools = text, QWidget(), self._up, self._down, self._bin, self._back
        for layout in (self._names, listing, item):
            layout.setSpacing(6)
        listing.addWidget(row(*tools, stretch=1))
        listing.addWidget(self.items)
        item.addLayout(self._names)
        item.addWidget(self.preview, 1)
        item.addWidget(self.comment)
        grid = QGridLayout(self)
        grid.setVerticalSpacing(12)
        grid.addLayout(heading, 0, 0, 1, 2)
        grid.addLayout(listing, 1, 0)
        grid.addLayout(item, 1, 1)
        grid.addWidget(row(merge, QWidget(), *self._exports, close, stretch=1), 2, 0, 1, 2)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 5)
        grid.setRowStretch(1, 1)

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
        self._list(report.entries)
        self.items.setCurrentRow(place)
        entry = report.entries[place] if count else None
        shown = {field: getattr(report, name) for name, field in self.heading.items()}
        shown |= {
            self.title: entry.title if entry else "",
            self.caption: entry.caption if entry else "",
        }
        for field, text in shown.items():
            if field.text() != text:
                field.setText(text)
                field.setCursorPosition(0)
        if self.comment.toPlainText() != (comment := entry.comment if entry else ""):
            self.comment.setPlainText(comment)
        is_text = bool(entry and entry.is_text)
        self.headed.setChecked(bool(entry and entry.headed))
        self.headed.setVisible(not is_text)
        self._restore.setVisible(not is_text)
        self._names.setRowVisible(self.caption, not is_text)
        self.comment.setFixedHeight((14 if is_text else 6) * self.fontMetrics().height())
        self.comment.setPlaceholderText(self.comment.toolTip())
        if isinstance(self.focusWidget(), QLineEdit | QPlainTextEdit) and self.isVisible():
            self._typing.start()  # a figure takes too long to lay out for each key
        else:
            self._show_preview()
        for widget in (
            self.title,
            self.caption,
            self.headed,
            self.comment,
            self._bin,
            *self._exports,
        ):
            widget.setEnabled(bool(entry))
        self._up.setEnabled(place > 0)
        self._down.setEnabled(place < count - 1)
        self._restore.setEnabled(bool(entry and entry.scene))
        self._back.setEnabled(self._studio.document.history.present is not self._opened_at)
        self._showing = False

    def _list(self, entries: Sequence[Entry]) -> None:
        """Headings are bold, and the items under them are indented."""
        while self.items.count() > len(entries):
            self.items.takeItem(self.items.count() - 1)
        self.items.addItems([""] * (len(entries) - self.items.count()))
        for place, entry in enumerate(entries):
            headed = entry.headed and bool(entry.title.strip())
            words = entry.caption or entry.title or entry.comment[:80] or tr("Text")
            item = self.items.item(place)
            item.setText(entry.title if headed else "    " + " ".join(words.split()))
            item.setFont(font(bold=headed))

    def _show_preview(self) -> None:
        entries = self._report.entries
        empty: list[Block] = [Words(nothing_added().translated())]
        self.preview.show_blocks(entry_blocks(entries[self._place]) if entries else empty)

    def _add_text(self) -> None:
        place = self._place + 1
        self._edit(Message("Add to report"), lambda report: report.inserting(place, Entry("")))
        self.items.setCurrentRow(place)
        self.title.setFocus()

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

    def _type(self, name: str, text: str | bool, place: int | None = None) -> None:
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
