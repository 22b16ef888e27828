"""What a layered network answers: along an input, pattern by pattern, and class by class."""

from itertools import compress
from typing import Annotated, Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Flag
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered import edits
from nnstudio.families.layered.analysis.pictures import fitted_curve
from nnstudio.families.layered.ui.parts import (
    Frame,
    LiveView,
    Picker,
    needs_table,
    table_of,
    thinned,
    validation_colour,
    within,
)
from nnstudio.project.project import Project
from nnstudio.ui.confusion import ConfusionView, Counted, counted_part
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.plot import Plot

_MOST_CLASSES = 200
_MOST_STRIPS = 30
_GOLDEN = 0.618034  # its multiples spread evenly, whatever the order of the classes


class _TargetPlot(LiveView):
    """A plot of one output, with the training and the test patterns as points."""

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot())
        self.curve = plot.curve(theme().ink)
        self.rings, self.holes = plot.dots(theme().muted, 14), plot.dots(theme().paper, 11)
        self._colours = series_colour(0), validation_colour(), series_colour(1)
        self.points = [plot.dots(colour, 8, 0.85) for colour in self._colours]
        self.output = Picker(self, "output", tr("Output"), tr("Which output to show."))
        return plot

    def obstacle(self, project: Project) -> Message | None:
        return needs_table(project)

    def refresh(self, project: Project) -> None:
        self.output.offer(table_of(project).target_labels, self.options.output)

    def place_points(self, frame: Frame, x: Any, y: Any, more: list[tuple[str, str]]) -> None:
        problem, names = frame.problem, (tr("training"), tr("validation"), tr("test"))
        parts = problem.training_rows, problem.validation_rows, problem.test_rows
        for dots, rows in zip(self.points, map(thinned, parts), strict=True):
            dots.setData(x[rows].ravel(), y[rows].ravel())
        keys = zip(names, self._colours, strict=True)
        self.plot.legend([*compress(keys, map(len, parts)), *more])


class FitView(_TargetPlot):
    key = "fitted-curve"
    title = Message("Fit")
    help = Message("The network's output along one input. Other inputs are at their means.")

    class Options(Value, frozen=True):
        input: int = 0
        output: int = 0
        adds: Annotated[
            bool, Flag(Message("Click to add points"), Message("Draw your own data to fit."))
        ] = False

    def build(self) -> QWidget:
        self.input = Picker(self, "input", tr("Input"), tr("What the horizontal axis shows."))
        plot = super().build()
        self.plot.clicked.connect(self._on_click)
        return plot

    def refresh(self, project: Project) -> None:
        super().refresh(project)
        self.input.offer(table_of(project).input_labels, self.options.input)
        assert self.form
        self.form.set_shown("adds", self._drawable())

    def _drawable(self) -> bool:
        sizes = self.studio.project.learning.sizes
        return sizes[0] == sizes[-1] == 1

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        sizes = frame.setup.sizes
        axis, output = within(options.input, sizes[0]), within(options.output, sizes[-1])
        x, outputs = fitted_curve(frame.problem, frame.layers, axis)
        return axis, output, x, outputs[:, output]

    def show_result(self, frame: Frame, result: Any) -> None:
        (axis, output, x, y), data = result, table_of(frame)
        targets = data.targets[:, output]
        middle, reach = (targets.max() + targets.min()) / 2, 0.7 * np.ptp(targets) or 1
        self.curve.setData(x, np.clip(np.nan_to_num(y), middle - 3 * reach, middle + 3 * reach))
        self.place_points(frame, data.inputs[:, axis], targets, [(tr("network"), theme().ink)])
        self.plot.set_range((x[0], x[-1]), (middle - reach, middle + reach))
        self.plot.label(data.input_labels[axis], data.target_labels[output])

    def report_caption(self) -> str:
        return tr("The network's output and the data that it fits")

    def table(self) -> Table | None:
        if not self.shown:
            return None
        frame, (axis, _, x, y) = self.shown
        return Table([table_of(frame).input_labels[axis], tr("Output")], np.column_stack([x, y]))

    def _on_click(self, x: float, y: float) -> None:
        if self.options.adds and self._drawable():
            self.studio.edit_setup(
                Message("Add a point"), lambda s: edits.add_pattern(s, x, y), self
            )


