"""The phase plane, with the live run on it."""

from typing import Annotated, Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, Plural, tr
from nnstudio.core.parameters import Flag
from nnstudio.core.symbols import indexed, short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.equilibria import Equilibrium
from nnstudio.families.recurrent.analysis.notation import fate_label
from nnstudio.families.recurrent.analysis.plane import PhasePlane, charting
from nnstudio.families.recurrent.dynamics import Dynamics, fixed_blocks
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.ui.analysis.study import NetworkStudy, neuron_number
from nnstudio.families.recurrent.ui.analysis.trails import Trails
from nnstudio.families.recurrent.ui.plane_switch import (
    PLANE,
    PLANE_HELP,
    PORTRAIT,
    TITLE,
    add_plane_switch,
)
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.study import Computation
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.chart import Chart, barbs, draw_segments, equation, mixed, stroke
from nnstudio.ui.widgets.plot import show_colours, tinted

_NULLCLINES = series_colour(4), series_colour(6)
_BASIN_COLOURS = (0, 1, 2, 3, 5, 7, 8, 9)  # of the series, less the nullclines'
_LONGEST_PATH, _LABELLED, _NAMED = 700, 5, 4
_AXIS = Message("The neuron shown along this axis.")


class PlaneOptions(Value, frozen=True):
    across: Annotated[int, neuron_number(Message("Horizontal"), _AXIS)] = 1
    up: Annotated[int, neuron_number(Message("Vertical"), _AXIS)] = 2
    arrows: Annotated[bool, Flag(Message("Arrows"), Message("Which way each state moves."))] = True
    nullclines: Annotated[
        bool, Flag(Message("Nullclines"), Message("Where one of the neurons would not change."))
    ] = True
    energy: Annotated[
        bool, Flag(Message("Energy"), Message("Contours of the energy, where there is one."))
    ] = True
    basins: Annotated[
        bool, Flag(Message("Basins"), Message("Colours each start by the attractor it reaches."))
    ] = True
    eigenvalues: Annotated[
        bool, Flag(Message("Eigenvalues"), Message("Writes them beside each equilibrium."))
    ] = False


