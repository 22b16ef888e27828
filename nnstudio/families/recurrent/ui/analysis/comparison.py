"""Synchronous, parallel and sequential runs side by side."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, Plural, tr
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.comparison import Contender, comparing
from nnstudio.families.recurrent.analysis.notation import fate_label
from nnstudio.families.recurrent.analysis.settings import BLOCK_SIZE, DURATION
from nnstudio.families.recurrent.dynamics import Parallel, Sequential, equal_blocks
from nnstudio.families.recurrent.edits import to_bipolar
from nnstudio.families.recurrent.memory.recall import is_recall, state_name, storage_words
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.ui.analysis.study import DynamicsStudy
from nnstudio.families.recurrent.ui.colours import regime_colour
from nnstudio.families.recurrent.ui.state_pictures import state_tile
from nnstudio.project.project import Project
from nnstudio.ui.study import Computation
from nnstudio.ui.theme import OCHRE, font, theme
from nnstudio.ui.widgets.chart import Chart
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.picture_sheet import PictureSheet
from nnstudio.ui.widgets.plot import show_colours

_NAMED = 6  # cycling neurons


class ComparisonOptions(Value, frozen=True):
    sweeps: Annotated[int, replace(DURATION, label=Message("Sweeps"), high=5000)] = 8
    block_size: Annotated[
        int | None,
        replace(
            BLOCK_SIZE,
            help=Message(
                "The block size of the parallel run. If it is empty, the project's own blocks are "
                "used, or else two halves."
            ),
            blank=Message("auto"),
        ),
    ] = None


class _Column(QWidget):
    def __init__(self, first: bool) -> None:
        super().__init__()
        self.name, self.verdict = label(bold=True), label(bold=True, wrap=True)
        self.cycling = label(muted=True, wrap=True)
        self.cycling.setFont(font(0.95))
        self.cycling.setFixedHeight(2 * self.cycling.fontMetrics().lineSpacing())
        self.states = Chart(tr("Sweep"), tr("Neuron") if first else "")
        self.energy = Chart(tr("Sweep"), tr("Energy") if first else "")
        self.states.box.invertY()
        self.states.hideAxis("bottom")
        self.outcome = PictureSheet(centred=True)
        self.outcome.hide()
        self.raster, self.curve = self.states.image(), self.energy.curve(theme().ink)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(0)
        for text in (self.name, self.verdict, self.cycling):
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            text.setContentsMargins(round(48 * theme().scale) * first, 0, 0, 0)
            layout.addWidget(text)
        self.outcome.setViewportMargins(round(48 * theme().scale) * first, 0, 0, 0)
        layout.addWidget(self.outcome, 7)
        for plot, share in ((self.states, 5), (self.energy, 7)):
            plot.setMinimumSize(50, 40)
            plot.frame.grid.setContentsMargins(2, 6, 8, 6)
            plot.getAxis("left").setStyle(showValues=first)
            plot.getAxis("left").setWidth(48 * theme().scale if first else 4)
            layout.addWidget(plot, share)

    def clear(self) -> None:
        self.raster.clear()
        self.outcome.show_tiles(0, [].__getitem__)
        self.curve.setData([], [])
        self.verdict.setText(" ")
        self.cycling.clear()

    def present(self, run: Contender, setup: RecurrentSetup) -> None:
        network, stored = setup.network, setup.memory.stored
        end, size, limit = float(run.times[-1]), network.size, run.limit
        self.name.setText(run.dynamics.label.translated())
        # A state is drawn from its time until the next one's.
        colours = theme().colours(to_bipolar(network, run.states[:-1]).T)
        show_colours(self.raster, colours, (0, 0.5, end, size))
        self.states.set_range((0, end), (0.5, size + 0.5))
        self.states.getAxis("left").setTicks([[(i, str(i)) for i in {1, (size + 1) // 2, size}]])
        self.states.showAxis("bottom", run.energy is None)
        self.energy.setVisible(run.energy is not None)
        colour = regime_colour(limit.regime) if limit else theme().muted
        if run.energy is not None:
            steps = np.flatnonzero(np.diff(run.energy, prepend=np.inf))
            times = np.append(np.repeat(run.times[steps], 2)[1:], end)
            self.curve.setData(times, np.repeat(run.energy[steps], 2))
            self.energy.set_range(x=(0, end))
        self.verdict.setStyleSheet(f"color: {colour}")
        self.verdict.setText(fate_label(limit.regime, limit.period).translated() if limit else "…")
        self.cycling.setText(_cycling_text(run, size))
        self.states.setVisible(not stored)
        self.cycling.setVisible(not stored)
        self.outcome.setVisible(bool(stored))
        if stored and limit:
            ends = limit.orbit[:2] if limit.regime == "periodic" else limit.state[None]
            tiles = [state_tile(setup, x, state_name(network, x, stored)) for x in ends]
            self.outcome.show_tiles(len(tiles), tiles.__getitem__, len(tiles))
            recalled = is_recall(network, setup.start, limit.state, stored)
            if limit.regime == "stationary" and not recalled:
                self.verdict.setStyleSheet(f"color: {OCHRE}")
        for plot in (self.states, self.energy, self.outcome):
            described(plot, self.name.text(), "")


def _cycling_text(run: Contender, size: int) -> str:
    if run.limit is None or run.limit.regime == "fluctuating":
        return ""
    neurons = run.limit.cycling
    if not len(neurons):
        return tr("No neuron cycles")
    if len(neurons) <= _NAMED:
        return tr("Cycling neurons: {neurons}.", neurons=", ".join(str(i + 1) for i in neurons))
    return Plural(
        "{n} neuron of {size} cycles", "{n} neurons of {size} cycle", n=len(neurons), size=size
    ).translated()


class ComparisonView(DynamicsStudy):
    key = "compare"
    needs_height = True
    title = Message("Compare dynamics")
    help = Message("Synchronous, parallel and sequential runs from the same start.")
    hint = Message("Click a run to make it the current one. Point at it to see its guarantee.")
    Options = ComparisonOptions
    reported_options = ("block_size",)
    _size: int
    _schedules: dict[type, Any]

    @staticmethod
    def compute(network: Network, start: Floats, *settings: Any) -> Computation:
        return comparing(network, start, *settings)

    def sources(self, project: Project) -> tuple[Any, ...]:
        setup, block_size = project.recurrent, self.options.block_size
        size, dynamics = setup.network.size, setup.dynamics
        # The project's own schedule is kept after a click has loaded another column.
        if self._size != size:
            self._size, self._schedules = size, {}
        self._schedules[type(dynamics)] = dynamics
        parallel = equal_blocks(size, block_size) if block_size else self._schedules.get(Parallel)
        sequential = self._schedules.get(Sequential)
        if setup.network.activation == "stochastic" and sequential == Sequential("greedy"):
            sequential = None
        return setup.network, setup.start, parallel, sequential, self.options.sweeps, project.seed

    def picture(self) -> QWidget:
        self._size, self._schedules = 0, {}
        self.columns, holder = [_Column(place == 0) for place in range(3)], QWidget()
        layout = QHBoxLayout(holder)
        layout.setContentsMargins(0, 0, 4, 0)
        layout.setSpacing(0)
        for place, column in enumerate(self.columns):
            layout.addWidget(column, 10 if place else 13)
            column.outcome.chosen.connect(partial(self.load_dynamics, place))
            for plot in (column.states, column.energy):
                plot.clicked.connect(partial(self.load_dynamics, place))
                plot.hovered.connect(partial(self._on_hover, place))
        return holder

    def clear(self) -> None:
        for column in self.columns:
            column.clear()

    def present(self, runs: list[Contender]) -> None:
        setup = self.studio.project.recurrent
        energies = [run.energy for run in runs if run.energy is not None]
        for column, run in zip(self.columns, runs, strict=True):
            column.present(run, setup)
            if energies:
                column.energy.fit(y=np.concatenate(energies))
        sentences = [tr("Three runs from the same start.")]
        if setup.memory.stored:
            sentences.append(storage_words(setup.memory).translated())
        if not energies:
            sentences.append(tr("This network has no energy."))
        self.summarise(" ".join(sentences))

    def report_caption(self) -> str:
        return tr("Synchronous, parallel and sequential dynamics from the same start")

    def tabulate(self, runs: list[Contender]) -> Table:
        headers = [tr("Dynamics"), tr("Verdict"), tr("Transient"), tr("Cycling neurons")]
        rows = [
            [
                run.dynamics.label.translated(),
                fate_label(run.limit.regime, run.limit.period).translated(),
                run.limit.transient,
                len(run.limit.cycling),
                None if run.energy is None else float(run.energy[-1]),
                run.guarantee.message.translated(),
            ]
            for run in runs
            if run.limit
        ]
        return Table([*headers, tr("Final energy"), tr("Guarantee")], rows)

    def _on_hover(self, place: int, point: Any) -> None:
        pointing = point is not None and self.result is not None
        self.remark(self.result[place].guarantee.message.translated() if pointing else None)
