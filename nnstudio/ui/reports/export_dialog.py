"""Shows how far an export has come, and stops it."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QVBoxLayout, QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.files.documents.writing import writing_document
from nnstudio.project.report import Report
from nnstudio.teaching.report_layout import report_blocks
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.dialog import Dialog, Role, button_box
from nnstudio.ui.widgets.notice import notify

_UNSEEN_MS = 300  # a quicker export shows no dialog


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, report: Report, path: Path) -> None:
        super().__init__(parent, tr("Export the report"))
        self._owner, self._name = parent, path.name
        self.progress = QProgressBar(maximum=100)
        described(self.progress, tr("Progress"), tr("How much of the report is written."))
        stop = tr("Cancel"), tr("Stop, and write no file."), Role.RejectRole, self.reject
        layout = QVBoxLayout(self)
        layout.addWidget(label(tr("Writing “{name}”…", name=path.name)))
        layout.addWidget(self.progress)
        layout.addWidget(button_box(stop))
        self.setMinimumWidth(360)
        self.task = BackgroundTask(self)
        self.task.progressed.connect(self._advance)
        self.task.finished.connect(self._tell_saved)
        self.task.refused.connect(self._tell)
        self.task.start(lambda: writing_document(report_blocks(report), path))
        QTimer.singleShot(_UNSEEN_MS, self, self._appear)

    def done(self, result: int) -> None:
        self.task.cancel()
        super().done(result)
        self.deleteLater()

    def _appear(self) -> None:
        if self.task.busy:
            self.open()

    def _advance(self, share: float) -> None:
        self.progress.setValue(round(100 * share))

    def _tell_saved(self) -> None:
        self._tell(Message("The report is saved as “{name}”.", name=self._name), error=False)

    def _tell(self, message: Message, error: bool = True) -> None:
        self.accept()
        notify(message, self._owner, error)
