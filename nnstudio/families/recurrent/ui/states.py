"""The neurons as pixels."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import with_entry
from nnstudio.core.blocks import Content
from nnstudio.core.grids import drawings
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.frame import RecurrentFrame
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.printing import tiles_figure
from nnstudio.ui.studio import Studio
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import described
from nnstudio.ui.widgets.graph_editor import ask_number
from nnstudio.ui.widgets.painting import active_pen, cycling_pen
from nnstudio.ui.widgets.picture_sheet import Tile
from nnstudio.ui.widgets.pixel_grid import PixelGrid

_PRINTED_SWEEPS = 24
SET_START = Message("Set the start")


def set_neuron_start(studio: Studio, i: int, value: float, gesture: Hashable = None) -> None:
    def change(setup: RecurrentSetup) -> RecurrentSetup:
        return (
            setup.replace(start=with_entry(setup.start, i, value))
            if i < len(setup.start)
            else setup
        )

    studio.edit_setup(SET_START, change, gesture=gesture)


class StateGrid(PixelGrid):
    """A click sets a neuron's start, and a drag paints more."""

    def __init__(self, studio: Studio) -> None:
        super().__init__(numbered=True, legend=True)
        self._studio = studio
        self._stroke: tuple[float, object] | None = None
        described(self, tr("Neuron states"), tr("Click a neuron to set its start."))
        self.pressed.connect(self._press)
        self.dragged.connect(self._drag)
        self.hovered.connect(studio.point)

    def show_frame(self, frame: RecurrentFrame) -> None:
        setup = frame.setup
        self.marks = [
            (
                tr("cycling"),
                cycling_pen(),
                frame.cycling if len(frame.cycling) < len(frame.state) else (),
            ),
            (
                tr("just updated"),
                active_pen(),
                frame.active if len(frame.active) < len(frame.state) else (),
            ),
        ]
        self.letter = "y" if setup.continuous else "x"
        self.show_values(frame.outputs, setup.grid[1], (setup.network.kind.low, 1))

    def _press(self, i: int) -> None:
        studio, setup, self._stroke = self._studio, self._studio.project.recurrent, None
        if i >= setup.network.size:
            return
        if setup.network.kind.discrete:
            self._stroke = edits.next_start(setup, i).start[i], object()
            self._drag(i)
        else:
            centre = self.cell_box(i).center()
            ask_number(self, centre, setup.start[i], lambda x: set_neuron_start(studio, i, x))

    def _drag(self, i: int) -> None:
        if self._stroke:
            set_neuron_start(self._studio, i, *self._stroke)


class StatesView(View):
    key = "states"
    title = Message("States")
    small_figure = True
    help = Message("Each neuron's output as a pixel.")

    def build(self) -> QWidget:
        self.grid = StateGrid(self.studio)
        return self.grid

    def draw(self, snapshot: Snapshot) -> None:
        self.grid.show_frame(snapshot.frame)

    def point(self, target: Hashable) -> None:
        self.grid.point(target if isinstance(target, int) else None)

    def report_caption(self) -> str:
        if self._sweeps():
            return tr("The state at the start and after each sweep")
        return tr("Each neuron's output")

    def report_content(self, size: QSize) -> list[Content]:
        tiles = self._sweeps()
        if tiles and self.studio.project.recurrent.network.kind.two_state:  # as patterns are drawn
            pixels = np.array([tile.pixels.ravel() for tile in tiles])
            return [*drawings([t.caption for t in tiles], pixels, tiles[0].pixels.shape[1], "")]
        return tiles_figure(len(tiles), tiles.__getitem__) or super().report_content(size)

    def _sweeps(self) -> list[Tile]:
        """The pictures of a short recall. A longer run is shown where it stands."""
        assert self.studio.snapshot
        frame: RecurrentFrame = self.studio.snapshot.frame
        setup, trace = frame.setup, frame.trace
        pictured = setup.memory.patterns and setup.grid[0] * setup.grid[1] == setup.network.size
        if setup.continuous or not pictured or trace.times[0] or not float(frame.time).is_integer():
            return []
        states = trace.states[trace.whole]
        if not 1 < len(states) <= _PRINTED_SWEEPS:
            return []
        names = [tr("Start"), *(tr("Sweep {number}", number=k) for k in range(1, len(states)))]
        return [Tile(x.reshape(setup.grid), name) for x, name in zip(states, names, strict=True)]

    def table(self) -> Table:
        rows = [[i + 1, float(value)] for i, value in enumerate(self.grid.values)]
        return Table([tr("Neuron"), tr("Output")], rows)
