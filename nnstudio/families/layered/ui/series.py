"""A dynamic neuron against its series, and its response to an impulse and a step."""

from typing import Annotated, Any, cast

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Flag, Number
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered.pictures import responses
from nnstudio.families.layered.series_objective import AHEAD
from nnstudio.families.layered.ui.parts import Frame, LiveView, needs_series
from nnstudio.project.project import Project
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.controls import column, label
from nnstudio.ui.widgets.plot import Plot

_BEFORE_THE_TEST = 0.25  # of the picture


class ForecastView(LiveView):
    key = "forecast"
    title = Message("Forecast")
    help = Message(
        "One step ahead, the neuron hears the true past. Running free it hears only itself, from "
        "the start of the series and afresh from the start of the test."
    )
    interval = 0.1

    class Options(Value, frozen=True):
        start: Annotated[
            float | None,
            Number(Message("From"), Message("The first time to show."), blank=Message("automatic")),
        ] = None
        count: Annotated[
            int,
            Number(Message("Values"), Message("How many to show."), low=5, high=2000, whole=True),
        ] = 150
        ahead: Annotated[int, AHEAD] = 0
        residual: Annotated[
            bool,
            Flag(
                Message("Residual"),
                Message(
                    "Draws d − y: the series less its prediction one step ahead. Where a filter "
                    "cancels noise, this is the cleaned signal."
                ),
            ),
        ] = False

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot())
        self.split = plot.curve(theme().ink, 1, dashed=True)
        self.series = plot.curve(theme().muted, 4, opacity=0.4)
        self.one_step, self.free = plot.curve(series_colour(0), 1.5), plot.curve(series_colour(1))
        self.ahead = plot.curve(series_colour(2))
        # It has a plot of its own, since it may be far smaller than the series, and lies about 0.
        self.residual_plot = Plot()
        self.zero = self.residual_plot.curve(theme().line, 1)
        self.residual = self.residual_plot.curve(series_colour(3), 1.5)
        self.scores = label(wrap=True)
        self.scores.setMargin(6)
        canvas = column(plot, self.residual_plot, self.scores, spacing=0)
        for each, share in ((plot, 5), (self.residual_plot, 4)):
            cast(QVBoxLayout, canvas.layout()).setStretchFactor(each, share)
        return canvas

    def obstacle(self, project: Project) -> Message | None:
        return needs_series(project)

    def refresh(self, project: Project) -> None:
        assert self.form
        self.form.set_shown("ahead", not project.learning.taps)  # later inputs are not known
        self.residual_plot.setVisible(self.options.residual)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        test, ahead = len(frame.problem.test_rows) > 0, np.empty((0, 2))
        if options.ahead and not frame.setup.taps:
            ahead = frame.problem.ahead(frame.network, options.ahead)
        return test, [frame.results.rmse(test, free) for free in (False, True)], ahead

    def show_result(self, frame: Frame, result: Any) -> None:
        data, results, count = frame.setup.data, frame.results, self.options.count
        assert isinstance(data, Series) and results.free is not None
        split, ahead = frame.setup.training_count, result[2]
        first = min(split - int(_BEFORE_THE_TEST * count), len(data) - count) if result[0] else 0
        if len(ahead):
            first = len(data) - count
        if self.options.start is not None:
            first = min(int(np.searchsorted(data.times, self.options.start)), len(data) - 3)
        part = slice(max(first, 0), max(first, 0) + count)
        times, values = data.times[part], data.values[part]
        room = 0.15 * np.ptp(values) or 1
        low, high = values.min() - room, values.max() + room
        self.series.setData(times, values)
        running_free = results.free.copy()
        if result[0] and first > 0 and data.drive is None:
            running_free[:split] = np.nan  # begun out of sight, and with no input to keep it going
        for curve, outputs in ((self.one_step, results.outputs), (self.free, running_free)):
            y = np.clip(outputs[part, 0], low - room, high + room)
            known = np.isfinite(y)
            curve.setData(times[known], y[known])
        self.split.setData(np.repeat(data.times[split - 1], 2), [low, high])
        self.split.setVisible(result[0])
        later = np.vstack([[times[-1], values[-1]], ahead[: len(ahead) * (part.stop >= len(data))]])
        self.ahead.setData(later[:, 0], np.nan_to_num(later[:, 1]).clip(low - room, high + room))
        self.plot.set_range((times[0], later[-1, 0]), (low, high))
        self.plot.label(data.index_name or "t", data.value_name or "y")
        if self.options.residual:
            self._show_residual(times, values - results.outputs[part, 0], later[-1, 0])
            self.residual_plot.label(data.index_name or "t", tr("Residual"))
        legend = [(tr("series"), theme().muted), (tr("one step ahead"), series_colour(0))]
        legend.append((tr("running free"), series_colour(1)))
        if len(later) > 1:
            legend.append((tr("after the last sample"), series_colour(2)))
        self.plot.legend(legend)
        step, free = (short(np.inf if rmse is None else rmse, 3) for rmse in result[1])
        self.scores.setText(
            tr(
                "RMSE of the test, right of the line: {step} one step ahead, {free} running free.",
                step=step,
                free=free,
            )
            if result[0]
            else tr("RMSE: {step} one step ahead, {free} running free.", step=step, free=free)
        )

    def _show_residual(self, times: Floats, residual: Floats, end: float) -> None:
        known = np.isfinite(residual)
        shown = residual[known].clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        reach = 1.15 * float(np.abs(shown).max(initial=0)) or 1.0
        self.residual.setData(times[known], shown)
        self.zero.setData([times[0], end], [0, 0])
        self.residual_plot.set_range((times[0], end), (-reach, reach))

    def report_caption(self) -> str:
        return tr("The series and its forecast")

    def table(self) -> Table | None:
        if not self.shown:
            return None
        data, results = self.shown[0].setup.data, self.shown[0].results
        assert isinstance(data, Series) and results.free is not None
        rows = np.column_stack([data.times, data.values, results.outputs, results.free])
        if len(ahead := self.shown[1][2]):
            unknown = np.full((len(ahead), 2), np.nan)
            rows = np.vstack([rows, np.column_stack([ahead[:, 0], unknown, ahead[:, 1]])])
        headers = [
            data.index_name or "t",
            data.value_name or "d",
            tr("one step ahead"),
            tr("running free"),
        ]
        if self.options.residual:
            rows = np.column_stack([rows, rows[:, 1] - rows[:, 2]])
            headers.append(tr("Residual d − y"))
        return Table(headers, np.where(np.isfinite(rows), rows, None).tolist())  # type: ignore[call-overload]


