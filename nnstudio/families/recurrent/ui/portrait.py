"""The run as a path through a plane of its states."""

from typing import Annotated

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice, Number
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.projection import (
    Projection,
    neuron_plane,
    principal_plane,
)
from nnstudio.families.recurrent.edits import set_start
from nnstudio.families.recurrent.frame import RecurrentFrame
from nnstudio.families.recurrent.ui.colours import regime_colour
from nnstudio.families.recurrent.ui.plane_switch import PORTRAIT, TITLE, add_plane_switch
from nnstudio.families.recurrent.ui.states import SET_START
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.theme import theme
from nnstudio.ui.view import View
from nnstudio.ui.widgets.plot import Plot, tinted

_TAIL = 7  # sweeps joined by a line
_CURVE = 700  # points of a continuous path
_FEW = 64  # points of a limit set that are drawn large


def _axis(label: Message) -> Number:
    return Number(
        label,
        Message("The neuron shown along this axis."),
        low=1,
        high=MAX_NEURONS,
        whole=True,
        applies=lambda options: options.axes == "neurons",
    )


class PortraitOptions(Value, frozen=True):
    axes: Annotated[
        str,
        Choice(
            Message("Axes"),
            Message("Two neurons, or the two directions in which the state varies most."),
            options={"neurons": Message("Neurons"), "principal": Message("Principal components")},
        ),
    ] = "neurons"
    across: Annotated[int, _axis(Message("Horizontal"))] = 1
    up: Annotated[int, _axis(Message("Vertical"))] = 2


class PortraitView(View):
    key = PORTRAIT
    title = TITLE
    small_figure = True
    help = Message("The path of the state. Click anywhere to start a trajectory there.")
    Options = PortraitOptions

    def begin_bar(self) -> None:
        add_plane_switch(self)

    def build(self) -> QWidget:
        self.plot = plot = self.titled(Plot())
        plot.clicked.connect(self._start_at)
        self.limit_curve = plot.curve(theme().muted, 3, opacity=0.5)
        self.limit_dots = plot.dots(theme().muted)
        self.path = plot.curve(theme().ink, 1.3, opacity=0.55)
        self.visited = plot.dots(theme().ink, 4, opacity=0.8)
        self.now = plot.dots(theme().ink, 13)
        self.now_centre = plot.dots(theme().paper, 7)
        self._plane: Projection | None = None
        self._limit: object = None
        self._limit_points = self._points = np.empty((0, 2))
        self._labels = ("", "")
        return plot

    def obstacle(self, project: Project) -> Message | None:
        size = project.recurrent.network.size
        if size < 2:
            return Message("A phase portrait needs two neurons. Add another in the graph.")
        if self.options.axes == "neurons" and max(self.options.across, self.options.up) > size:
            return Message("Choose neurons from 1 to {size} for the axes.", size=size)
        if self.options.axes == "neurons" and self.options.across == self.options.up:
            return Message("Choose two different neurons for the axes.")
        return None

    def refresh(self, project: Project) -> None:
        self._plane = self._limit = None
        assert self.form
        axes = self.form.controls["axes"]  # no wider than its choice, so that the bar is one line
        axes.setMaximumWidth(axes.needed_width() + 8)

    def draw(self, snapshot: Snapshot) -> None:
        frame: RecurrentFrame = snapshot.frame
        trace, continuous = frame.trace, frame.setup.continuous
        states = trace.states[-_CURVE:] if continuous else trace.states[trace.whole][-_CURVE:]
        plane = self._choose_plane(frame)
        self._points = points = plane.coordinates(states)
        now = plane.coordinates(frame.state[None])
        self.visited.setData(*points[: 1 if continuous else None].T)
        self.path.setData(*(points if continuous else np.vstack([points[-_TAIL:], now])).T)
        self.now.setData(*now.T)
        self.now_centre.setData(*now.T)
        if continuous or self.options.axes == "principal":
            margin = np.array([[-0.7, -0.7], [0.7, 0.7]])
            self.plot.fit(*np.vstack([points, now, self._limit_points, margin]).T)
        else:
            span = (frame.setup.network.kind.low - 0.07, 1.07)
            self.plot.set_range(span, span)

    def report_caption(self) -> str:
        return tr("The phase portrait: the path of the state")

    def table(self) -> Table:
        return Table(self._labels, self._points)

    def _choose_plane(self, frame: RecurrentFrame) -> Projection:
        """A limit set that is spread out fixes the principal axes; else they follow the run."""
        limit, size, earlier = frame.limit, len(frame.state), self._plane
        if earlier is not None and len(earlier.origin) != size:
            earlier = None
        plane = earlier
        if self.options.axes == "neurons":
            across, up = self.options.across, self.options.up
            plane = earlier or neuron_plane(size, across - 1, up - 1)
            letter = frame.setup.state_letter
            self._labels = indexed(letter, across - 1), indexed(letter, up - 1)
        else:
            self._labels = tr("First principal component"), tr("Second principal component")
            if not limit or len(limit.orbit) <= 2:
                plane = principal_plane(
                    frame.trace.states[:: 1 + len(frame.trace.states) // 256], earlier
                )
            elif earlier is None or limit is not self._limit:
                plane = principal_plane(limit.orbit)
        assert plane
        self.plot.label(*self._labels)
        if plane is not earlier or limit is not self._limit:
            self._show_limit(frame, plane)
        self._plane, self._limit = plane, limit
        return plane

    def _show_limit(self, frame: RecurrentFrame, plane: Projection) -> None:
        limit, legend = frame.limit, [(tr("this run"), theme().ink)]
        points = np.empty((0, 2))
        if limit and limit.regime != "fluctuating":
            points, colour = plane.coordinates(limit.orbit), regime_colour(limit.regime)
            few = len(points) <= _FEW
            size = (22 if few else 3.5) * theme().scale
            self.limit_dots.set_style(tinted(colour, 0.55 if few else 0.7), size)
            self.limit_curve.setPen(
                tinted(colour, 0.6), width=(3 if limit.period else 1) * theme().scale
            )
            legend.append((tr("where it ends up"), colour))
        joined = frame.setup.continuous and len(points) > _FEW
        self.limit_dots.setData(*points[: 0 if joined else None].T)
        self.limit_curve.setData(
            *points[:: 4 if limit and limit.period else 2][: None if joined else 0].T
        )
        self._limit_points = points
        self.plot.legend(legend)

    def _start_at(self, x: float, y: float) -> None:
        plane, snapshot = self._plane, self.studio.snapshot
        setup = self.studio.project.recurrent
        if plane is None or snapshot is None or len(plane.origin) != setup.network.size:
            return
        base = setup.start if self.options.axes == "neurons" else plane.origin
        state = plane.moved(base, round(x, 2), round(y, 2)).round(12)
        self.load(SET_START, lambda setup: set_start(setup, state))