class OutputsView(_TargetPlot):
    key = "outputs"
    title = Message("Outputs")
    help = Message("Each pattern's output against its target.")
    interval = 0.1

    class Options(Value, frozen=True):
        output: int = 0

    def refresh(self, project: Project) -> None:
        data = table_of(project)
        self.output.offer(
            () if _side_by_side(data) or _by_class(data) else data.target_labels,
            self.options.output,
        )

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        return np.clip(np.nan_to_num(frame.results.outputs), -1e100, 1e100)

    def show_result(self, frame: Frame, outputs: Any) -> None:
        data = table_of(frame)
        if _by_class(data):
            self._show_classes(frame, outputs)
            return
        output = within(self.options.output, outputs.shape[1])
        together = _side_by_side(data)
        chosen = slice(None) if together else slice(output, output + 1)
        d, y = data.targets[:, chosen], outputs[:, chosen]
        by_pattern = data.binary or len(data) < 5
        numbers = np.arange(1, len(d) + 1)
        x = numbers[:, None] + 0.6 * ((np.arange(d.shape[1]) + 0.5) / d.shape[1] - 0.5)
        name = tr("Output for {name}", name=data.target_labels[output])
        rows = thinned(numbers - 1) if by_pattern else numbers[:0]
        for dots in (self.rings, self.holes):
            dots.setData(x[rows].ravel(), d[rows].ravel())
        self.plot.fit(y=[d.min(), d.max(), y.min(), y.max()])
        few = [[(k, str(k)) for k in numbers]] if by_pattern and len(d) <= 16 else None
        self.plot.getAxis("bottom").setTicks(few)
        if by_pattern:
            self.curve.setData([], [])
            self.place_points(frame, x, y, [(tr("rings mark the targets"), theme().muted)])
            self.plot.set_range(x=(0.5 - len(d) / 50, 0.5 + len(d) * 1.02))
            self.plot.label(tr("Pattern"), tr("Outputs, side by side") if together else name)
        else:
            self.curve.setData([d.min(), d.max()], [d.min(), d.max()])
            self.place_points(frame, d, y, [(tr("output = target"), theme().ink)])
            self.plot.fit(x=d)
            self.plot.label(tr("Target"), name)

    def _show_classes(self, frame: Frame, outputs: Any) -> None:
        """A strip for each class, in which a pattern stands as high as its own class's output."""
        data = table_of(frame)
        labels, names, rows = data.labels, data.class_labels, np.arange(len(data))
        assert labels is not None
        single = outputs.shape[1] == 1
        x = labels + 0.7 * (rows * _GOLDEN % 1 - 0.5)
        y = outputs[rows, 0 if single else labels]
        wrong = thinned(rows[frame.results.answers != labels])
        for dots in (self.rings, self.holes):
            dots.setData(x[wrong], y[wrong])
        self.curve.setData([], [])
        self.place_points(frame, x, y, [(tr("rings mark wrong answers"), theme().muted)])
        metrics, room = self.fontMetrics(), int(self.plot.box.width()) // len(names)
        ticks = [metrics.elidedText(n, Qt.TextElideMode.ElideRight, max(room, 24)) for n in names]
        self.plot.getAxis("bottom").setTicks([list(enumerate(ticks))])
        self.plot.set_range(x=(-0.5, len(names) - 0.5))
        self.plot.fit(y=[data.targets.min(), data.targets.max(), y.min(), y.max()])
        self.plot.label(tr("True class"), tr("Output") if single else tr("Output for that class"))

    def report_caption(self) -> str:
        return tr("Each pattern's output against its target")

    def table(self) -> Table | None:
        if not self.shown:
            return None
        frame, outputs = self.shown
        data, problem = table_of(frame), frame.problem
        parts = {tr("In the test"): problem.test_rows, tr("In validation"): problem.validation_rows}
        marks = {name: np.isin(range(len(data)), rows) for name, rows in parts.items() if len(rows)}
        answers = [tr("Output for {name}", name=name) for name in data.target_labels]
        headers = [*data.input_labels, *data.target_labels, *answers, *marks]
        return Table(
            headers, np.column_stack([data.inputs, data.targets, outputs, *marks.values()])
        )


def _by_class(data: Dataset) -> bool:
    many = len(data) > 16 and not _side_by_side(data)
    return many and data.labels is not None and len(data.class_labels) <= _MOST_STRIPS


def _side_by_side(data: Dataset) -> bool:
    """Whether there are several outputs, and few enough patterns to show them all at once."""
    return data.targets.shape[1] > 1 and data.targets.size <= 64 and (data.binary or len(data) < 5)


class NetworkConfusionView(ConfusionView):
    key = "confusion"

    def obstacle(self, project: Project) -> Message | None:
        if reason := needs_table(project):
            return reason
        if table_of(project).labels is None or project.learning.sizes[-1] > _MOST_CLASSES:
            return Message(
                "A confusion matrix needs targets that are classes, {limit} at most. Open Outputs.",
                limit=_MOST_CLASSES,
            )
        return None

    def part_sizes(self, project: Project) -> tuple[int, ...]:
        setup = project.learning
        return setup.test_count, setup.training_count, setup.validation_count

    @staticmethod
    def compute(frame: Frame, options: Any) -> Counted:
        problem = frame.problem
        parts = problem.test_rows, problem.training_rows, problem.validation_rows
        part = counted_part(options, list(map(len, parts)))
        return Counted(part, frame.results.confusion_of(parts[part]), table_of(frame).class_labels)
