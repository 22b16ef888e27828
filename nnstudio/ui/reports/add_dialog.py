"""Asks for a title and a comment, and adds a view to the report."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from nnstudio.core.blocks import Words
from nnstudio.core.messages import InputError, Message, Plural, tr
from nnstudio.project.report import MAX_TEXT, Entry
from nnstudio.teaching.report_layout import entry_blocks
from nnstudio.ui.reports.capture import Capture, capture, item_title
from nnstudio.ui.reports.preview import DocumentPreview, caption_field, comment_field, heading_box
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import described, label, row
from nnstudio.ui.widgets.dialog import Dialog, Role, button_box
from nnstudio.ui.widgets.notice import notify


class AddDialog(Dialog):
    """It pauses the run, and takes the view again once any work on its picture is done."""

    def __init__(self, view: View) -> None:
        super().__init__(view.window(), tr("Add to report"))
        self._view, self._studio = view, view.studio
        self._complete = self._wanted = False
        self.resize(720, 680)
        self.title = QLineEdit(item_title(view), maxLength=200)
        described(self.title, tr("Title"), tr("The heading of this item."))
        self.headed, self.caption = heading_box(), caption_field()
        self.caption.setText(view.report_caption())
        self.caption.setCursorPosition(0)
        tip = tr("Make the figure small, so that two in a row stand side by side.")
        self.small = described(QCheckBox(tr("Half width")), tr("Half width"), tip)
        self.small.setChecked(view.small_figure)
        self.parts = {
            part: described(QCheckBox(name), name, tip)
            for part, name, tip in [
                ("picture", tr("The view"), tr("Include what the view shows.")),
                ("numbers", tr("Table of numbers"), tr("Include the numbers behind the view.")),
                ("verdict", tr("Verdict"), tr("Include the verdict on the run.")),
            ]
        }
        self.preview, self.comment = DocumentPreview(), comment_field()
        self._status = label(bold=True, wrap=True)
        buttons = button_box(
            (tr("Cancel"), tr("Go back to the project."), Role.RejectRole, self.reject)
        )
        self._add = buttons.addButton(tr("Add"), Role.AcceptRole)
        described(self._add, tr("Add"), tr("Add it to the report (Ctrl+Enter)."))
        buttons.accepted.connect(self.accept)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self.accept)
        layout = QVBoxLayout(self)
        names = QFormLayout()
        names.addRow(tr("Title"), row(self.title, self.headed, stretch=0))
        names.addRow(tr("Caption"), self.caption)
        layout.addLayout(names)
        layout.addWidget(row(*self.parts.values(), self.small, QWidget(), stretch=4))
        layout.addWidget(self.preview, 1)
        layout.addWidget(self.comment)
        layout.addWidget(row(self._status, buttons, stretch=0))
        self._add.setDefault(True)
        self.comment.setFocus()
        self._ticked = False
        for box in self.parts.values():
            box.clicked.connect(self._tick)
        self.small.clicked.connect(self._take)
        self.title.textEdited.connect(lambda: self.headed.setChecked(True))
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._show)
        for signal in (
            self.title.textChanged,
            self.caption.textChanged,
            self.headed.toggled,
            self.comment.textChanged,
        ):
            signal.connect(lambda *_: self._typing.start())
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._watch)
        self._timer.start()
        view.destroyed.connect(self.reject)
        # The pointer's marks and hints do not belong in the picture.
        for widget in [*view.findChildren(QWidget)[::-1], view]:
            if widget.underMouse():
                QApplication.sendEvent(widget, QEvent(QEvent.Type.Leave))
        if self._studio.playback.running:
            self._studio.playback.pause()
        self._take()

    def accept(self) -> None:
        if not self._complete and not self._wanted:
            self._wanted = True
            self._status.setText(
                tr("It will be added when it is complete. To add it now, press Add again.")
            )
            return
        if not self._complete:
            self._take()
        try:
            entry = self._entry().replace(comment=self.comment.toPlainText().strip())
            report = self._studio.project.report.adding(entry)
        except InputError as error:
            notify(error.message, self._add)
            return
        self._studio.edit(Message("Add to report"), lambda p: p.replace(report=report))
        super().accept()
        self._studio.inform(
            Plural(
                "Added. The report has {n} item: see the Report menu.",
                "Added. The report has {n} items: see the Report menu.",
                n=len(report.entries),
            ),
            self._view,
        )

    def done(self, result: int) -> None:
        self._timer.stop()
        super().done(result)

    def _settled(self) -> bool:
        return (
            self._studio.playback.idle and self._studio.project.setup.ready and not self._view.busy
        )

    def _watch(self) -> None:
        if not self._complete and self._settled():
            self._take()
            if self._wanted:
                self.accept()

    def _take(self) -> None:
        snapshot = self._studio.snapshot
        assert snapshot
        self._complete = self._settled()
        self._capture: Capture = capture(self._view, snapshot, self.small.isChecked())
        self.small.setEnabled(self._capture.has_figure)
        if not self.caption.isModified():
            self.caption.setText(self._capture.bare.caption)
            self.caption.setCursorPosition(0)
        self.parts["numbers"].setEnabled(bool(self._capture.numbers))
        self.parts["verdict"].setEnabled(bool(self._capture.bare.verdict))
        if not self._ticked:
            for part, box in self.parts.items():
                box.setChecked(part in self._capture.usual and box.isEnabled())
        status = "" if self._complete else tr("The view is still being worked out…")
        if self._view.place == Place.LOWER and self._view.follows_run and not snapshot.position:
            status = tr("The run has not started, so it has no curve yet. Cancel, and press Run.")
        self._status.setText(status)
        self._show()

    def _tick(self) -> None:
        self._ticked = True
        self._show()

    def _show(self) -> None:
        comment = self.comment.toPlainText()[:MAX_TEXT]
        self.preview.show_blocks(entry_blocks(self._entry().replace(comment=comment)))

    def _entry(self) -> Entry:
        entry = self._capture.entry([part for part, box in self.parts.items() if box.isChecked()])
        entry = entry.replace(
            title=self.title.text().strip() or entry.title,
            headed=self.headed.isChecked(),
            # What was left as it stood follows the view, which may have finished since.
            caption=self.caption.text().strip() if self.caption.isModified() else entry.caption,
        )
        if self._complete:
            return entry
        note = Words(tr("This was added before it was completely worked out."), small=True)
        return entry.replace(content=(*entry.content, note)) if self._wanted else entry
