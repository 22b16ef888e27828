"""The error and the gradients as training goes on."""

from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.learning.history import CROSS_ENTROPY, EPOCH, ERROR, HIGH, LOW, SAMPLED, TEST
from nnstudio.model.arrays import Floats
from nnstudio.model.learning_edits import MAX_PINNED, pin
from nnstudio.model.learning_names import layer_names
from nnstudio.model.learning_setup import PinnedRun
from nnstudio.model.messages import Message, tr
from nnstudio.model.parameters import Flag
from nnstudio.model.project import Project
from nnstudio.model.table import Table
from nnstudio.model.values import Value
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.learning.parts import Frame, LiveView
from nnstudio.ui.learning.scales import fit_logarithmic, logarithm, round_up
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import button
from nnstudio.ui.widgets.number_field import short
from nnstudio.ui.widgets.plot import Plot


class ErrorView(View):
    key = "error"
    title = Message("Error")
    help = Message("The error after each epoch. Upright lines mark changes of the settings.")
    place = Place.LOWER
    interval = 0.04

    class Options(Value, frozen=True):
        logarithmic: Annotated[
            bool, Flag(Message("Logarithmic"), Message("Shows small errors as well as large."))
        ] = True

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot())
        self.guides = plot.curve(theme().muted, 1, dashed=True, opacity=0.8)
        self.pinned = [plot.curve(_pin_colour(k), 1.5) for k in range(MAX_PINNED)]
        self.band = plot.curve(series_colour(0), 1, opacity=0.3)
        self.curves = {
            SAMPLED: plot.dots(theme().muted, 4, 0.7),
            CROSS_ENTROPY: plot.curve(series_colour(2)),
            TEST: plot.curve(series_colour(1)),
            ERROR: plot.curve(series_colour(0)),
        }
        self.latest = plot.dots(series_colour(0), 7)
        self.pin = button(tr("Pin this run"), tr("Keep this curve, to compare with."), self._pin)
        self.unpin = button(
            tr("Clear pins"),
            tr("Forget the pinned runs."),
            lambda: self.studio.edit_setup(Message("Clear pins"), lambda s: s.replace(pinned=())),
        )
        self.bar.add(self.pin, self.unpin)
        self._series: dict[str, tuple[Floats, Floats]] = {}
        self._shown: list[Floats] = []
        return plot

    def refresh(self, project: Project) -> None:
        self.unpin.setVisible(bool(project.learning.pinned))

    def draw(self, snapshot: Snapshot) -> None:
        frame: Frame = snapshot.frame
        pinned, curve = self.studio.project.learning.pinned, frame.curve
        tested = len(frame.problem.test_rows)
        # Sums over different numbers of patterns cannot share an axis.
        averaged = bool(tested) or any(run.patterns != frame.patterns for run in pinned)
        share = 1 / frame.patterns if averaged else 1.0
        stochastic = frame.setup.design.output == "stochastic"
        names = {
            ERROR: tr("expected") if stochastic else tr("training"),
            TEST: tr("test"),
            SAMPLED: tr("sampled"),
            CROSS_ENTROPY: tr("cross-entropy"),
        }
        colours = {ERROR: series_colour(0), TEST: series_colour(1), SAMPLED: theme().muted}
        self._series, self._shown, legend = {}, [], []
        for column, name in names.items():
            known = np.isfinite(curve[:, column])
            values = curve[known, column] * (1 / max(tested, 1) if column == TEST else share)
            self._plot(self.curves[column], name, curve[known, EPOCH], values)
            if known.any():
                legend.append((name, colours.get(column, series_colour(2))))
        for k, item in enumerate(self.pinned):
            item.setVisible(k < len(pinned))
        for k, run in enumerate(pinned[:MAX_PINNED]):
            errors = run.errors / (run.patterns if averaged else 1)
            self._plot(self.pinned[k], f"{k + 1}: {run.label}", run.epochs, errors)
            legend.append((_distinct(run, pinned), _pin_colour(k)))
        self.plot.legend(legend if len(legend) > 1 else [])
        self.latest.setData(curve[-1:, EPOCH], self._warped(curve[-1:, ERROR] * share))
        self.plot.label(tr("Epoch"), tr("E per pattern") if averaged else tr("Error E"))

        jumpy = curve[curve[:, HIGH] > 1.02 * curve[:, LOW]]
        bounds = self._warped(jumpy[:, [LOW, HIGH]].ravel() * share)
        self.band.setData(np.repeat(jumpy[:, EPOCH], 2), bounds, connect="pairs")
        shown = np.concatenate([*self._shown, bounds])
        end = round_up(max(epochs[-1] for epochs, _ in self._series.values()))
        self.plot.set_range(x=(-end / 80, end * 1.025))
        fit_logarithmic(self.plot, shown if self.options.logarithmic else None)
        if not self.options.logarithmic:
            top = max(float(shown.max()), 1e-30)
            power = 10 ** np.floor(np.log10(top) - 1)
            self.plot.set_range(y=(0, round_up(1.05 * top / power) * power))
        low, high = self.plot.box.viewRange()[1]
        lines: list[tuple[float, float]] = [
            (mark, y) for mark in frame.history.marks for y in (low, high)
        ]
        if (
            frame.setup.stop.goal
            and low < (y := self._warped(frame.setup.stop.goal * share)) < high
        ):
            lines += [(0, y), (end, y)]
        self.guides.setData(*np.reshape(lines, (-1, 2)).T, connect="pairs")

    def _warped(self, values: Any) -> Any:
        return logarithm(values) if self.options.logarithmic else np.minimum(values, 1e100)

    def _plot(self, item: Any, name: str, epochs: Floats, values: Floats) -> None:
        if len(epochs):
            self._series[name] = epochs, values
        if self.options.logarithmic:  # zero has no place on this axis
            epochs, values = epochs[values > 0], values[values > 0]
        self._shown.append(self._warped(values))
        item.setData(epochs, self._shown[-1])

    def table(self) -> Table:
        rows = [
            [name, epoch, value]
            for name, series in self._series.items()
            for epoch, value in zip(*series, strict=True)
        ]
        averaged = self.plot.getAxis("left").labelText
        return Table([tr("Curve"), tr("Epoch"), averaged], rows)

    def _pin(self) -> None:
        if not (snapshot := self.studio.snapshot):
            return
        frame: Frame = snapshot.frame
        name = tr(
            "η = {rate}, {sizes}, seed {seed}",
            rate=short(frame.setup.trainer.rate),
            sizes="-".join(map(str, frame.setup.sizes)),
            seed=frame.seed,
        )
        if snapshot.verdict:
            name = f"{snapshot.verdict.headline.translated()}, {name}"
        run = PinnedRun(name, frame.curve[:, EPOCH], frame.curve[:, ERROR], frame.patterns)
        self.studio.edit_setup(Message("Pin this run"), lambda setup: pin(setup, run), self.pin)


