"""A layered network's answer at each point of the plane."""

from typing import Annotated, Any

import numpy as np
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Flag
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered import edits
from nnstudio.families.layered.analysis.pictures import plane
from nnstudio.families.layered.ui.parts import (
    Frame,
    LiveView,
    Picker,
    chosen_pair,
    class_colours,
    needs_table,
    table_of,
    thinned,
)
from nnstudio.project.project import Project
from nnstudio.ui.theme import NEGATIVE, POSITIVE, theme
from nnstudio.ui.widgets.plot import Plot, show_colours

_COLOURS = 10  # classes with a colour of their own
_WASH = 0.55  # how strong the regions are, so that the points stand out
_NOTHING, _REMOVE = -1, -2


class RegionsView(LiveView):
    key = "regions"
    title = Message("Regions")
    small_figure = True
    help = Message(
        "The network's answer at each point of the plane. Other inputs are at their means."
    )

    class Options(Value, frozen=True):
        across: int = -1  # the most telling input
        up: int = -1
        click: int = _NOTHING
        lines: Annotated[
            bool,
            Flag(Message("Lines"), Message("Where each neuron of the first layer has u = 0.")),
        ] = False

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot())
        plot.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        plot.clicked.connect(self._on_click)
        self.image, self.lines = plot.image(), plot.curve(theme().ink, 1.5, opacity=0.7)
        self.rims = plot.dots(theme().paper), plot.dots(theme().ink)
        self.points = [plot.dots(theme().ink) for _ in range(_COLOURS)]
        self.across = Picker(
            self, "across", tr("Horizontal"), tr("What the horizontal axis shows.")
        )
        self.up = Picker(self, "up", tr("Vertical"), tr("What the vertical axis shows."))
        self.click = Picker(
            self, "click", tr("Edit points"), tr("Draw your own data on the plane.")
        )
        self._placed: tuple[Any, ...] = ()
        return plot

    def obstacle(self, project: Project) -> Message | None:
        if not (reason := needs_table(project)) and project.learning.sizes[0] < 2:
            return Message("A plane needs two inputs. For one, open Fit.")
        return reason

    def refresh(self, project: Project) -> None:
        data, setup = table_of(project), project.learning
        for picker, axis in zip((self.across, self.up), _axes(self.options, data), strict=True):
            picker.offer(data.input_labels, axis, least=3)
        actions = {}
        if setup.sizes[0] == 2 and data.labels is not None and not setup.encodes:
            adding = {
                k: tr("Add to class {name}", name=name) for k, name in enumerate(data.class_labels)
            }
            actions = {_NOTHING: tr("Off"), **adding, _REMOVE: tr("Remove a point")}
        self.click.offer(actions, self.options.click)
        assert self.form
        self.form.set_shown("lines", len(setup.sizes) > 2 and setup.trainer.backpropagates)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        data = table_of(frame)
        axes = _axes(options, data)
        found = plane(frame.problem, frame.layers, axes)
        outputs = np.nan_to_num(found.outputs)
        if data.labels is None or outputs.shape[2] == 1:
            low, high = _ends(data)
            shades = np.clip(2 * (outputs[..., 0] - low) / (high - low) - 1, -1, 1)
            return axes, found, theme().colours(_WASH * shades)
        first, second = np.moveaxis(np.sort(outputs)[..., :-3:-1], 2, 0)
        sure = _WASH * np.clip((first - second) / (1 - data.off), 0, 1)[..., None]
        tints = np.array([QColor(name).getRgb() for name in class_colours(data)])
        blank = np.array(QColor(theme().zero).getRgb())
        mixed = (blank + sure * (tints[outputs.argmax(axis=2)] - blank)).astype(np.uint8)
        return axes, found, np.ascontiguousarray(mixed[..., [2, 1, 0, 3]]).view(np.uint32)[..., 0]

    def show_result(self, frame: Frame, result: Any) -> None:
        axes, found, colours = result
        (left, right), (bottom, top) = found.spans
        show_colours(self.image, colours, (left, bottom, right - left, top - bottom))
        drawn = found.lines if self.options.lines or len(frame.setup.sizes) == 2 else ()
        self.lines.setData(*np.reshape(drawn, (-1, 2)).T, connect="pairs")
        if (frame.problem, axes) != self._placed:
            self._placed = frame.problem, axes
            self.plot.set_range(*found.spans)
            self._place_points(frame, axes)

    def _place_points(self, frame: Frame, axes: tuple[int, int]) -> None:
        data, problem = table_of(frame), frame.problem
        points = data.inputs[:, list(axes)]
        untested = np.concatenate([problem.training_rows, problem.validation_rows])
        parts = thinned(untested), thinned(problem.test_rows)
        rows, size = np.concatenate(parts), round((14 if len(data) < 20 else 6) * theme().scale)
        for rim, part, colour in zip(self.rims, parts, (theme().paper, theme().ink), strict=True):
            rim.set_style(QColor(colour), size + 4)
            rim.setData(*points[part].T)
        if data.labels is None:
            low, high = _ends(data)
            groups = np.rint((data.targets[:, 0] - low) / (high - low) * (_COLOURS - 1))
            colours = [theme().colour(shade).name() for shade in np.linspace(-1, 1, _COLOURS)]
            name = data.target_labels[0]
            legend = [(f"{name} = {short(low)}", NEGATIVE), (f"{name} = {short(high)}", POSITIVE)]
        else:
            groups, colours = data.labels % _COLOURS, class_colours(data)
            legend = list(zip(data.class_labels, colours, strict=True))[:_COLOURS]
        for k, dots in enumerate(self.points):
            dots.set_style(QColor(colours[k % len(colours)]), size)
            dots.setData(*points[rows[groups[rows] == k]].T)
        legend += self.more_keys()
        if len(parts[1]):
            legend.append((tr("test points have an outline"), theme().ink))
        if frame.setup.design.output == "stochastic" and len(colours) == 2:
            legend.append((tr("the shade shows P, which is ½ on the line"), theme().paper))
        elif data.inputs.shape[1] > 2:
            legend.append((tr("the other inputs are at their means"), theme().paper))
        self.plot.legend(legend)
        self.plot.label(*(data.input_labels[axis] for axis in axes))

    def report_caption(self) -> str:
        return tr("The network's answer at each point of the plane")

    def more_keys(self) -> list[tuple[str, str]]:
        return []

    def table(self) -> Table | None:
        return Table([], self.shown[1][1].outputs[::-1, :, 0]) if self.shown else None

    def _on_click(self, x: float, y: float) -> None:
        action, data = self.click.currentData(), table_of(self.studio.project)
        point = np.array([x, y] if _axes(self.options, data)[0] == 0 else [y, x])
        if action == _REMOVE:
            gaps = (data.inputs - point) / (np.ptp(data.inputs, axis=0) + 1e-300)
            nearest = [int(np.hypot(*gaps.T).argmin())]
            self.studio.edit_setup(
                Message("Remove a point"), lambda s: edits.remove_patterns(s, nearest), self
            )
        elif action not in (None, _NOTHING):
            self.studio.edit_setup(
                Message("Add a point"), lambda s: edits.add_point(s, point, action), self
            )


def _axes(options: Any, data: Dataset) -> tuple[int, int]:
    return chosen_pair(options, data.inputs.shape[1], data.telling_inputs)


def _ends(data: Dataset) -> tuple[float, float]:
    low, high = (
        (data.off, 1) if data.binary else (data.targets[:, 0].min(), data.targets[:, 0].max())
    )
    return float(low), float(high if high > low else low + 1)
