"""Where the run ends up against one parameter, with the largest exponent beneath."""

from typing import Annotated, Any

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.bifurcations import Bifurcation, bifurcating
from nnstudio.families.recurrent.dynamics import Dynamics, fixed_blocks
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.ui.analysis import axes
from nnstudio.families.recurrent.ui.analysis.axes import ParameterStudy, Span, fate_at, regime_table
from nnstudio.families.recurrent.ui.analysis.regime_keys import regime_colours, regime_keys
from nnstudio.families.recurrent.ui.analysis.study import neuron_number
from nnstudio.project.project import Project
from nnstudio.ui.study import Computation
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.chart import Chart, draw_specks, stroke
from nnstudio.ui.widgets.controls import column
from nnstudio.ui.widgets.plot import show_colours

_TINT = 0.2  # of the bands
_FEW = 16  # points of one value, which are then drawn bold
_DEEPEST = -2.0  # exponent on show


class BifurcationOptions(Value, frozen=True):
    x: Annotated[str, axes.parameter_choice(Message("Vary"))] = "gain"
    x_i: Annotated[int, axes.row_number("x")] = 1
    x_j: Annotated[int, axes.column_number("x")] = 2
    x_from: Annotated[float | None, axes.FROM] = None
    x_to: Annotated[float | None, axes.TO] = None
    neuron: Annotated[
        int, neuron_number(Message("Neuron"), Message("The neuron whose state is drawn."))
    ] = 1


