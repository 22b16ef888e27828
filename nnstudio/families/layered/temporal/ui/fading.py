"""The gradient, as it is carried back through the context."""

from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Number
from nnstudio.core.symbols import raised, short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered.temporal.fading import Fading, fading
from nnstudio.families.layered.ui.parts import Frame, LiveView
from nnstudio.project.project import Project
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.plot import Plot

_MOST_POWERS = 16  # of ten, on either side of 1


def has_context(project: Project) -> bool:
    design = project.learning.design
    return design.has_context


class FadingView(LiveView):
    key = "fading"
    title = Message("Gradient in time")
    help = Message(
        "The length of the first layer's δ as it is carried back through the context, as a share "
        "of its length at the time of the error."
    )
    interval = 0.15
    small_figure = True

    class Options(Value, frozen=True):
        length: Annotated[
            int,
            Number(
                Message("Time steps"),
                Message("How many time steps to show."),
                low=2,
                high=200,
                whole=True,
            ),
        ] = 20

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot(tr("Depth"), tr("Share of the gradient")))
        self.cut = plot.curve(theme().ink, 1, dashed=True)
        self.quartiles = [plot.curve(series_colour(0), 1, opacity=0.35) for _ in range(2)]
        self.median, self.dots = plot.curve(series_colour(0)), plot.dots(series_colour(0), 6)
        self.words = note()
        return column(plot, self.words, spacing=0)

    def obstacle(self, project: Project) -> Message | None:
        if has_context(project):
            return None
        return Message("This view is for a network with a context. Choose Elman or Jordan.")

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        return fading(frame.network, frame.problem.training, options.length)

    def show_result(self, frame: Frame, found: Fading) -> None:
        powers = np.log10(found.shares.clip(10.0**-_MOST_POWERS, 10.0**_MOST_POWERS))
        depths, depth = np.arange(1, powers.shape[1] + 1), frame.setup.trainer.depth
        for curve, row in zip((*self.quartiles, self.median, self.dots), (0, 2, 1, 1), strict=True):
            curve.setData(depths, powers[row])
        low, high = min(-2, int(np.floor(powers.min()))), max(0, int(np.ceil(powers.max())))
        step = 1 + (high - low) // 8
        ticks = [(k, f"10{raised(k)}" if k else "1") for k in range(low, high + 1) if k % step == 0]
        self.plot.getAxis("left").setTicks([ticks])
        self.plot.set_range((0.5, depths[-1] + 0.5), (low - 0.2, high + 0.2))
        cut = depth is not None and depth < len(depths)
        self.cut.setData([(depth or 0) + 0.5] * 2, [low - 0.2, high + 0.2])
        self.cut.setVisible(cut)
        legend = [(tr("median over the series, with its quartiles"), series_colour(0))]
        self.plot.legend(legend + [(tr("training cuts it off here"), theme().ink)] * cut)
        self.words.setText(self.report_notes())

    def report_caption(self) -> str:
        return tr("The gradient against the depth to which it is carried back in time")

    def report_notes(self) -> str:
        if not self.shown:
            return ""
        found: Fading = self.shown[1]
        if not found.factor:
            return tr("No gradient passes back through the context.")
        words = tr("A step back multiplies it by about {factor}.", factor=short(found.factor, 2))
        if found.reach:
            return f"{words} {tr('From depth {depth} on, under 1% is left.', depth=found.reach)}"
        if found.factor > 1.05:
            return f"{words} {tr('It grows, so a small step can change the outputs greatly.')}"
        return words

    def table(self) -> Table | None:
        if not self.shown:
            return None
        lower, median, upper = self.shown[1].shares
        headers = [tr("Depth"), tr("Median"), tr("Lower quartile"), tr("Upper quartile")]
        return Table(
            headers, np.column_stack([np.arange(1, len(median) + 1), median, lower, upper])
        )
