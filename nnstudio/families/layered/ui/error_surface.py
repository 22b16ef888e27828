"""The error over two weights, with the path that training took."""

from typing import Annotated, Any

from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Number
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.core.work import Work
from nnstudio.families.layered.analysis.pictures import contour_bands, error_surface
from nnstudio.families.layered.names import weight_name
from nnstudio.families.layered.network import weight_count
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.ui.parts import (
    Frame,
    LiveView,
    Picker,
    chosen_pair,
    needs_weighted_sums,
    set_weights,
)
from nnstudio.project.project import Project
from nnstudio.ui.theme import NEGATIVE, POSITIVE, theme
from nnstudio.ui.view import View
from nnstudio.ui.widgets.plot import Plot, show_colours

_LISTED = 300  # weights, at each end of the network


class WeightAxes:
    """The choice of two weights, for a view's options `across` and `up`."""

    def __init__(self, view: View) -> None:
        self._pickers = (
            Picker(view, "across", tr("Horizontal"), tr("The weight on the horizontal axis.")),
            Picker(view, "up", tr("Vertical"), tr("The weight on the vertical axis.")),
        )

    def offer(self, setup: LearningSetup, options: Any, count: int) -> None:
        """With a `count` of no weights, it hides."""
        listed = [*range(count)[:_LISTED], *range(count)[-_LISTED:]]
        names = {index: weight_name(setup, index) for index in listed}
        for picker, index in zip(self._pickers, chosen_pair(options, count or 2), strict=True):
            picker.offer(names, index)


class SurfaceView(LiveView):
    key = "error-surface"
    title = Message("Surface")
    small_figure = True
    help = Message(
        "The error E as two weights vary and the others stay as they are, with the path that "
        "those two took. Click to train again from that point."
    )
    interval = 0.2

    class Options(Value, frozen=True):
        across: int = 0
        up: int = 1
        reach: Annotated[
            float,
            Number(
                Message("Margin"), Message("How far beyond the path to look."), low=0.1, high=1000
            ),
        ] = 3.0

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot())
        self.image = plot.image()
        self.path = plot.curve(theme().ink, 2)
        self.start, self.halo = plot.dots(theme().ink, 6), plot.dots(theme().ink, 13)
        self.now = plot.dots(theme().paper, 9)
        plot.clicked.connect(self._restart_at)
        self.axes = WeightAxes(self)
        return plot

    def obstacle(self, project: Project) -> Message | None:
        return needs_weighted_sums(project)

    def refresh(self, project: Project) -> None:
        setup = project.learning
        self.axes.offer(setup, self.options, weight_count(setup.sizes))

    @staticmethod
    def compute(frame: Frame, options: Any) -> Work[Any]:
        pair = chosen_pair(options, len(frame.weights))
        surface = yield from error_surface(frame.task, pair, frame.history.path, options.reach)
        return pair, surface, contour_bands(surface.errors)

    def show_result(self, frame: Frame, result: Any) -> None:
        pair, surface, bands = result
        (left, right), (bottom, top) = surface.spans
        show_colours(self.image, theme().colours(bands), (left, bottom, right - left, top - bottom))
        self.path.setData(*surface.path.T)
        self.start.setData(*surface.path[:1].T)
        for dots in (self.halo, self.now):
            dots.setData(*surface.path[-1:].T)
        self.plot.set_range(*surface.spans)
        self.plot.label(*(weight_name(frame.setup, index) for index in pair))
        low, high = (f"E = {short(e, 3)}" for e in (surface.errors.min(), surface.errors.max()))
        legend = [(low, NEGATIVE), (high, POSITIVE), (tr("path"), theme().ink)]
        if surface.patterns < len(frame.problem.training):
            legend.append(
                (tr("estimated from {count} patterns", count=surface.patterns), theme().muted)
            )
        self.plot.legend(legend)

    def report_caption(self) -> str:
        return tr("The error over two weights, and the path that training took")

    def table(self) -> Table | None:
        return Table([], self.shown[1][1].errors[::-1]) if self.shown else None

    def _restart_at(self, x: float, y: float) -> None:
        if self.shown and set_weights(
            self.studio, dict(zip(self.shown[1][0], (x, y), strict=True)), self
        ):
            self.studio.playback.run()
