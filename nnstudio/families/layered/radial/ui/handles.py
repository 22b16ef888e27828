"""Centres on a plot, to be dragged."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message
from nnstudio.families.layered.radial import edits
from nnstudio.families.layered.trainers.radial import TargetWeights
from nnstudio.families.layered.ui.parts import Frame
from nnstudio.families.layered.worked_step import PHASES
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.plot import Plot

_REACH = 11  # pixels
_MANY = 40  # centres, beyond which they are drawn small


def centre_colour() -> str:
    return series_colour(3)


def edit_centres(
    studio: Studio, frame: Frame, centres: Floats, source: object, gesture: Hashable = None
) -> bool:
    return studio.edit_setup(
        Message("Move the centres"),
        lambda setup: edits.with_centres(setup, centres, frame.network.next_width),
        source,  # type: ignore[arg-type]
        gesture,
    )


class CentreHandles(QObject):
    """`axes` are the inputs along the bottom and, if there are two, along the side."""

    def __init__(self, studio: Studio, plot: Plot) -> None:
        super().__init__(plot)
        self._studio, self._plot = studio, plot
        self._rims, self.dots = plot.dots(theme().ink), plot.dots(centre_colour())
        self._marked = plot.dots(theme().ink, 6)
        self._shown: tuple[Frame, Sequence[int]] | None = None
        self._drag: Callable[[QPointF], None] | None = None
        plot.viewport().installEventFilter(self)

    def show(self, frame: Frame, axes: Sequence[int], points: Floats) -> None:
        self._shown = frame, axes
        size = (7 if len(points) > _MANY else 12) * theme().scale
        self._rims.set_style(QColor(theme().ink), size + 3)
        self.dots.set_style(QColor(centre_colour()), size)
        for dots in (self._rims, self.dots):
            dots.setData(*points.T)
        self.point(self._studio.target)

    def point(self, target: Hashable) -> None:
        layer, k = target if isinstance(target, tuple) else (0, 0)
        self._marked.setData(*self.dots.points[k : k + (layer == 1)].T)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or not self._shown:
            return False
        if self._drag:
            if event.type() == QEvent.Type.MouseMove:
                self._drag(event.position())
            elif event.type() == QEvent.Type.MouseButtonRelease:
                self._drag = None
            return True
        near = self._near(event.position())
        movable = near is not None and not isinstance(self._shown[0].setup.trainer, TargetWeights)
        if event.type() == QEvent.Type.MouseMove:
            self._studio.point(None if near is None else (1, near))
            shapes = Qt.CursorShape
            self._plot.viewport().setCursor(
                shapes.OpenHandCursor if movable else shapes.ArrowCursor
            )
        pressed = event.type() == QEvent.Type.MouseButtonPress
        if near is not None and movable and pressed and event.button() == Qt.MouseButton.LeftButton:
            self._drag = self._dragging(near, *self._shown)
        return self._drag is not None

    def _place(self, position: QPointF) -> Floats:
        point = self._plot.box.mapSceneToView(self._plot.mapToScene(position.toPoint()))
        return np.array([point.x(), point.y()])

    def _near(self, position: QPointF) -> int | None:
        gaps = (self.dots.points - self._place(position)) / self._plot.box.viewPixelSize()
        distances = np.hypot(*gaps.T)
        return int(distances.argmin()) if (distances < _REACH * theme().scale).any() else None

    def _dragging(
        self, neuron: int, frame: Frame, axes: Sequence[int]
    ) -> Callable[[QPointF], None]:
        centres, gesture, studio = edits.own_centres(frame), object(), self._studio
        unfitted = not frame.position and frame.setup.trainer.refits

        def drag(position: QPointF) -> None:
            nonlocal unfitted
            place = np.clip(self._place(position), *np.transpose(self._plot.box.viewRange()))
            moved = edits.moved(
                centres, neuron, axes, [float(f"{v:.6g}") for v in place[: len(axes)]]
            )
            if edit_centres(studio, frame, moved, self._plot, gesture) and unfitted:
                unfitted = False
                studio.playback.seek(PHASES)

        return drag