def _distinct(run: PinnedRun, pinned: tuple[PinnedRun, ...]) -> str:
    """Its label, less what all the labels share."""
    shared = set.intersection(*(set(other.label.split(", ")) for other in pinned))
    return ", ".join(part for part in run.label.split(", ") if part not in shared) or run.label


def _pin_colour(index: int) -> str:
    return series_colour(3 + index)


class GradientView(LiveView):
    key = "gradients"
    title = Message("Gradients")
    help = Message("The size of each layer's gradient. It tends to vanish towards the inputs.")
    place = Place.LOWER
    interval = 0.25

    def build(self) -> QWidget:
        self.plot = Plot(tr("Epoch"), tr("Size of dE/dw"))
        self.curves = [self.plot.curve(series_colour(k)) for k in range(12)]
        self.ends = [self.plot.dots(series_colour(k), 7) for k in range(12)]
        return self.titled(self.plot)

    def obstacle(self, project: Project) -> Message | None:
        if project.learning.design.output == "sign":
            return Message("A sign neuron has no gradient. Choose another output.")
        return None

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        from nnstudio.learning.pictures import gradient_sizes

        history = frame.history
        kept = range(0, len(history.path), 1 + len(history.path) // 48)
        epochs = np.array([*(k * history.path_stride for k in kept), frame.epoch])
        return epochs, gradient_sizes(frame.task, [*(history.path[k] for k in kept), frame.weights])

    def show_result(self, frame: Frame, result: Any) -> None:
        epochs, logs = result[0], logarithm(np.nan_to_num(result[1]))
        names = layer_names(frame.setup)
        for k, (curve, dot) in enumerate(zip(self.curves, self.ends, strict=True)):
            curve.setVisible(k < len(names))
            dot.setVisible(k < len(names))
            if k < len(names):
                curve.setData(epochs, logs[:, k])
                dot.setData(epochs[-1:], logs[-1:, k])
        self.plot.legend([(name, series_colour(k)) for k, name in enumerate(names)])
        end = round_up(epochs[-1])
        self.plot.set_range(x=(-end / 80, end * 1.025))
        fit_logarithmic(self.plot, logs)

    def table(self) -> Table | None:
        if not self.shown:
            return None
        frame, columns = self.shown
        return Table([tr("Epoch"), *layer_names(frame.setup)], np.column_stack(columns))
