"""Painting which neurons are active at each tick."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.recurrent.dynamics import Parallel, Sequential, fixed_blocks
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.studio import Studio
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.painting import active_pen
from nnstudio.ui.widgets.pixel_grid import PixelGrid

_PAINTED_UP_TO = 128  # neurons


class ScheduleGrid(PixelGrid):
    """A row for each neuron and a column for each tick, with an empty column to add one."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._active = np.zeros((1, 1), bool)
        self._stroke: tuple[bool, object] | None = None
        self.titles = tr("tick"), tr("neuron")
        tip = tr("Paint the neurons that update at each tick. The last column adds a tick.")
        described(self, tr("Schedule"), tip)
        self.pressed.connect(self._press)
        self.dragged.connect(self._paint_cell)
        self.released.connect(self._release)

    def follow(self) -> None:
        setup = self._studio.project.recurrent
        if self._stroke is None:  # an emptied column must not vanish from under the mouse
            blocks = fixed_blocks(setup.dynamics, setup.network.size) or ()
            self._active = np.zeros((setup.network.size, len(blocks) + 1), bool)
            for tick, block in enumerate(blocks):
                self._active[list(block), tick] = True
        self.show_values(self._active.ravel().astype(float), self._active.shape[1])

    def _press(self, cell: int) -> None:
        self._stroke = not self._active.flat[cell], object()
        self._paint_cell(cell)

    def _paint_cell(self, cell: int) -> None:
        if self._stroke is None:
            return
        neuron, tick = divmod(cell, self.columns)
        ordered = isinstance(self._studio.project.recurrent.dynamics, Sequential)
        if ordered and self._stroke[0]:
            self._active[:, tick] = False
        self._active[neuron, tick] = self._stroke[0]
        blocks = tuple(tuple(np.flatnonzero(c).tolist()) for c in self._active.T if c.any())

        def change(setup: RecurrentSetup) -> RecurrentSetup:
            order = tuple(block[0] for block in blocks)
            return setup.replace(dynamics=Sequential(order) if ordered else Parallel(blocks))

        self._studio.edit_setup(Message("Paint the schedule"), change, self, self._stroke[1])
        self.follow()

    def _release(self) -> None:
        self._stroke = None
        self.follow()


class ScheduleView(View):
    key = "schedule"
    title = Message("Schedule")
    small_figure = True
    help = Message("Which neurons update at each tick.")
    place = Place.EDITOR

    def build(self) -> QWidget:
        self.bar.add(label(tr("Paint the neurons that update at each tick"), muted=True))
        self.grid = ScheduleGrid(self.studio)
        return self.grid

    def obstacle(self, project: Project) -> Message | None:
        setup = project.recurrent
        if setup.network.size > _PAINTED_UP_TO:
            return Message(
                "A schedule is painted for up to {limit} neurons. "
                "Choose Parallel dynamics and type a block size instead.",
                limit=_PAINTED_UP_TO,
            )
        if fixed_blocks(setup.dynamics, setup.network.size) is None:
            return Message(
                "These dynamics have no fixed schedule. Choose Parallel with blocks, or "
                "Sequential in a cyclic order, to paint one."
            )
        return None

    def refresh(self, project: Project) -> None:
        self.grid.follow()

    def draw(self, snapshot: Snapshot) -> None:
        columns = self.grid.columns
        tick = (round(snapshot.frame.time * (columns - 1)) - 1) % max(columns - 1, 1)
        self.grid.marks = [("", active_pen(2), snapshot.frame.active * columns + tick)]
        self.grid.update()

    def point(self, target: Hashable) -> None:
        self.grid.point(target * self.grid.columns if isinstance(target, int) else None)

    def report_caption(self) -> str:
        return tr("The neurons that update at each tick")

    def table(self) -> Table:
        return Table([], self.grid.values.reshape(-1, self.grid.columns)[:, :-1])
