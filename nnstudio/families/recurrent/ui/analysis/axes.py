"""What the bifurcation diagram and the regime map share: axes that are chosen, and zoomed."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QTimer

from nnstudio.core.arrays import Floats
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Choice, Number
from nnstudio.core.table import Table
from nnstudio.families.recurrent.analysis.axes import Axis, Bias, Gain, VariedNetwork, Weight
from nnstudio.families.recurrent.analysis.notation import REGIMES
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.limit_state import REGIME_LABELS
from nnstudio.families.recurrent.ui.analysis.regime_keys import fate_text
from nnstudio.families.recurrent.ui.analysis.study import NetworkStudy, neuron_number
from nnstudio.project.project import Project
from nnstudio.ui.widgets.chart import Chart, equation
from nnstudio.ui.widgets.controls import button

_ZOOM_MS = 120
_USUAL = {"gain": (0.05, 2.0), "bias": (-2.0, 2.0), "weight": (-5.0, 5.0)}


def parameter_choice(title: Message) -> Choice:
    options = {"gain": Message("Gain"), "weight": Message("Weight"), "bias": Message("Bias")}
    return Choice(title, Message("The parameter that varies along this axis."), options=options)


def row_number(side: str) -> Number:
    return neuron_number(
        Message("i"),
        Message("The neuron that has the bias, or that the weight leads to."),
        applies=lambda options: getattr(options, side) != "gain",
    )


def column_number(side: str) -> Number:
    return neuron_number(
        Message("j"),
        Message("The neuron that the weight comes from."),
        applies=lambda options: getattr(options, side) == "weight",
    )


def _end(title: Message, tip: Message) -> Number:
    return Number(title, tip, low=-MAX_MAGNITUDE, high=MAX_MAGNITUDE, blank=Message("auto"))


FROM = _end(
    Message("from"), Message("The lowest value on this axis. Scroll over the plot to zoom.")
)
TO = _end(Message("to"), Message("The highest value on this axis. Scroll over the plot to zoom."))


class Span(NamedTuple):
    """An axis as the options describe it, with 0-based neurons."""

    parameter: str
    i: int
    j: int
    mirror: bool
    low: float
    high: float

    def axis(self, values: Any) -> Axis:
        if self.parameter == "weight":
            return Weight(self.i, self.j, values, self.mirror)
        return Gain(values) if self.parameter == "gain" else Bias(self.i, values)

    def cells(self, count: int) -> Axis:
        """At the middles of equal cells, rounded to what the cells can tell apart."""
        width = (self.high - self.low) / count
        middles = self.low + width * (np.arange(count) + 0.5)
        return self.axis(middles.round(min(300, 2 - math.floor(math.log10(width)))))

    def cell_at(self, value: float, count: int) -> int | None:
        cell = math.floor((value - self.low) / (self.high - self.low) * count)
        return cell if 0 <= cell < count else None


class ParameterStudy(NetworkStudy):
    """For each side s of `sides`, the options have s, s_i, s_j, s_from and s_to."""

    sides: ClassVar[tuple[str, ...]]
    plot: Chart
    hint = Message("Click to run that setting, and scroll to zoom.")

    def zoom_with(self, *plots: Chart) -> None:
        self._zoomed = QTimer(self, singleShot=True, interval=_ZOOM_MS)
        self._zoomed.timeout.connect(self._take_range)
        for plot in plots:
            plot.box.sigRangeChangedManually.connect(self._on_zoom)
        tip = tr("Show the whole range again.")
        self.whole = button(tr("Whole range"), tip, self._show_whole, "fit-to-screen-outline")
        self.bar.add(self.whole)

    @property
    def busy(self) -> bool:
        return super().busy or self._zoomed.isActive()

    def span(self, side: str, setup: RecurrentSetup) -> Span:
        parameter, i, j, low, high = (
            getattr(self.options, side + part) for part in ("", "_i", "_j", "_from", "_to")
        )
        span = Span(parameter, i - 1, j - 1, setup.symmetric, *_USUAL[parameter])
        excess = abs(span.axis([1]).current(setup.network)) / span.high
        stretch = 2 ** math.ceil(math.log2(max(1, excess)))  # so that the present value shows
        usual = span.low * stretch, span.high * stretch
        if parameter == "gain":
            usual = usual[0], min(usual[1], 1e9)
        return span._replace(
            low=usual[0] if low is None else low, high=usual[1] if high is None else high
        )

    def spans(self, setup: RecurrentSetup) -> tuple[Span, ...]:
        return tuple(self.span(side, setup) for side in self.sides)

    def suited_options(self, project: Project) -> dict[str, Any]:
        return {} if project.recurrent.network.kind.has_gain else {"x": "weight"}

    def neurons_needed(self) -> tuple[int, ...]:
        named = {"gain": (), "bias": ("_i",), "weight": ("_i", "_j")}
        options = self.options
        return tuple(
            getattr(options, side + part)
            for side in self.sides
            for part in named[getattr(options, side)]
        )

    def obstacle(self, project: Project) -> Message | None:
        if reason := super().obstacle(project):
            return reason
        setup = project.recurrent
        if setup.network.activation == "stochastic":
            return Message(
                "Stochastic neurons fluctuate at every setting. See the histogram of states, or "
                "magnetisation among the experiments."
            )
        spans = self.spans(setup)
        for span in spans:
            if not span.high - span.low > 1e-12 * max(abs(span.low), abs(span.high), 1e-88):
                return Message("An axis must go from a lower value to a higher one.")
            if span.parameter == "gain" and not setup.network.kind.has_gain:
                return Message("The gain does not affect these neurons. Vary a weight or a bias.")
            if span.parameter == "weight" and span.i == span.j and setup.no_self_links:
                return Message("Turn off “No self-links” to vary a self-link.")
        try:
            VariedNetwork.over(setup.network, [span.axis([1]) for span in spans])
        except InputError as error:
            return error.message
        return None

    def backdrop(self, setup: RecurrentSetup) -> Network:
        """The network but for what the axes vary, so that changing that costs no new picture."""
        return VariedNetwork.over(
            setup.network, [span.axis([1]) for span in self.spans(setup)]
        ).member(0)

    def set_options(self, **changes: Any) -> None:
        for side in set(self.sides) & set(changes):
            changes = {f"{side}_from": None, f"{side}_to": None, **changes}
        super().set_options(**changes)

    def frame_axes(self, spans: Sequence[Span]) -> None:
        """Label and range the plot, unless the user is moving it."""
        if not self._zoomed.isActive():
            ranges = {f"{s}Range": (x.low, x.high) for s, x in zip("xy", spans, strict=False)}
            self.plot.box.setRange(**ranges, padding=0)

    def reading(self, axes: Sequence[Axis], places: Sequence[int]) -> str:
        pairs = zip(axes, places, strict=True)
        return ", ".join(equation(axis.symbol, axis.values[place], 8) for axis, place in pairs)

    def load_cell(self, axes: Sequence[Axis], places: Sequence[int]) -> None:
        def change(setup: RecurrentSetup) -> RecurrentSetup:
            for axis, place in zip(axes, places, strict=True):
                setup = axis.set_in(setup, float(axis.values[place]))
            return setup

        setup = self.studio.project.recurrent
        if self.spans(change(setup)) != (spans := self.spans(setup)):  # the picture is to stay
            self._set_ranges([(span.low, span.high) for span in spans])
        self.load(Message("Use the settings of this point"), change)

    def _set_ranges(self, ranges: Sequence[Sequence[float | None]]) -> None:
        changes: dict[str, float | None] = {}
        for side, (low, high) in zip(self.sides, ranges, strict=True):
            changes |= {f"{side}_from": low, f"{side}_to": high}
        self.set_options(**changes)

    def _on_zoom(self) -> None:
        self._zoomed.start()

    def _take_range(self) -> None:
        ranges = []
        for side, (low, high) in zip(self.sides, self.plot.box.viewRange(), strict=False):
            if getattr(self.options, side) == "gain":
                low, high = max(low, 0), float(np.clip(high, 1e-3, 1e9))
            digits = 2 - math.floor(math.log10(max(high - low, 1e-9)))
            ranges.append([float(np.clip(round(end, digits), -1e12, 1e12)) for end in (low, high)])
        self._set_ranges(ranges)

    def _show_whole(self) -> None:
        self._set_ranges([(None, None)] * len(self.sides))


def fate_at(chart: Any, place: Any) -> str:
    exponent = None if chart.lyapunov is None else chart.lyapunov[place]
    return fate_text(REGIMES[chart.codes[place]], chart.period[place], exponent)


def regime_table(labels: list[Message], values: list[Floats], chart: Any) -> Table:
    names = np.array([REGIME_LABELS[regime].translated() for regime in REGIMES], object)
    headers = [*(label.translated() for label in labels), tr("Regime"), tr("Period")]
    periods = np.where(chart.period > 0, chart.period.astype(object), np.array(None))
    columns = [*values, names[chart.codes], periods]
    if chart.lyapunov is not None:
        headers.append(tr("Largest exponent"))
        columns.append(chart.lyapunov)
    return Table(headers, list(zip(*(each.ravel().tolist() for each in columns), strict=True)))
