"""A network against its series, and a dynamic neuron's response to an impulse and a step."""

from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Flag, Number
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered.analysis.pictures import responses
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.problems.forecast_verdict import baseline_rmse
from nnstudio.families.layered.series_objective import AHEAD
from nnstudio.families.layered.temporal.designs import LinearFilter
from nnstudio.families.layered.ui.parts import Frame, LiveView, needs_series
from nnstudio.project.project import Project
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.plot import Plot

_BEFORE_THE_TEST = 0.25  # of the picture
_SHOWN_WHOLE = 250  # values


class ForecastView(LiveView):
    key = "forecast"
    title = Message("Forecast")
    help = Message(
        "One step ahead, the network is given the true past. Running free it is given only its "
        "own outputs, beginning anew with each part of the series."
    )
    interval = 0.1

    class Options(Value, frozen=True):
        start: Annotated[
            float | None,
            Number(Message("From"), Message("The first time to show."), blank=Message("automatic")),
        ] = None
        count: Annotated[
            int,
            Number(
                Message("Values"),
                Message("How many time steps to show."),
                low=5,
                high=2000,
                whole=True,
            ),
        ] = 150
        ahead: Annotated[int, AHEAD] = 0
        baseline: Annotated[
            bool,
            Flag(Message("Baseline"), Message("Draws the forecast that repeats the last value.")),
        ] = False
        residual: Annotated[
            bool,
            Flag(
                Message("Residual"),
                Message(
                    "Draws d − y: the series minus its prediction one step ahead. Where a filter "
                    "cancels noise, this is the cleaned signal."
                ),
            ),
        ] = False

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot())
        self.split = plot.curve(theme().ink, 1, dashed=True)
        self.validated = plot.curve(theme().muted, 1, dashed=True)
        self.series = plot.curve(theme().muted, 4, opacity=0.4)
        self.baseline = plot.curve(theme().muted, 1, dashed=True)
        self.one_step, self.free = plot.curve(series_colour(0), 1.5), plot.curve(series_colour(1))
        self.ahead = plot.curve(series_colour(2))
        # It has a plot of its own, since it may be far smaller than the series, and lies about 0.
        self.residual_plot = Plot()
        self.zero = self.residual_plot.curve(theme().line, 1)
        self.residual = self.residual_plot.curve(series_colour(3), 1.5)
        self.scores = note()
        self.scores.hide()  # on screen the verdict line has these figures
        return column(plot, self.residual_plot, self.scores, spacing=0, shares=(5, 4))

    def obstacle(self, project: Project) -> Message | None:
        return needs_series(project)

    def suited_options(self, project: Project) -> dict[str, Any]:
        setup = project.learning
        whole = {"count": len(setup.data)} if 150 < len(setup.data) <= _SHOWN_WHOLE else {}
        return {"residual": isinstance(setup.design, LinearFilter), **whole}

    def tall(self, project: Project) -> bool:
        return self._saved_options().residual

    def refresh(self, project: Project) -> None:
        assert self.form
        self.form.set_shown("baseline", project.learning.taps < project.learning.sizes[0])
        self.form.set_shown("ahead", not project.learning.taps)  # later inputs are not known
        self.residual_plot.setVisible(self.options.residual)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        test, ahead = len(frame.problem.test_rows) > 0, np.empty((0, 2))
        if options.ahead and not frame.setup.taps:
            ahead = frame.problem.ahead(frame.network, options.ahead)
        return test, ahead, frame.problem.baseline()[:, 0], baseline_rmse(frame.results)

    def show_result(self, frame: Frame, result: Any) -> None:
        data, results, count = frame.setup.data, frame.results, self.options.count
        assert isinstance(data, Series) and results.free is not None
        problem, ahead = frame.problem, result[1]
        split = len(data) - frame.setup.test_count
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
        drawn = {self.one_step: results.outputs[:, 0], self.free: running_free[:, 0]}
        for curve, outputs in (drawn | {self.baseline: result[2]}).items():
            y = np.clip(outputs[part], low - room, high + room)
            known = np.isfinite(y)
            curve.setData(times[known], y[known])
        self.split.setData(np.repeat(data.times[split - 1], 2), [low, high])
        self.split.setVisible(result[0])
        self.validated.setData(
            np.repeat(data.times[frame.setup.training_count - 1], 2), [low, high]
        )
        self.validated.setVisible(
            bool(frame.setup.validation_count) and first < frame.setup.training_count < part.stop
        )
        # With nothing of the series to feed back, a free run is the same as the other.
        runs_free = not np.array_equal(results.free, results.outputs, equal_nan=True)
        with_baseline = self.options.baseline and not problem.filters
        self.free.setVisible(runs_free)
        self.baseline.setVisible(with_baseline)
        later = np.vstack([[times[-1], values[-1]], ahead[: len(ahead) * (part.stop >= len(data))]])
        self.ahead.setData(later[:, 0], np.nan_to_num(later[:, 1]).clip(low - room, high + room))
        self.plot.set_range((times[0], later[-1, 0]), (low, high))
        self.plot.label(data.index_name or "t", data.value_name or "d")
        if self.options.residual:
            self._show_residual(times, values - results.outputs[part, 0], later[-1, 0])
            name = tr("Cleaned, d − y") if problem.filters else tr("Residual")
            self.residual_plot.label(data.index_name or "t", name)
        name = tr("filter's output y") if problem.filters else problem.ahead_words.translated()
        legend = [(tr("series"), theme().muted), (name, series_colour(0))]
        legend += [(tr("running free"), series_colour(1))] * runs_free
        legend += [(tr("baseline (dashed)"), theme().muted)] * with_baseline
        if len(later) > 1:
            legend.append((tr("after the last sample"), series_colour(2)))
        self.plot.legend(legend)
        self.scores.setText(self._scores(frame, result))

    def _scores(self, frame: Frame, result: Any) -> str:
        """In the verdict's own sentences, which a report then prints once."""
        words = frame.problem.summary(frame.results).translated()
        if frame.problem.filters:
            return words
        if np.isfinite(result[3]):
            baseline = number_text(result[3], 3)
            words += " " + tr("Repeating the last value gives {rmse}.", rmse=baseline)
        if result[0]:
            words += " " + tr("The test part is to the right of the line.")
        if self.validated.isVisible():
            words += " " + tr("The validation part begins at the paler line.")
        return words

    def report_caption(self) -> str:
        if self.shown and self.shown[0].problem.filters:
            return tr("The series, and the filter's output for it")
        return tr("The series and its forecast")

    def report_notes(self) -> str:
        return self.scores.text()

    def _show_residual(self, times: Floats, residual: Floats, end: float) -> None:
        known = np.isfinite(residual)
        shown = residual[known].clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        reach = 1.15 * float(np.abs(shown).max(initial=0)) or 1.0
        self.residual.setData(times[known], shown)
        self.zero.setData([times[0], end], [0, 0])
        self.residual_plot.set_range((times[0], end), (-reach, reach))

    def table(self) -> Table | None:
        if not self.shown:
            return None
        data, results = self.shown[0].setup.data, self.shown[0].results
        assert isinstance(data, Series) and results.free is not None
        rows = np.column_stack([data.times, data.values, results.outputs, results.free])
        if len(ahead := self.shown[1][1]):
            unknown = np.full((len(ahead), 2), np.nan)
            rows = np.vstack([rows, np.column_stack([ahead[:, 0], unknown, ahead[:, 1]])])
        headers = [
            data.index_name or "t",
            data.value_name or "d",
            self.shown[0].problem.ahead_words.translated(),
            tr("running free"),
        ]
        if self.options.residual:
            rows = np.column_stack([rows, rows[:, 1] - rows[:, 2]])
            headers.append(tr("Residual d − y"))
        if self.options.baseline:
            baseline = np.append(self.shown[1][2], np.full(len(ahead), np.nan))
            rows = np.column_stack([rows, baseline])
            headers.append(tr("Baseline"))
        return Table(headers, np.where(np.isfinite(rows), rows, None).tolist())  # type: ignore[call-overload]


class ResponseView(LiveView):
    key = "response"
    reported_options = ("height",)
    shows_outcome = True
    title = Message("Response")
    help = Message("The output after an impulse and after a step, from rest and with no bias.")
    interval = 0.1

    class Options(Value, frozen=True):
        length: Annotated[
            int,
            Number(
                Message("Time steps"),
                Message("How many time steps to show."),
                low=5,
                high=2000,
                whole=True,
            ),
        ] = 50
        height: Annotated[
            float,
            Number(
                Message("Amplitude"),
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
        self.poles = note()
        self.titled(plot)
        return column(plot, self.poles, spacing=0)

    def obstacle(self, project: Project) -> Message | None:
        if isinstance(project.learning.design, Delays):
            return None
        return Message("This view is for a series. Choose the method Dynamic neuron.")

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
            tr(
                "The largest pole has magnitude {radius}, so small responses die away.",
                radius=radius,
            )
            if found.radius < 1
            else tr(
                "The largest pole has magnitude {radius}, so small responses do not die away.",
                radius=radius,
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