class BifurcationView(ParameterStudy):
    key = "bifurcation"
    needs_height = True
    title = Message("Bifurcation")
    help = Message(
        "The limit states, regime and largest Lyapunov exponent as one parameter varies."
    )
    Options = BifurcationOptions
    sides = ("x",)

    @staticmethod
    def compute(
        network: Network, start: Floats, dynamics: Dynamics, seed: int, x: Span, count: int, i: int
    ) -> Computation:
        return bifurcating(network, start, dynamics, x.cells(count), i, seed=seed)

    def sources(self, project: Project) -> tuple[Any, ...]:
        setup = project.recurrent
        size, (self.shown_span,) = setup.network.size, self.spans(setup)
        quick = size <= 32 and fixed_blocks(setup.dynamics, size)
        count = 960 if quick else 576 if setup.continuous and size <= 8 else 288
        count = count if size <= 128 else 96
        run = self.backdrop(setup), setup.start, setup.dynamics, project.seed
        return *run, self.shown_span, count, self.options.neuron - 1

    def neurons_needed(self) -> tuple[int, ...]:
        return *super().neurons_needed(), self.options.neuron

    def picture(self) -> QWidget:
        self.plot, self.below = Chart(zoomable=True), Chart(zoomable=True)
        self.below.box.setXLink(self.plot.box)
        self.bands, self.lines = [], []
        for plot in (self.plot, self.below):
            plot.box.setMouseEnabled(True, False)
            plot.clicked.connect(self._on_click)
            plot.hovered.connect(self._on_hover)
            self.bands.append(plot.image())
            self.lines.append(plot.curve(theme().accent, 1.5))
            self.lines[-1].setZValue(5)
        self.zero = self.below.curve(theme().muted, 1, dashed=True)
        self.exponent, self.specks = (
            self.below.curve(theme().ink, 1.2),
            self.plot.layer(self._paint),
        )
        self._drawn: Bifurcation | None = None
        self.zoom_with(self.plot, self.below)
        both = column(self.plot, self.below, spacing=0, shares=(6, 5))
        self.plot.setMinimumHeight(40)
        self.below.setMinimumHeight(round(90 * theme().scale))
        return both

    def clear(self) -> None:
        self._drawn = None
        self.specks.repaint()
        self.exponent.setData([], [])
        for band in self.bands:
            band.clear()

    def present(self, diagram: Bifurcation) -> None:
        setup, span, seen = self.studio.project.recurrent, self.shown_span, diagram.seen
        values, name, graded = diagram.axis.values[seen], diagram.axis.label.translated(), False
        self._drawn = diagram
        self.specks.repaint()
        self.frame_axes([span])
        if setup.continuous:
            states = np.concatenate([diagram.points, diagram.others, diagram.unstable[:, 1]], None)
            self.plot.fit(y=[np.nanmin(states), np.nanmax(states)])
        else:
            self.plot.set_range(y=(setup.network.kind.low - 0.08, 1.08))
        if diagram.lyapunov is not None:
            exponents, graded = np.maximum(diagram.lyapunov[seen], 2 * _DEEPEST), True
            self.exponent.setData(values, exponents)
            self.zero.setData([span.low, span.high], [0, 0])
            low, high = max(min(exponents.min(), -0.05), _DEEPEST), max(exponents.max(), 0.05)
            self.below.set_range(y=(low - 0.08 * (high - low), high + 0.12 * (high - low)))
            self.below.label(name, tr("Exponent"))
        self.below.setVisible(graded)
        self.plot.showAxis("bottom", not graded)
        self.plot.label(name, indexed(setup.state_letter, diagram.neuron))
        latest = np.maximum.accumulate(np.where(seen, np.arange(len(seen)), 0))
        colours = regime_colours(diagram.codes[latest][None], share=_TINT)
        for band, plot in zip(self.bands, (self.plot, self.below), strict=True):
            bottom, top = plot.box.viewRange()[1]
            show_colours(band, colours, (span.low, bottom, span.high - span.low, top - bottom))
        keys = [*regime_keys(diagram.codes[seen], share=2.5 * _TINT)]
        keys += [("●", theme().ink, tr("Start")), ("●", series_colour(6), tr("Other starts"))]
        keys += [("┄", theme().error, tr("Unstable"))] * bool(len(diagram.unstable))
        self.legend.show_keys(keys)
        sentences = [tr("The bands give the regime that the project's own start reaches.")]
        if setup.continuous:
            sentences.append(tr("The points are the potential's turning points."))
        self.summarise(" ".join(sentences))

    def follow(self, project: Project) -> None:
        value, span = self.result.axis.current(project.recurrent.network), self.shown_span
        ends = 2 if span.low <= value <= span.high else 0
        for line, plot in zip(self.lines, (self.plot, self.below), strict=True):
            line.setData([value] * ends, plot.box.viewRange()[1][:ends])

    def report_caption(self) -> str:
        return tr("The bifurcation diagram, with the regime and the largest Lyapunov exponent")

    def tabulate(self, diagram: Bifurcation) -> Table:
        table = regime_table([diagram.axis.label], [diagram.axis.values], diagram)
        points = diagram.points[diagram.seen]
        rows = [row for row, seen in zip(table.rows, diagram.seen, strict=True) if seen]
        ends = np.column_stack([np.nanmin(points, axis=1), np.nanmax(points, axis=1)]).tolist()
        headers = [*table.headers, tr("Lowest state"), tr("Highest state")]
        return Table(headers, [[*row, *pair] for row, pair in zip(rows, ends, strict=True)])

    def _paint(self, painter: QPainter) -> None:
        if (diagram := self._drawn) is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        starts = [(points, series_colour(6)) for points in diagram.distinct_others]
        for points, colour in [*starts, (diagram.points, theme().ink)]:
            known = np.isfinite(points) & diagram.seen[:, None]
            few = (known.sum(axis=1) <= _FEW)[:, None]
            for chosen, width, opacity in [(known & ~few, 1, 0.22), (known & few, 1.6, 1)]:
                places = np.column_stack(
                    [diagram.axis.values[np.nonzero(chosen)[0]], points[chosen]]
                )
                draw_specks(painter, self.plot.pixels(places), stroke(colour, width, opacity))
        draw_specks(painter, self.plot.pixels(diagram.unstable), stroke(theme().error, 1.8))

    def _place(self, x: float | None) -> int | None:
        if self.result is None or x is None:
            return None
        return self.shown_span.cell_at(x, len(self.result.axis))

    def _on_click(self, x: float, _y: float) -> None:
        if (place := self._place(x)) is not None:
            self.load_cell([self.result.axis], [place])

    def _on_hover(self, point: Any) -> None:
        diagram, place = self.result, self._place(point and point[0])
        if place is None or not diagram.seen[place]:
            self.remark(None)
        else:
            self.remark(f"{self.reading([diagram.axis], [place])}: {fate_at(diagram, place)}")
