"""Replays the run in one view, and saves the frames as a GIF."""

import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QVBoxLayout

from nnstudio.core.messages import Message, tr
from nnstudio.files.animation import frame_positions, writing_gif
from nnstudio.ui.files import pictures
from nnstudio.ui.shell.window import Window
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.dialog import Dialog

_WIDEST = 900  # pixels
_PATIENCE = 2.0  # seconds for a view to finish one frame


class Recording(Dialog):
    saved = Signal(object)  # the path

    def __init__(self, window: Window, view: View, path: Path) -> None:
        super().__init__(window, tr("Export"))
        self._studio, self._view, self._path = window.studio, view, path
        snapshot = self._studio.playback.snapshot
        assert snapshot
        self._return_to, self._positions = snapshot.position, frame_positions(*snapshot.span)
        self._size = view.canvas.size() * min(1, _WIDEST / view.canvas.width())
        self._frames: list[np.ndarray] = []
        self.setMinimumWidth(340)
        self._progress = QProgressBar(maximum=len(self._positions) + 1, value=0)
        self._progress.setAccessibleName(tr("Progress"))
        cancel = described(QPushButton(tr("Cancel")), tr("Cancel"), tr("Stop, and save nothing."))
        cancel.clicked.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(label(tr("Recording the run…")))
        layout.addWidget(self._progress)
        layout.addWidget(cancel, alignment=Qt.AlignmentFlag.AlignRight)
        self._task = BackgroundTask(self)
        self._task.finished.connect(self._finish)
        self._task.refused.connect(self._refuse)
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._capture)
        self._timer.start()
        self._seek()

    def done(self, result: int) -> None:
        self._timer.stop()
        self._task.cancel()
        self._studio.playback.seek(self._return_to)
        super().done(result)

    def _seek(self) -> None:
        self._studio.playback.seek(self._positions[len(self._frames)])
        self._sought_at = time.perf_counter()

    def _capture(self) -> None:
        playback = self._studio.playback
        playback.poll()
        if not playback.current:
            self._sought_at = time.perf_counter()
            return
        if self._view.busy and time.perf_counter() - self._sought_at < _PATIENCE:
            return
        canvas = self._view.canvas
        picture = pictures.image(canvas, self._size.width() / canvas.width())
        self._frames.append(pictures.rgb(picture.scaled(self._size)))
        self._progress.setValue(len(self._frames))
        if len(self._frames) < len(self._positions):
            self._seek()
            return
        self._timer.stop()
        frames, path = self._frames, self._path
        self._task.start(lambda: writing_gif(frames, path))

    def _finish(self, _: None) -> None:
        self.saved.emit(self._path)
        self.accept()

    def _refuse(self, message: Message) -> None:
        self._studio.complain(message)
        self.reject()
