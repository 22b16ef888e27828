"""The cue, each iteration and the result in a row: synchronous above asynchronous."""

from functools import partial
from typing import Annotated, Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.core.blocks import Content
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Flag
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.filmstrip import Filmstrip, filming
from nnstudio.families.recurrent.analysis.notation import fate_label
from nnstudio.families.recurrent.dynamics import Sequential
from nnstudio.families.recurrent.memory.recall import recognised, storage_words
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.limit_state import Regime
from nnstudio.families.recurrent.ui.analysis.study import DynamicsStudy
from nnstudio.families.recurrent.ui.state_pictures import state_tile
from nnstudio.project.project import Project
from nnstudio.ui.printing import tiles_figure
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile

_NAMES = Message("Synchronous (all at once)"), Message("Sequential (asynchronous, one at a time)")


class FilmstripOptions(Value, frozen=True):
    each_change: Annotated[
        bool,
        Flag(
            Message("Every change"),
            Message("A picture after each neuron that changes, and not only after each sweep."),
        ),
    ] = False


class FilmstripView(DynamicsStudy):
    key = "filmstrip"
    title = Message("Filmstrip")
    help = Message("The cue, each iteration and the result, synchronously and asynchronously.")
    hint = Message("Click a row to make its run the current one.")
    Options = FilmstripOptions
    compute = staticmethod(filming)
    _sequential = Sequential()

    def sources(self, project: Project) -> tuple[Any, ...]:
        setup = project.recurrent
        if isinstance(setup.dynamics, Sequential):  # kept after a click on the other row
            self._sequential = setup.dynamics
        elif not isinstance(self._sequential.order, str) or self._sequential.order == "greedy":
            self._sequential = Sequential()  # it may not suit the network any more
        return setup.network, setup.start, self._sequential, project.seed, self.options.each_change

    def picture(self) -> QWidget:
        holder = QWidget()
        layout = QVBoxLayout(holder)
        layout.setContentsMargins(8, 0, 0, 0)
        layout.setSpacing(0)
        self.headings = [label(wrap=True) for _ in _NAMES]
        self.sheets = [described(PictureSheet(), name.translated(), "") for name in _NAMES]
        for place, (heading, sheet) in enumerate(zip(self.headings, self.sheets, strict=True)):
            layout.addWidget(heading)
            layout.addWidget(sheet, 1)
            sheet.chosen.connect(partial(self.load_dynamics, place))
        return holder

    def clear(self) -> None:
        for sheet in self.sheets:
            sheet.show_tiles(0, [].__getitem__)

    def present(self, strips: list[Filmstrip]) -> None:
        setup = self.studio.project.recurrent
        rows = [self._tiles(setup, strip) for strip in strips]
        for place, tiles in enumerate(rows):
            name, end = _NAMES[place].translated(), _end(setup, strips[place]).translated()
            self.headings[place].setText(f"{name}. {end}")
            self.sheets[place].show_tiles(len(tiles), tiles.__getitem__, max(map(len, rows)))
        self.summarise(storage_words(setup.memory).translated() if setup.memory.stored else "")

    def follow(self, project: Project) -> None:
        self.present(self.result)  # the grid and the patterns' names may have changed

    def report_caption(self) -> str:
        return tr("Recall from one cue, picture by picture")

    def report_notes(self) -> str:
        return self.caption.text()

    def report_content(self, size: QSize) -> list[Content]:
        content: list[Content] = []
        for heading, sheet in zip(self.headings, self.sheets, strict=True):
            if sheet.tile:
                content += tiles_figure(sheet.count, sheet.tile, caption=heading.text())
        return content

    def tabulate(self, strips: list[Filmstrip]) -> Table:
        neurons = [indexed("x", i) for i in range(strips[0].states.shape[1])]
        rows: list[Any] = [
            [strip.dynamics.label.translated(), tick / strip.ticks_per_sweep, *state]
            for strip in strips
            for tick, state in zip(strip.ticks, strip.states.tolist(), strict=True)
        ]
        return Table([tr("Dynamics"), tr("Sweep"), *neurons], rows)

    def _tiles(self, setup: RecurrentSetup, strip: Filmstrip) -> list[Tile]:
        captions = [
            tr("Tick {number}", number=tick)
            if self.options.each_change
            else tr("Sweep {number}", number=tick // strip.ticks_per_sweep)
            for tick in strip.ticks[1:]
        ]
        tiles = list(map(partial(state_tile, setup), strip.states, [tr("Cue"), *captions]))
        if strip.limit.regime == Regime.STATIONARY and not strip.complete:
            tiles.append(state_tile(setup, strip.limit.state, "… " + tr("Result")))
        return tiles


def _end(setup: RecurrentSetup, strip: Filmstrip) -> Message:
    limit = strip.limit
    if limit.regime == Regime.STATIONARY and setup.memory.stored:
        return recognised(setup.network, limit.state, setup.memory.stored)
    return Message("Outcome: {outcome}.", outcome=fate_label(limit.regime, limit.period))
