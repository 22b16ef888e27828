"""Radial neurons along an input, on a plane, and as a table of centres."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table, pasted
from nnstudio.core.values import same
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.edits import own_centres
from nnstudio.families.layered.radial.pictures import MOST_DRAWN, bumps, circles
from nnstudio.families.layered.radial.ui.handles import CentreHandles, centre_colour, edit_centres
from nnstudio.families.layered.radial.ui.settings import automatic_widths
from nnstudio.families.layered.trainers.radial import TargetWeights
from nnstudio.families.layered.ui.answers import FitView
from nnstudio.families.layered.ui.parts import Frame, table_of
from nnstudio.families.layered.ui.regions import RegionsView
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.theme import theme
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import button, described
from nnstudio.ui.widgets.number_table import Cells, NumberTable

_DRAWN_POINTS = 3000  # of all the bumps together


def _needs_radial(project: Project) -> Message | None:
    if isinstance(project.learning.design, Radial):
        return None
    return Message("This view is for radial neurons. Choose the method “Radial network (RBF)”.")


def _some_drawn(frame: Frame) -> list[tuple[str, str]]:
    many = frame.network.neurons > MOST_DRAWN
    return [(tr("only some neurons are outlined"), theme().paper)] * many


def _pointed(frame: Frame, target: Hashable) -> int | None:
    """The radial neuron that is pointed at, if all are drawn."""
    layer, k = target if isinstance(target, tuple) else (0, 0)
    return k if layer == 1 and k < frame.network.neurons <= MOST_DRAWN else None


class BumpsView(FitView):
    key = "bumps"
    title = Message("Bumps")
    help = Message(
        "Each radial neuron's weight times its response, drawn from the level of the bias. Their "
        "sum is the network's output. Drag a centre to move it."
    )

    def build(self) -> QWidget:
        plot = super().build()
        self.level = self.plot.curve(theme().muted, 1, dashed=True)
        self.bumps = self.plot.curve(centre_colour(), 1, opacity=0.75)
        self.marked = self.plot.curve(centre_colour(), 3)
        for behind in (self.level, self.bumps, self.marked):
            behind.setZValue(-1)
        self.handles = CentreHandles(self.studio, self.plot)
        self._heights = np.empty((0, 0))
        return plot

    def obstacle(self, project: Project) -> Message | None:
        return _needs_radial(project)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        axis, output, x, y = FitView.compute(frame, options)
        return axis, output, x, y, *bumps(frame.problem, frame.network, x, axis, output)

    def place_points(self, frame: Frame, x: Any, y: Any, more: list[tuple[str, str]]) -> None:
        own = [(tr("neurons"), centre_colour()), *_some_drawn(frame)]
        super().place_points(frame, x, y, [*more, *own])

    def show_result(self, frame: Frame, result: Any) -> None:
        super().show_result(frame, result[:4])
        axis, _, x, _, parts, level = result
        low, high = self.plot.box.viewRange()[1]
        span = high - low
        self._heights = heights = np.clip(level + parts, low - span, high + span)
        step = 1 + parts.size // (2 * _DRAWN_POINTS)
        # A bump is drawn only where it can be told from the level.
        seen = (np.abs(parts[::step]) > span / 500) & (
            np.abs(heights[::step] - low - span / 2) < span
        )
        joined = np.vstack([seen[:-1] | seen[1:], np.zeros((1, parts.shape[1]), bool)])
        across = np.tile(x[::step], parts.shape[1])
        self.bumps.setData(across, heights[::step].T.ravel(), connect=joined.T.ravel())
        self.level.setData(x[[0, -1]], np.clip([level, level], low - span, high + span))
        centres = own_centres(frame)[:, axis]
        points = np.column_stack([centres, np.full(len(centres), low + span / 25)])
        self.handles.show(frame, [axis], points)
        self.point(self.studio.target)

    def point(self, target: Hashable) -> None:
        self.handles.point(target)
        if self.shown and (k := _pointed(self.shown[0], target)) is not None:
            self.marked.setData(self.shown[1][2], self._heights[:, k])
        else:
            self.marked.setData([], [])

    def table(self) -> Table | None:
        if not self.shown:
            return None
        frame, (axis, _, x, y, parts, _) = self.shown
        parts = parts[:, : parts.shape[1] * (frame.network.neurons <= MOST_DRAWN)]
        names = [f"{indexed('w', k)}{indexed('φ', k)}" for k in range(parts.shape[1])]
        headers = [table_of(frame).input_labels[axis], tr("Output"), *names]
        return Table(headers, np.column_stack([x, y, parts]))

    def report_caption(self) -> str:
        return tr("The network's output, and each radial neuron's part of it.")

    def report_notes(self) -> str:
        widths = automatic_widths(self.shown[0]) if self.shown else ""
        return f"{super().report_notes()} {widths}".strip()


class CirclesView(RegionsView):
    key = "circles"
    title = Message("Receptive fields")
    help = Message(
        "The network's answer at each point of the plane, with a ring at the distance σ from each "
        "centre. Drag a centre to move it."
    )

    def build(self) -> QWidget:
        plot = super().build()
        self.rings = self.plot.curve(theme().ink, 1, opacity=0.25)
        self.marked = self.plot.curve(centre_colour(), 3)
        self.rings.setZValue(-1)
        self.handles = CentreHandles(self.studio, self.plot)
        return plot

    def obstacle(self, project: Project) -> Message | None:
        return _needs_radial(project) or super().obstacle(project)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        axes, found, colours = RegionsView.compute(frame, options)
        return axes, found, colours, circles(frame.problem, frame.network, axes)

    def more_keys(self) -> list[tuple[str, str]]:
        return [(tr("centres"), centre_colour())]

    def show_result(self, frame: Frame, result: Any) -> None:
        super().show_result(frame, result[:3])
        self.rings.setData(*result[3].T, connect="pairs")
        self.handles.show(frame, result[0], own_centres(frame)[:, list(result[0])])
        self.point(self.studio.target)

    def point(self, target: Hashable) -> None:
        self.handles.point(target)
        if self.shown and (k := _pointed(self.shown[0], target)) is not None:
            ring = np.split(self.shown[1][3], self.shown[0].network.neurons)[k]
            self.marked.setData(*ring.T, connect="pairs")
        else:
            self.marked.setData([], [])

    def report_caption(self) -> str:
        return tr("The network's answers, with a ring at the distance σ from each centre.")

    def report_notes(self) -> str:
        widths = automatic_widths(self.shown[0]) if self.shown else ""
        return f"{super().report_notes()} {widths}".strip()


class CentresView(View):
    key = "centres"
    title = Message("Centres")
    help = Message("The centres in the data's own units, to type or paste into, and their widths.")
    place = Place.EDITOR
    interval = 0.2

    def build(self) -> QWidget:
        self.cells = described(NumberTable(), tr("Table of centres"), self.help.translated())
        self.cells.filled.connect(self._fill)
        self.cells.hovered.connect(lambda cell: self.studio.point(cell and (1, cell[0])))
        self.add = button(
            tr("Add a centre"), tr("Add a centre."), self._add, "table-row-plus-after"
        )
        self.remove = button(
            tr("Delete centres"), tr("Delete the selected rows."), self._remove, "table-row-remove"
        )
        self.bar.add(self.add, self.remove)
        self._frame: Frame | None = None
        self._listed: tuple[Any, ...] = ()
        return self.cells

    def obstacle(self, project: Project) -> Message | None:
        return _needs_radial(project)

    def draw(self, snapshot: Snapshot) -> None:
        self._frame = frame = snapshot.frame
        fixed, (names, rows) = isinstance(frame.setup.trainer, TargetWeights), _centre_table(frame)
        if same(self._listed, (fixed, names, rows)):  # as it is all through learning
            return
        self._listed = fixed, names, rows
        self.add.setEnabled(not fixed)
        self.remove.setEnabled(not fixed and len(rows) > 1)
        self.cells.show_cells(
            Cells(
                len(rows),
                len(names),
                value=lambda k, i: rows[k, i],
                limit=lambda k, i: None,
                row_name=lambda k: indexed("φ", k),
                column_name=names.__getitem__,
                locked=lambda k, i: fixed or i == len(names) - 1,
                digits=4,
            )
        )

    def point(self, target: Hashable) -> None:
        self.cells.point(lambda k, _: target == (1, k))

    def table(self) -> Table | None:
        return Table(*_centre_table(self._frame)) if self._frame else None

    def report_caption(self) -> str:
        return tr("The centre and the width of each radial neuron.")

    def _fill(self, top: int, left: int, block: Floats) -> None:
        assert self._frame
        centres = own_centres(self._frame)
        centres = np.pad(centres, ((0, max(0, top + len(block) - len(centres))), (0, 0)))
        try:
            centres = pasted(centres, top, left, block)
        except InputError as error:
            self.studio.complain(error.message, self.cells)
            return
        edit_centres(self.studio, self._frame, centres, self.cells)

    def _add(self) -> None:
        """Halfway from the last centre to the middle of the data, or else in that middle."""
        if frame := self._frame:
            centres, middle = own_centres(frame), frame.problem.input_means
            new = (centres[-1] + middle) / 2 if len(centres) else middle
            edit_centres(self.studio, frame, np.vstack([centres, new]), self.cells)

    def _remove(self) -> None:
        if frame := self._frame:
            rows = list((self.cells.selected() or [[-1]])[0])
            edit_centres(self.studio, frame, np.delete(own_centres(frame), rows, 0), self.cells)


def _centre_table(frame: Frame) -> tuple[list[str], Floats]:
    widths = frame.network.widths[frame.network.present]
    return [*table_of(frame).input_labels, "σ"], np.column_stack([own_centres(frame), widths])
