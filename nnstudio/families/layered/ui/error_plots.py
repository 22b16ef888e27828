"""The error and the gradients as training goes on."""

import re
from collections import Counter
from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.messages import Message, Plural, tr
from nnstudio.core.parameters import Flag
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import Value, same
from nnstudio.core.words import declared_facts
from nnstudio.families.layered.analysis.pictures import gradient_sizes
from nnstudio.families.layered.edits import MAX_PINNED, pin
from nnstudio.families.layered.history import (
    CROSS_ENTROPY,
    EPOCH,
    ERROR,
    HIGH,
    LOW,
    SAMPLED,
    TEST,
    VALIDATION,
)
from nnstudio.families.layered.methods import method_of
from nnstudio.families.layered.names import layer_names
from nnstudio.families.layered.setup import PinnedRun
from nnstudio.families.layered.trainers.settings import RATE
from nnstudio.families.layered.ui.parts import (
    Frame,
    LiveView,
    needs_weighted_sums,
    validation_colour,
)
from nnstudio.families.layered.ui.scales import fit_logarithmic, logarithm, place_of_zero, round_up
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import button
from nnstudio.ui.widgets.plot import Plot


class ErrorView(View):
    key = "error"
    title = Message("Error")
    help = Message(
        "The error after each epoch. The other parts' errors are scaled to the number of training "
        "patterns. Vertical lines mark changes of the settings, and the horizontal line is the "
        "goal."
    )
    place = Place.LOWER
    interval = 0.06

    class Options(Value, frozen=True):
        logarithmic: Annotated[
            bool, Flag(Message("Logarithmic"), Message("Shows small errors as well as large."))
        ] = True

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot())
        self.guides = plot.curve(theme().muted, 1, dashed=True, opacity=0.8)
        self.pinned = [plot.curve(_pin_colour(k), 1.5) for k in range(MAX_PINNED)]
        self.earlier = plot.curve(theme().muted, 1.5, opacity=0.7)
        self.band = plot.curve(series_colour(0), 1, opacity=0.3)
        self.curves = {
            SAMPLED: plot.dots(theme().muted, 4, 0.7),
            CROSS_ENTROPY: plot.curve(series_colour(6)),
            TEST: plot.curve(series_colour(1)),
            VALIDATION: plot.curve(validation_colour()),
            ERROR: plot.curve(series_colour(0)),
        }
        self.latest = plot.dots(series_colour(0), 7)
        self.best = plot.dots(validation_colour(), 9)
        self.pin = button(tr("Pin this run"), tr("Keep this curve, to compare with."), self._pin)
        self.unpin = button(tr("Clear pins"), tr("Forget the pinned runs."), self._unpin)
        self.bar.add(self.pin, self.unpin)
        self._series: dict[str, tuple[Floats, Floats]] = {}
        self._zero: float | None = None
        self._forget()
        self.studio.document.opened.connect(self._forget)
        self.studio.advanced.connect(self._remember)  # also while another tab is in front
        return plot

    def suited_options(self, project: Project) -> dict[str, Any]:
        return {"logarithmic": not project.learning.trainer.counts_mistakes}

    def _forget(self) -> None:
        self._furthest: Snapshot | None = None  # of this run
        self._previous: Snapshot | None = None  # the same, of the last run that trained

    def _remember(self) -> None:
        snapshot = self.studio.snapshot
        if not snapshot or snapshot.project.workspace != "learning":
            return
        if self._furthest and self._furthest.run_id is not snapshot.run_id:
            self._previous, self._furthest = self._furthest, None
        if len(snapshot.frame.history.recent) > 1 and snapshot.position >= snapshot.span[1]:
            self._furthest = snapshot

    def _trained(self, snapshot: Snapshot) -> Snapshot:
        """Settings that have not trained an epoch yet do not name the curve."""
        untried = len(snapshot.frame.history.recent) == 1 and snapshot.frame.epoch
        return self._furthest if untried and self._furthest else snapshot

    def _compared(self, frame: Frame) -> list[tuple[Any, str, PinnedRun]]:
        """The other runs, each with its curve and its colour."""
        pinned = self.studio.project.learning.pinned[:MAX_PINNED]
        others = [(self.pinned[k], _pin_colour(k), run) for k, run in enumerate(pinned)]
        if self._previous and same(self._previous.frame.setup.examples, frame.setup.examples):
            run = _as_pinned(self._previous)
            if not any(np.array_equal(run.errors, other.errors) for other in pinned):
                others.append((self.earlier, theme().muted, run))
        return others

    def refresh(self, project: Project) -> None:
        self.unpin.setVisible(bool(project.learning.pinned))

    def draw(self, snapshot: Snapshot) -> None:
        self._remember()
        frame: Frame = snapshot.frame
        others, curve = self._compared(frame), frame.curve
        self.unpin.setVisible(bool(others))
        counts = {
            TEST: len(frame.problem.test_rows),
            VALIDATION: len(frame.problem.validation_rows),
        }
        # The axis is that of the goal and the verdict. Sums over other patterns are brought to it.
        rescaled = any(counts.values()) or any(run.patterns != frame.patterns for *_, run in others)
        stochastic = frame.setup.design.output == "stochastic"
        names = {
            ERROR: tr("expected") if stochastic else tr("training"),
            VALIDATION: tr("validation"),
            TEST: tr("test"),
            SAMPLED: tr("sampled"),
            CROSS_ENTROPY: tr("cross-entropy"),
        }
        colours = {ERROR: series_colour(0), TEST: series_colour(1), SAMPLED: theme().muted}
        colours[VALIDATION] = validation_colour()
        self._series, legend = {}, []
        plotted: list[tuple[Any, str, Floats, Floats]] = []
        for column, name in names.items():
            known = np.isfinite(curve[:, column])
            values = curve[known, column] * (
                frame.patterns / (counts.get(column) or frame.patterns)
            )
            plotted.append((self.curves[column], name, curve[known, EPOCH], values))
            if known.any():
                legend.append((name, colours.get(column, series_colour(6))))
        for item in (*self.pinned, self.earlier):
            item.setVisible(any(item is other[0] for other in others))
        if others:
            own = _settings(self._trained(snapshot).frame)
            own, *labels = _distinct([own, *(run.label for *_, run in others)])
            if others[0][0] is self.earlier:  # nobody asked to compare, so it takes little room
                own, labels = _first(own, 2), [_first(labels[0], 3)]  # after its outcome
            legend[0] = _noted(legend[0][0] if legend[1:] else tr("this run"), own), legend[0][1]
            for k, ((item, colour, run), label) in enumerate(zip(others, labels, strict=True)):
                name = _noted(tr("previous run"), label) if item is self.earlier else label
                errors = run.errors * (frame.patterns / run.patterns)
                plotted.append((item, f"{k + 1}: {name}", run.epochs, errors))
                legend.append((name or str(k + 1), colour))
        self.plot.legend(legend if len(legend) > 1 else [])
        self._zero = place_of_zero(np.concatenate([curve[:, LOW], *(each[3] for each in plotted)]))
        for item, name, epochs, values in plotted:
            item.setData(epochs, self._warped(values))
            if len(epochs):
                self._series[name] = epochs, values
        self.latest.setData(curve[-1:, EPOCH], self._warped(curve[-1:, ERROR]))
        least = np.array([[frame.best.epoch, frame.best.validation_error]] if frame.best else [])
        epoch, error = least.reshape(-1, 2).T
        self.best.setData(epoch, self._warped(error * frame.patterns / max(counts[VALIDATION], 1)))
        summed = Plural("E for {n} pattern", "E for {n} patterns", n=frame.patterns).translated()
        measure = tr("Mistakes E") if frame.setup.trainer.counts_mistakes else tr("Error E")
        self.plot.label(tr("Epoch"), summed if rescaled else measure)

        jumpy = curve[curve[:, HIGH] > 1.02 * curve[:, LOW]]
        bounds = self._warped(jumpy[:, [LOW, HIGH]].ravel())
        self.band.setData(np.repeat(jumpy[:, EPOCH], 2), bounds, connect="pairs")
        shown = np.concatenate([*(self._warped(each[3]) for each in plotted), bounds])
        end = round_up(max(epochs[-1] for epochs, _ in self._series.values()))
        self.plot.set_range(x=(-end / 80, end * 1.025))
        fit_logarithmic(self.plot, shown if self.options.logarithmic else None, self._zero)
        if not self.options.logarithmic:
            top = max(float(shown.max()), 1e-30)
            power = 10 ** np.floor(np.log10(top) - 1)
            self.plot.set_range(y=(0, round_up(1.05 * top / power) * power))
        low, high = self.plot.box.viewRange()[1]
        lines: list[tuple[float, float]] = [
            (mark, y) for mark in frame.history.marks for y in (low, high)
        ]
        goal = None if frame.setup.trainer.own_goal else frame.setup.stop.goal
        if goal and low < (y := self._warped(goal)) < high:
            lines += [(0, y), (end, y)]
        self.guides.setData(*np.reshape(lines, (-1, 2)).T, connect="pairs")

    def _warped(self, values: Any) -> Any:
        if not self.options.logarithmic:
            return np.minimum(values, 1e100)
        logs = logarithm(values)
        return logs if self._zero is None else np.where(values > 0, logs, self._zero)

    def report_caption(self) -> str:
        if self.studio.project.learning.pinned:
            return tr("The error against the epoch, for several runs")
        return tr("The error against the epoch")

    def adopt(self, original: "ErrorView") -> None:
        self._furthest, self._previous = original._furthest, original._previous
        self._on_advanced()

    def table(self) -> Table:
        rows = [
            [name, epoch, value]
            for name, series in self._series.items()
            for epoch, value in zip(*series, strict=True)
        ]
        return Table([tr("Curve"), tr("Epoch"), self.plot.getAxis("left").labelText], rows)

    def _pin(self) -> None:
        if snapshot := self.studio.snapshot:
            run = _as_pinned(self._trained(snapshot))
            self.studio.edit_setup(Message("Pin this run"), lambda setup: pin(setup, run), self.pin)

    def _unpin(self) -> None:
        self._previous = None
        self.studio.edit_setup(Message("Clear pins"), lambda setup: setup.replace(pinned=()))
        self._on_advanced()


