"""The regime, or the largest exponent, over a plane of two parameters."""

from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice, Number
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.maps import RegimeMap, mapping
from nnstudio.families.recurrent.analysis.notation import UNDECIDED
from nnstudio.families.recurrent.dynamics import Dynamics, fixed_blocks
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.ui.analysis import axes
from nnstudio.families.recurrent.ui.analysis.axes import ParameterStudy, Span, fate_at, regime_table
from nnstudio.families.recurrent.ui.analysis.regime_keys import regime_colours, regime_keys
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.study import Computation
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.chart import Chart, Key
from nnstudio.ui.widgets.controls import Bar
from nnstudio.ui.widgets.plot import show_colours

_AXIS_PARTS = ("", "_i", "_j", "_from", "_to")


class MapOptions(Value, frozen=True):
    x: Annotated[str, axes.parameter_choice(Message("Horizontal"))] = "gain"
    x_i: Annotated[int, axes.row_number("x")] = 1
    x_j: Annotated[int, axes.column_number("x")] = 2
    x_from: Annotated[float | None, axes.FROM] = None
    x_to: Annotated[float | None, axes.TO] = None
    y: Annotated[str, axes.parameter_choice(Message("Vertical"))] = "bias"
    y_i: Annotated[int, axes.row_number("y")] = 1
    y_j: Annotated[int, axes.column_number("y")] = 2
    y_from: Annotated[float | None, axes.FROM] = None
    y_to: Annotated[float | None, axes.TO] = None
    colour: Annotated[
        str,
        Choice(
            Message("Colour"),
            Message("Colour each cell by its regime and period, or by its largest exponent."),
            options={"regime": Message("Regime"), "exponent": Message("Exponent")},
        ),
    ] = "regime"
    cells: Annotated[
        int | None,
        Number(
            Message("Cells"),
            Message(
                "The number of cells along each side. If it is empty, it is chosen to suit the "
                "network."
            ),
            low=2,
            high=512,
            whole=True,
            blank=Message("auto"),
        ),
    ] = None


class RegimeMapView(ParameterStudy):
    key = "regime-map"
    title = Message("Regime map")
    help = Message("What becomes of the run for every pair of values of two parameters.")
    Options = MapOptions
    sides = ("x", "y")

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        assert self.form
        controls, second = self.form.controls, Bar()  # each axis has a line of its own
        second.add(*(controls[name].parentWidget() for name in [f"y{p}" for p in _AXIS_PARTS]))
        second.add(controls["cells"].parentWidget(), self.whole)
        self.layout().insertWidget(1, second)  # type: ignore[union-attr]
        for side in self.sides:
            for control in (controls[side + part] for part in _AXIS_PARTS[1:]):
                control.setAccessibleName(
                    f"{controls[side].accessibleName()}: {control.accessibleName()}"
                )

    @staticmethod
    def compute(
        network: Network, start: Floats, dynamics: Dynamics, seed: int, x: Span, y: Span, side: int
    ) -> Computation:
        return mapping(network, start, dynamics, x.cells(side), y.cells(side), seed=seed)

    def sources(self, project: Project) -> tuple[Any, ...]:
        setup = project.recurrent
        size = setup.network.size
        usual = 192 if size <= 4 else 128 if size <= 16 else 64 if size <= 64 else 16
        if setup.continuous or not fixed_blocks(setup.dynamics, size):
            usual = max(16, usual // 2 if size <= 2 else usual // 3)
        self.shown_spans = self.spans(setup)
        run = self.backdrop(setup), setup.start, setup.dynamics, project.seed
        return *run, *self.shown_spans, self.options.cells or usual

    def picture(self) -> QWidget:
        self.plot = plot = Chart(zoomable=True)
        self.image = plot.image()
        rings = [(theme().paper, 15), (theme().ink, 12), (theme().paper, 6)]
        self.marker = [plot.dots(*ring) for ring in rings]
        plot.clicked.connect(self._on_click)
        plot.hovered.connect(self._on_hover)
        self.zoom_with(plot)
        self._coloured: tuple[Any, ...] = ()
        return plot

    def clear(self) -> None:
        self.image.clear()
        for ring in self.marker:
            ring.setData()

    def present(self, chart: RegimeMap) -> None:
        self.plot.label(chart.x.label.translated(), chart.y.label.translated())
        self.frame_axes(self.shown_spans)
        if chart.progress < 1 and self.task.busy:
            self.summarise(tr("Adding detail…"))
        else:
            share = np.mean(chart.codes == UNDECIDED)
            self.summarise(
                tr(
                    "Each cell is a run from the same start, and {share:.1%} of them are "
                    "undecided.",
                    share=share,
                )
            )

    def follow(self, project: Project) -> None:
        chart, network = self.result, project.recurrent.network
        for ring in self.marker:
            ring.setData([chart.x.current(network)], [chart.y.current(network)])
        if self._coloured == (chart, self.options.colour):
            return
        self._coloured, (x, y) = (chart, self.options.colour), self.shown_spans
        if self.options.colour == "exponent" and chart.lyapunov is not None:
            colours, keys = _by_exponent(chart.lyapunov)
        else:
            shaded = not project.recurrent.continuous
            colours = regime_colours(chart.codes, chart.period if shaded else None)
            keys = regime_keys(chart.codes, shaded)
        show_colours(self.image, colours, (x.low, y.low, x.high - x.low, y.high - y.low))
        self.legend.show_keys(keys)

    def obstacle(self, project: Project) -> Message | None:
        reason = super().obstacle(project)
        if (
            not reason
            and self.options.colour == "exponent"
            and project.recurrent.network.kind.discrete
        ):
            return Message("Discrete neurons have no exponent. Colour the map by regime.")
        return reason

    def report_caption(self) -> str:
        return tr("The regime for each pair of values of two parameters")

    def tabulate(self, chart: RegimeMap) -> Table:
        x, y = np.meshgrid(chart.x.values, chart.y.values)
        return regime_table([chart.x.label, chart.y.label], [x, y], chart)

    def _cell(self, place: Any) -> tuple[int, int] | None:
        if self.result is None or place is None:
            return None
        side, (x, y) = len(self.result.x), self.shown_spans
        column, row = x.cell_at(place[0], side), y.cell_at(place[1], side)
        return None if column is None or row is None else (column, row)

    def _on_click(self, x: float, y: float) -> None:
        if cell := self._cell((x, y)):
            self.load_cell((self.result.x, self.result.y), cell)

    def _on_hover(self, place: Any) -> None:
        chart, cell = self.result, self._cell(place)
        if cell is None:
            self.remark(None)
        else:
            self.remark(f"{self.reading((chart.x, chart.y), cell)}: {fate_at(chart, cell[::-1])}")


def _by_exponent(exponents: Floats) -> tuple[np.ndarray, list[Key]]:
    """Each side of zero has a scale of its own, since chaos is far weaker than contraction."""
    low = -float(f"{np.clip(-np.quantile(np.maximum(exponents, -9), 0.1), 0.01, 2):.1g}")
    high = float(f"{max(exponents.max(), 0.1):.1g}")
    colours = theme().colours(np.clip(exponents / np.where(exponents < 0, -low, high), -1, 1))
    names = {-1.0: short(low), 0.0: "0", 1.0: f"+{short(high)}"}
    keys = [("", "", tr("Largest exponent"))]
    for share in np.linspace(-1, 1, 5):
        name = names.get(share) or f"{share * (high if share > 0 else -low):+g}".replace("-", "−")
        keys.append(("■", theme().colour(share).name(), name))
    return colours, keys