class PhasePlaneView(NetworkStudy):
    key = PLANE
    shares_tab = PORTRAIT
    title = TITLE
    help = PLANE_HELP
    hint = Message("Click to start a run.")
    needs_height = True
    Options = PlaneOptions

    @staticmethod
    def compute(
        network: Network, start: Floats, dynamics: Dynamics, pair: tuple[int, int], side: int
    ) -> Computation:
        return charting(network, start, dynamics, pair, side)

    def sources(self, project: Project) -> tuple[Any, ...]:
        setup, pair = project.recurrent, (self.options.across - 1, self.options.up - 1)
        size, start = setup.network.size, setup.start.copy()
        blocks = fixed_blocks(setup.dynamics, size) or [pair]
        # A new start within the plane needs no new picture.
        start[[i for i in pair if any(i in block for block in blocks)]] = 0
        side = (128 if size == 2 else 48) if setup.continuous else 192 if size <= 8 else 64
        return setup.network, start, setup.dynamics, pair, side

    def neurons_needed(self) -> tuple[int, ...]:
        return self.options.across, self.options.up

    def obstacle(self, project: Project) -> Message | None:
        if project.recurrent.network.size < 2:
            return Message("A phase plane needs two neurons. Add another in the graph.")
        return super().obstacle(project)

    def refresh(self, project: Project) -> None:
        assert self.form
        chosen = self.neurons_needed() != (1, 2)
        for name in ("across", "up"):
            self.form.set_shown(name, chosen or project.recurrent.network.size > 2)
        super().refresh(project)

    def begin_bar(self) -> None:
        add_plane_switch(self)

    def picture(self) -> QWidget:
        self.plot = plot = Chart()
        self.image, self.curves = plot.image(), plot.layer(self._paint)
        self.path, self.visited = plot.curve(theme().ink, 1.8), plot.dots(theme().ink, 4.5)
        self.labels = plot.layer(self._paint_eigenvalues)  # above the run, which passes behind
        self.now = [plot.dots(theme().paper, 13), plot.dots(theme().accent, 10)]
        plot.clicked.connect(self._on_click)
        plot.hovered.connect(self._on_hover)
        self._plane: PhasePlane | None = None
        self.trails = Trails(self)
        self.trails.changed.connect(self.curves.repaint)
        self._options: Any = None
        self._run, self._crossed = np.empty((0, 2)), 0
        self.label_boxes: list[QRectF] = []
        return plot

    def clear(self) -> None:
        self._plane = None
        self.trails.clear()
        self.image.clear()
        self.curves.repaint()
        self.labels.repaint()
        self._show_run(np.empty((0, 2)), True)

    def present(self, plane: PhasePlane) -> None:
        earlier, self._plane = self._plane, plane
        if earlier is None or earlier.points is not plane.points:
            self.trails.clear()
        elif len(earlier.destinations) == len(plane.destinations):
            self._show_basins()
            return
        self._options = None
        margin = 0.03 * np.ptp(plane.bounds, axis=1) * (self._letter() == "x")
        self.plot.set_range(*plane.bounds + margin[:, None] * (-1, 1))
        self.plot.label(*(indexed(self._letter(), i) for i in plane.neurons))
        sentences = [
            Plural("{n} equilibrium.", "{n} equilibria.", n=len(plane.equilibria)).translated()
        ]
        if others := [i for i in range(len(plane.start)) if i not in plane.neurons]:
            held = [equation(self._symbol(i), plane.start[i], 3) for i in others[:_NAMED]]
            values = ", ".join(held + ["…"] * (len(others) > _NAMED))
            sentences = [
                tr("The slice through the start, where {values}.", values=values),
                tr("Equilibria and attractors are projected onto it."),
            ]
        self.summarise(" ".join(sentences))

    def follow(self, project: Project) -> None:
        if self.options == self._options:
            return
        plane, options, ink = self.result, self.options, theme().ink
        self._options = options
        self.curves.repaint()
        self.labels.repaint()
        self._show_basins()
        keys = [("●", ink, tr("Stable")), ("◐", ink, tr("Saddle")), ("○", ink, tr("Unstable"))]
        if any(point.kind == "marginal" for point in plane.equilibria):
            keys.append(("●", _marginal_colour(), tr("Marginal")))
        for i, colour in zip(plane.neurons, _NULLCLINES, strict=True):
            if options.nullclines:
                keys.append(("━", colour, tr("{state} at rest", state=self._symbol(i))))
        if options.energy and plane.contours:
            keys.append(("─", theme().muted, tr("Energy")))
        if options.basins:
            tints = [mixed(_basin_colour(k), 0.4).name() for k in range(2)]
            keys += [("■", tints[0], ""), ("■", tints[1], tr("Basins"))]
        self.legend.show_keys(keys)

    def draw(self, snapshot: Snapshot) -> None:
        frame, plane = snapshot.frame, self.result
        if plane is None or len(frame.state) != len(plane.start):
            return
        trace, continuous = frame.trace, frame.setup.continuous
        states = (trace.states if continuous else trace.states[trace.whole])[-_LONGEST_PATH:]
        self._show_run(np.vstack([states, frame.state])[:, list(plane.neurons)], continuous)

    def report_caption(self) -> str:
        return tr("The phase plane, with its equilibria and trajectories")

    def adopt(self, original: "PhasePlaneView") -> None:
        super().adopt(original)
        self.trails.paths = list(original.trails.paths)
        self.curves.repaint()

    def tabulate(self, plane: PhasePlane) -> Table:
        states = [self._symbol(i) for i in range(len(plane.start))]
        return Table(
            [tr("Equilibrium"), *states, tr("Eigenvalues")],
            [
                [point.label.translated(), *point.state.tolist(), _eigenvalues(point, None, 6)]
                for point in plane.equilibria
            ],
        )

    def _letter(self) -> str:
        return self.studio.project.recurrent.state_letter

    def _symbol(self, i: int) -> str:
        return indexed(self._letter(), i)

    def _show_run(self, points: Floats, continuous: bool) -> None:
        self.path.setData(*(points if continuous else points[-3:]).T)
        self.visited.setData(*points[: 1 if continuous else None].T)
        self._run = points
        if sum(map(self._crosses, self.label_boxes)) > self._crossed:
            self.labels.repaint()
        for dot in self.now:
            dot.setData(*points[-1:].T)

    def _show_basins(self) -> None:
        plane = self.result
        if plane.basins is None or not self.options.basins:
            self.image.clear()
            return
        tints = [mixed(_basin_colour(k), 0.17).rgba() for k in range(len(plane.destinations))]
        colours = np.array([*tints, 0], np.uint32)[plane.basins]
        show_colours(self.image, colours, (*plane.bounds[:, 0], *np.ptp(plane.bounds, axis=1)))

    def _paint(self, painter: QPainter) -> None:
        plane, options, pixels = self._plane, self.options, self.plot.pixels
        if plane is None:
            return
        for curve in plane.contours.values() if options.energy else ():
            draw_segments(painter, pixels(curve), stroke(theme().muted, 0.8, 0.5))
        if options.arrows:
            self._paint_field(painter, plane)
        for curve, colour in zip(plane.nullclines, _NULLCLINES, strict=True):
            if options.nullclines:
                draw_segments(painter, pixels(curve), stroke(colour, 2))
        for number, destination in enumerate(plane.destinations):
            if len(destination.orbit) > 1:
                orbit = pixels(destination.orbit[:, list(plane.neurons)])
                self._paint_orbit(painter, orbit, _basin_colour(number))
        self.trails.paint(painter, self.plot, plane.neurons)
        for point in plane.equilibria:
            self._paint_equilibrium(painter, point, plane)

    def _paint_field(self, painter: QPainter, plane: PhasePlane) -> None:
        middles = self.plot.pixels(plane.points)
        moves = self.plot.pixels(plane.points + plane.arrows) - middles
        speeds = np.maximum(np.linalg.norm(moves, axis=1, keepdims=True), 1e-300)
        room = min(self.plot.box.width(), self.plot.box.height()) / np.sqrt(len(middles))
        halves = moves / speeds * room * (0.15 + 0.33 * np.sqrt(speeds / speeds.max()))
        shafts = np.stack([middles - halves, middles + halves], axis=1)
        heads = barbs(middles + halves, moves / speeds, min(0.25 * room, 6 * theme().scale))
        draw_segments(painter, np.concatenate([shafts, heads]), stroke(theme().muted, 1, 0.75))

    def _paint_orbit(self, painter: QPainter, orbit: Floats, colour: str) -> None:
        if self._letter() == "u":
            joined = np.stack([orbit[:-1], orbit[1:]], axis=1)
            draw_segments(painter, joined, stroke(colour, 3 if len(orbit) < 400 else 1, 0.8))
            return
        radius = (5.5 if len(orbit) <= 32 else 1.4) * theme().scale
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for place in orbit:
            painter.drawEllipse(QPointF(*place), radius, radius)

    def _paint_equilibrium(self, painter: QPainter, point: Equilibrium, plane: Any) -> None:
        centre, radius = (
            QPointF(*self.plot.pixels(point.state[list(plane.neurons)])),
            6 * theme().scale,
        )
        disc = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        painter.setPen(stroke(theme().ink, 1.6))
        fill = (
            theme().ink
            if point.stable
            else _marginal_colour()
            if point.kind == "marginal"
            else theme().paper
        )
        painter.setBrush(QColor(fill))
        painter.drawEllipse(disc)
        if point.kind == "saddle":
            painter.setBrush(QColor(theme().ink))
            painter.drawPie(disc, 90 * 16, 180 * 16)

    def _paint_eigenvalues(self, painter: QPainter) -> None:
        """Each at the corner of its equilibrium that is in the plot and clear of the run."""
        plane, self.label_boxes = self._plane, list[QRectF]()
        if plane is None or not self.options.eigenvalues or len(plane.equilibria) > _LABELLED:
            return
        room, gap = self.plot.box.sceneBoundingRect(), 6 * theme().scale
        places = [self.plot.pixels(each.state[list(plane.neurons)]) for each in plane.equilibria]
        discs = [QRectF(x + 1 - gap, y + 1 - gap, 2 * gap - 2, 2 * gap - 2) for x, y in places]
        for point, (x, y) in zip(plane.equilibria, places, strict=True):
            text = f"λ = {_eigenvalues(point, 2, 2)}"
            size = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-3, 0, 3, 0).size()
            corners = [
                QRectF(QPointF(left, top), size)
                for top in (y + gap, y - gap - size.height())
                for left in (x + gap, x - gap - size.width())
            ]
            box = min(
                corners,
                key=lambda box: (
                    not room.contains(box),
                    any(map(box.intersects, self.label_boxes + discs)),
                    self._crosses(box),
                ),
            )
            self.label_boxes.append(box)
            painter.fillRect(box, tinted(theme().paper, 0.92))
            painter.setPen(QColor(theme().ink))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        self._crossed = sum(map(self._crosses, self.label_boxes))

    def _crosses(self, box: QRectF) -> bool:
        x, y = self.plot.pixels(self._run).T
        across = (x > box.left() - 3) & (x < box.right() + 3)
        return bool((across & (y > box.top() - 3) & (y < box.bottom() + 3)).any())

    def _equilibrium_at(self, place: Any) -> Equilibrium | None:
        plane = self.result
        places = [point.state[list(plane.neurons)] for point in plane.equilibria]
        nearest = self.plot.nearest(places, place, 8)
        return None if nearest is None else plane.equilibria[nearest]

    def _on_click(self, x: float, y: float) -> None:
        if self.result is None:
            return
        digits = 2 - int(np.floor(np.log10(np.ptp(self.result.bounds, axis=1).min())))
        point = self._equilibrium_at((x, y))
        state = point.state if point else self.result.state_at(round(x, digits), round(y, digits))
        self.start_from(state, run=True)
        if (setup := self.studio.project.recurrent).continuous:
            self.trails.add(setup)

    def _on_hover(self, place: Any) -> None:
        plane, text = self.result, None
        if plane is not None and place is not None:
            if point := self._equilibrium_at(place):
                state = ", ".join(short(round(each, 6)) for each in point.state[:8].tolist())
                text = f"{point.label.translated()} ({state}): λ = {_eigenvalues(point, 6, 3)}"
            elif (destination := plane.destination_at(*place)) is not None:
                where = ", ".join(map(equation, map(self._symbol, plane.neurons), place, (3, 3)))
                text = f"{where}: {fate_label(destination.regime, destination.period).translated()}"
        self.remark(text)


def _marginal_colour() -> str:
    return mixed(theme().ink, 0.4).name()


def _basin_colour(number: int) -> str:
    return series_colour(_BASIN_COLOURS[number % len(_BASIN_COLOURS)])


def _eigenvalues(point: Equilibrium, most: int | None, digits: int) -> str:
    """A complex pair is written once, with ±."""
    texts = []
    for value in point.eigenvalues.round(9).tolist():
        if value.imag >= 0:
            pair = f" ± {short(value.imag, digits)}i" if value.imag else ""
            texts.append(short(value.real, digits) + pair)
    return ", ".join(texts[:most] + ["…"] * (len(texts) > (most or len(texts))))