def _as_pinned(snapshot: Snapshot) -> PinnedRun:
    frame, verdict = snapshot.frame, snapshot.verdict
    label = _settings(frame)
    if verdict:
        label = f"{verdict.headline.translated()}, {label}"
    return PinnedRun(label, frame.curve[:, EPOCH], frame.curve[:, ERROR], frame.patterns)


def _settings(frame: Frame) -> str:
    setup = frame.setup
    parts = [setup.trainer.label.translated()]
    if isinstance(setup.data, Series) and setup.trainer.label != method_of(setup).label:
        parts.insert(0, method_of(setup).label.translated())  # they share their trainers
    parts += [] if setup.trainer.rate is None else [f"η = {short(setup.trainer.rate)}"]
    sizes = list(setup.sizes)
    if setup.design.has_centres:  # a growing network has room for more
        sizes[1] = frame.network.neurons
    parts.append("-".join(map(str, sizes)))
    if setup.start is not None:
        parts.append(f"|w| ≤ {short(float(np.abs(setup.start).max()), 3)}")
    used = set(setup.trainer.__struct_fields__) - set(setup.unused_settings)
    facts = [(tr("Seed"), str(frame.seed)), *declared_facts(setup.trainer, used)]
    facts += declared_facts(setup.design) + declared_facts(setup.preparation)
    parts += [f"{name}: {value}" for name, value in facts if name != RATE.label.translated()]
    return ", ".join(parts)


