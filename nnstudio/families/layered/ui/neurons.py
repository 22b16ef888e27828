"""Single neurons at work: their operating points, and a stochastic neuron's firing."""

from collections.abc import Hashable
from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Number
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered.analysis.pictures import operating_points
from nnstudio.families.layered.names import column_names, layer_names
from nnstudio.families.layered.stochastic import DRAWS, firing_chance, firing_frequencies
from nnstudio.families.layered.ui.parts import (
    Frame,
    LiveView,
    Picker,
    needs_table,
    needs_weighted_sums,
    within,
)
from nnstudio.project.project import Project
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.plot import Plot

_TOGETHER = 6  # neurons on one plot
_FIELDS = np.linspace(-3, 3, 13)


class OperatingPointsView(LiveView):
    key = "operating-points"
    title = Message("Activations")
    help = Message(
        "Where the patterns put each neuron on its activation curve. On the flat ends a neuron "
        "is saturated, and hardly learns."
    )
    interval = 0.1

    class Options(Value, frozen=True):
        layer: int = 0
        page: int = 0

    def build(self) -> QWidget:
        self.plot = plot = Plot("g·u", "y")
        self.curve = plot.curve(theme().muted)
        self.points = [plot.dots(series_colour(k), 10, 0.75) for k in range(_TOGETHER)]
        self.layer = Picker(self, "layer", tr("Layer"), tr("Which layer to show."))
        self.page = Picker(self, "page", tr("Neurons"), tr("Which neurons to show."))
        return self.titled(plot)

    def obstacle(self, project: Project) -> Message | None:
        return needs_table(project) or needs_weighted_sums(project)

    def refresh(self, project: Project) -> None:
        sizes = project.learning.sizes
        self.layer.offer(layer_names(project.learning), self.options.layer)
        size = sizes[1 + within(self.options.layer, len(sizes) - 1)]
        pages = [f"{j + 1}–{min(j + _TOGETHER, size)}" for j in range(0, size, _TOGETHER)]
        self.page.offer(pages, self.options.page)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        layer = within(options.layer, len(frame.setup.sizes) - 1)
        return layer, operating_points(frame.task, layer)

    def show_result(self, frame: Frame, result: Any) -> None:
        (layer, found), target = result, self.studio.target
        names = column_names(frame.setup, layer + 1)
        first = _TOGETHER * within(self.options.page, -(-len(names) // _TOGETHER))
        neurons = list(range(first, min(first + _TOGETHER, len(names))))
        neurons = [j for j in range(len(names)) if target == (layer + 1, j)] or neurons
        z, y = (np.clip(np.nan_to_num(each), -1e100, 1e100) for each in (found.z, found.y))
        for dots in self.points:
            dots.setData()
        for j in neurons:
            self.points[j % _TOGETHER].setData(z[:, j], y[:, j])
        self.curve.setData(*(found.curve or ([], [])))
        self.plot.fit(*(found.curve or (z, [0, 1])))
        shares = [
            (f"{names[j]} {found.saturated[j]:.0%}", series_colour(j % _TOGETHER)) for j in neurons
        ]
        self.plot.legend([(tr("Share saturated:"), theme().paper), *shares])

    def point(self, target: Hashable) -> None:
        if self.shown:
            self.show_result(*self.shown)

    def report_caption(self) -> str:
        return tr("Where the patterns put each neuron on its activation curve")

    def table(self) -> Table | None:
        if not self.shown:
            return None
        found = self.shown[1][1]
        neurons = np.broadcast_to(np.arange(1, found.z.shape[1] + 1), found.z.shape)
        columns = [each.T.ravel() for each in (neurons, found.z, found.y)]
        return Table([tr("Neuron"), "g·u", "y"], np.column_stack(columns))


def _other_beta(title: Message) -> Number:
    tip = Message("Another β, to compare with the neuron's own.")
    return Number(title, tip, positive=True, high=1e6, blank=Message("none"))


class FiringView(LiveView):
    key = "firing"
    title = Message("Firing")
    help = Message(
        "The chance of +1 by the formula, as lines, and how often it was really drawn, as points."
    )
    interval = 0.2

    class Options(Value, frozen=True):
        draws: Annotated[int, DRAWS] = 200
        second: Annotated[float | None, _other_beta(Message("Second β"))] = 0.5
        third: Annotated[float | None, _other_beta(Message("Third β"))] = 2.0

    def build(self) -> QWidget:
        self.plot = plot = Plot(tr("Weighted sum u"), tr("Share of +1"))
        self.curves = [plot.curve(series_colour(k), 1.5 if k else 3) for k in range(3)]
        self.points = [plot.dots(series_colour(k), 7 if k else 9) for k in range(3)]
        self.patterns = plot.curve(theme().ink, 2)
        plot.set_range((-3.2, 3.2), (-0.08, 1.04))
        return self.titled(plot)

    def obstacle(self, project: Project) -> Message | None:
        if project.learning.design.output != "stochastic":
            return Message("This needs a stochastic output. Choose the method Widrow-Hoff.")
        return None

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        beta = frame.setup.design.gain
        betas = [each for each in dict.fromkeys([beta, options.second, options.third]) if each]
        firing = firing_frequencies(_FIELDS, betas, options.draws, frame.seed)
        u = np.linspace(-3.2, 3.2, 161)
        fields = operating_points(frame.task, 0).z[:, 0] / beta
        return firing, u, firing_chance(u, firing.betas[:, None]), fields

    def show_result(self, frame: Frame, result: Any) -> None:
        firing, u, chances, fields = result
        for k, (curve, dots) in enumerate(zip(self.curves, self.points, strict=True)):
            curve.setVisible(k < len(chances))
            dots.setVisible(k < len(chances))
            if k < len(chances):
                curve.setData(u, chances[k])
                dots.setData(firing.fields, firing.frequency[k])
        fields = fields[np.abs(fields) < 4]
        self.patterns.setData(
            np.repeat(fields, 2), np.tile([-0.08, -0.03], len(fields)), connect="pairs"
        )
        betas = [(f"β = {short(beta)}", series_colour(k)) for k, beta in enumerate(firing.betas)]
        self.plot.legend([*betas, (tr("the marks below show each pattern's u"), theme().ink)])

    def report_caption(self) -> str:
        return tr(
            "The probability of +1 by the formula (lines), and its measured frequency (points)"
        )

    def table(self) -> Table | None:
        if not self.shown:
            return None
        firing = self.shown[1][0]
        headers, columns = ["u"], [firing.fields]
        for beta, *pair in zip(firing.betas, firing.probability, firing.frequency, strict=True):
            headers += [
                tr("P at β = {beta}", beta=short(beta)),
                tr("Share of {draws} draws at β = {beta}", draws=firing.draws, beta=short(beta)),
            ]
            columns += pair
        return Table(headers, np.column_stack(columns))
