"""The whole paths of the runs that were started in a phase plane."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPainter

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.analysis.trails import trail
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.chart import Chart, barbs, draw_segments, stroke

_KEPT = 12
_ARROWS = 0.3, 0.7  # shares of the way


class Trails(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.paths: list[Floats] = []
        self._waiting: list[RecurrentSetup] = []
        self._task = BackgroundTask(self)
        self._task.finished.connect(self._on_finished)

    def add(self, setup: RecurrentSetup) -> None:
        self._waiting.append(setup)
        if len(self._waiting) == 1:
            self._follow_next()

    def clear(self) -> None:
        self._task.cancel()
        self.paths, self._waiting = [], []

    def paint(self, painter: QPainter, plot: Chart, neurons: Sequence[int]) -> None:
        for path in self.paths:
            points = plot.pixels(path[:, list(neurons)])
            steps = np.diff(points, axis=0)
            lengths = np.linalg.norm(steps, axis=1)
            segments = [np.stack([points[:-1], points[1:]], axis=1)]
            if lengths.sum() > 12:
                places = np.searchsorted(lengths.cumsum(), np.multiply(_ARROWS, lengths.sum()))
                ahead = steps[places] / lengths[places, None]
                segments.append(barbs(points[places + 1], ahead, 9 * theme().scale))
            draw_segments(painter, np.concatenate(segments), stroke(theme().ink, 1.5, 0.8))

    def _follow_next(self) -> None:
        if self._waiting:
            setup = self._waiting[0]
            self._task.start(lambda: trail(setup.network, setup.start, setup.dynamics))

    def _on_finished(self, path: Floats) -> None:
        self.paths = [*self.paths[1 - _KEPT :], path]
        del self._waiting[0]
        self._follow_next()
        self.changed.emit()