def _distinct(labels: list[str]) -> list[str]:
    """Each label's first few parts, less those that tell it from no other label.

    A setting that the others lack comes with its method or its trainer, which is named anyway.
    """
    lists = list(map(_parts, labels))
    shared = set.intersection(*map(set, lists))
    values = Counter(part.partition(": ")[0] for part in set().union(*lists))

    def tells(part: str) -> bool:
        name, _, value = part.partition(": ")
        return values[name] > 1 if value else part not in shared

    told = [list(filter(tells, parts)) for parts in lists]
    if len(set(map(tuple, told))) < len(set(labels)):
        told = [[part for part in parts if part not in shared] for parts in lists]
    return [", ".join(parts[:4]) for parts in told]


def _parts(label: str) -> list[str]:
    return re.split(r", (?![^(]*\))", label)  # not within "Step (0, 1)"


def _first(label: str, count: int) -> str:
    parts = _parts(label)
    return ", ".join(parts[:count] + ["…"] * (len(parts) > count))


def _noted(name: str, note: str) -> str:
    return f"{name} ({note})" if note else name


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
        if project.learning.design.output == "step":
            return Message("A threshold neuron has no gradient. Choose another method.")
        return needs_weighted_sums(project)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        history = frame.history
        path = history.path
        kept = range(0, len(path), 1 + len(path) // 48)
        epochs = np.array([*(k * history.path_stride for k in kept), frame.epoch])
        return epochs, gradient_sizes(frame.task, [*(path[k] for k in kept), frame.weights])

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

    def report_caption(self) -> str:
        return tr("The size of each layer's gradient")

    def table(self) -> Table | None:
        if not self.shown:
            return None
        frame, columns = self.shown
        return Table([tr("Epoch"), *layer_names(frame.setup)], np.column_stack(columns))