class ResponseView(LiveView):
    key = "response"
    shows_outcome = True
    title = Message("Response")
    help = Message("The output after an impulse and after a step, from rest and with no bias.")
    interval = 0.1

    class Options(Value, frozen=True):
        length: Annotated[
            int,
            Number(Message("Steps"), Message("How many to show."), low=5, high=2000, whole=True),
        ] = 50
        height: Annotated[
            float,
            Number(
                Message("Height"),
                Message("The size of the impulse and the step."),
                low=-1e6,
                high=1e6,
            ),
        ] = 1.0

    def build(self) -> QWidget:
        self.plot = plot = Plot("t", "y")
        self.zero = plot.curve(theme().line, 1)
        self.curves = [plot.curve(series_colour(k)) for k in range(2)]
        self.points = [plot.dots(series_colour(k), 5) for k in range(2)]
        plot.legend([(tr("impulse"), series_colour(0)), (tr("step"), series_colour(1))])
        self.poles = label(wrap=True)
        self.poles.setMargin(6)
        self.titled(plot)
        return column(plot, self.poles, spacing=0)

    def obstacle(self, project: Project) -> Message | None:
        return needs_series(project)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        return responses(frame.network, options.length, options.height)

    def show_result(self, frame: Frame, found: Any) -> None:
        times = np.arange(len(found.step))
        for curve, dots, y in zip(
            self.curves, self.points, (found.impulse, found.step), strict=True
        ):
            curve.setData(times, y)
            dots.setData(times, y)
        self.zero.setData([-1, len(times)], [0, 0])
        self.plot.set_range(x=(-1, len(times)))
        self.plot.fit(y=[0, *found.impulse, *found.step])
        radius = short(found.radius, 3)
        self.poles.setText(
            tr("The largest pole has size {radius}: small echoes die away.", radius=radius)
            if found.radius < 1
            else tr(
                "The largest pole has size {radius}: small echoes do not die away.", radius=radius
            )
        )

    def report_caption(self) -> str:
        return tr("The output after an impulse and after a step")

    def table(self) -> Table | None:
        if not self.shown:
            return None
        found = self.shown[1]
        rows = np.column_stack([np.arange(len(found.step)), found.impulse, found.step])
        return Table(["t", tr("impulse"), tr("step")], rows)
