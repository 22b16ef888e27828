"""The recent past of a run: traces, raster, energy and overlaps."""

from collections.abc import Hashable, Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.dynamics.guarantees import has_energy
from nnstudio.learning.recall import overlaps
from nnstudio.model.arrays import Floats
from nnstudio.model.messages import Message, tr
from nnstudio.model.patterns import Pattern, stacked
from nnstudio.model.project import Project
from nnstudio.model.recurrent_edits import set_start
from nnstudio.model.table import Table
from nnstudio.runtime.player import Snapshot
from nnstudio.runtime.recurrent_frame import RecurrentFrame, Trace
from nnstudio.ui.recurrent.states import SET_START
from nnstudio.ui.theme import outcome_colour, series_colour, theme
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import described
from nnstudio.ui.widgets.plot import Plot, pen, show_colours

_WINDOWS = (2, 4, 8, 16, 40)  # sweeps or time units on show, as the run grows
_MOST_POINTS = 240
_MOST_CURVES = 8


class TimePlot(View):
    """A click starts the network from the state that it had then."""

    place = Place.LOWER

    def build(self) -> QWidget:
        self.plot = described(Plot(), self.title.translated(), self.help.translated())
        self.plot.clicked.connect(self._start_at)
        self.curves = [self.plot.curve(series_colour(k)) for k in range(_MOST_CURVES)]
        self._trace: Trace | None = None
        self._offset = 0.0
        self._names: Sequence[str] = ()
        self._values: Floats = np.empty((0, 0))
        return self.plot

    def measure(self, frame: RecurrentFrame, trace: Trace) -> tuple[Sequence[str], Floats]:
        """The names of the quantities, and a row of them for each row of the trace."""
        raise NotImplementedError

    def quantity(self, frame: RecurrentFrame) -> str:
        raise NotImplementedError

    def draw(self, snapshot: Snapshot) -> None:
        frame: RecurrentFrame = snapshot.frame
        now, kept = frame.time, frame.time - frame.trace.times[0]
        width: float = next((width for width in _WINDOWS if width >= now), _WINDOWS[-1])
        if now > kept > 0 and kept < width:  # a large network's trace is short
            width = max(1, int(kept))
        trace = frame.trace.since(now - width)
        if (stride := 1 + len(trace.times) // _MOST_POINTS) > 1:
            rows = np.flatnonzero(trace.positions // np.diff(trace.positions[:2]) % stride == 0)
            trace = trace.rows(np.union1d(rows, [0, len(trace.times) - 1]))
        # Redrawing a moving axis costs more than the curves do.
        scrolling = snapshot.running and not snapshot.ending and now > width
        self._trace, self._offset = trace, now if scrolling else 0.0
        if frame.setup.continuous:
            unit = tr("Time before now") if scrolling else tr("Time")
        else:
            unit = tr("Sweeps before now") if scrolling else tr("Sweep")
        self.plot.label(unit, self.quantity(frame))
        end = max(now, width) - self._offset
        self.plot.set_range(x=(end - 1.02 * width, end + 0.02 * width))
        self._names, self._values = self.measure(frame, trace)
        self.show_values(frame, trace.times - self._offset, self._values)

    def show_values(self, frame: RecurrentFrame, times: Floats, values: Floats) -> None:
        if frame.setup.network.kind.discrete and len(times) <= _MOST_POINTS // 2:
            times, values = np.repeat(times, 2)[1:], np.repeat(values, 2, axis=0)[:-1]
        for k, curve in enumerate(self.curves):
            curve.setVisible(k < values.shape[1])
            if k < values.shape[1]:
                known = np.isfinite(values[:, k])
                curve.setData(times[known], values[known, k], skipFiniteCheck=True)
        self.plot.legend(self.legend(frame))

    def legend(self, frame: RecurrentFrame) -> list[tuple[str, str]]:
        return [(name, series_colour(k)) for k, name in enumerate(self._names)]

    def table(self) -> Table | None:
        if self._trace is None:
            return None
        rows = np.column_stack([self._trace.times, self._values]).tolist()
        known = [[value if np.isfinite(value) else None for value in row] for row in rows]
        return Table([tr("Time"), *self._names], known)

    def _start_at(self, time: float, _height: float) -> None:
        trace = self._trace
        if trace and trace.states.shape[1] == self.studio.project.recurrent.network.size:
            state = trace.states[np.abs(trace.times - self._offset - time).argmin()]
            self.studio.edit_setup(SET_START, lambda setup: set_start(setup, state))


class TracesView(TimePlot):
    key = "traces"
    title = Message("Traces")
    help = Message("Each neuron's output over time. Click to start from a moment.")

    def build(self) -> QWidget:
        plot = super().build()
        self.active = self.plot.dots(theme().ink, 8)
        self._first = 0
        return plot

    def quantity(self, frame: RecurrentFrame) -> str:
        return tr("Output")

    def measure(self, frame: RecurrentFrame, trace: Trace) -> tuple[Sequence[str], Floats]:
        network = frame.setup.network
        self.plot.set_range(y=(network.kind.low - 0.1, 1.1))
        first = self._first if self._first < network.size else 0
        neurons = range(first, min(first + _MOST_CURVES, network.size))
        letter = "y" if frame.setup.continuous else "x"
        active = frame.active[(frame.active >= first) & (frame.active < neurons.stop)]
        self.active.setData(np.full(len(active), frame.time - self._offset), frame.outputs[active])
        self._cycling = np.isin(neurons, frame.cycling) & (len(frame.cycling) < network.size)
        return [f"{letter}_{i + 1}" for i in neurons], trace.outputs[:, first : neurons.stop]

    def legend(self, frame: RecurrentFrame) -> list[tuple[str, str]]:
        entries = [
            (f"{name} ↻" if cycles else name, colour)
            for (name, colour), cycles in zip(super().legend(frame), self._cycling, strict=True)
        ]
        return [*entries, (tr("just updated"), theme().ink)] if frame.tick else entries

    def point(self, target: Hashable) -> None:
        """Pointing at a neuron brings its group of traces, and dims the others."""
        pointed = target % _MOST_CURVES if isinstance(target, int) else None
        for k, curve in enumerate(self.curves):
            curve.setPen(
                pen(
                    series_colour(k), 2 + (k == pointed), opacity=1 if pointed in (None, k) else 0.2
                )
            )
        if isinstance(target, int) and (snapshot := self.studio.snapshot):
            self._first = target - target % _MOST_CURVES
            self.draw(snapshot)


class RasterView(TimePlot):
    key = "raster"
    title = Message("Raster")
    help = Message("Every neuron's output over time, as colour. Click to start from a moment.")

    def build(self) -> QWidget:
        plot = super().build()
        self.image = self.plot.image()
        self.active = self.plot.dots(theme().ink, 7)
        self.cycling = self.plot.dots(outcome_colour("quasi-periodic"), 7)
        self.plot.box.invertY()
        return plot

    def quantity(self, frame: RecurrentFrame) -> str:
        return tr("Neuron")

    def measure(self, frame: RecurrentFrame, trace: Trace) -> tuple[Sequence[str], Floats]:
        return (), trace.outputs

    def show_values(self, frame: RecurrentFrame, times: Floats, values: Floats) -> None:
        size = values.shape[1]
        step = float(np.median(np.diff(times))) if len(times) > 1 else 0.05
        colours = theme().colours(values[:, :: 1 + (size - 1) // 256].T)
        show_colours(self.image, colours, (times[0], 0.5, times[-1] - times[0] + step, size))
        self.plot.set_range(y=(0.5, size + 0.5))
        low = frame.setup.network.kind.low
        scale = [
            ("−1" if low else "0", theme().colour(low).name()),
            ("+1", theme().colour(1).name()),
        ]
        left, right = self.plot.box.viewRange()[0]
        for dots, neurons, x, name, colour in [
            (self.active, frame.active, times[-1] + step / 2, tr("just updated"), theme().ink),
            (
                self.cycling,
                frame.cycling,
                left + (right - left) / 110,
                tr("cycling"),
                outcome_colour("quasi-periodic"),
            ),
        ]:
            dots.setData(np.full(len(neurons), x), neurons + 1)
            scale += [(name, colour)] if len(neurons) else []
        self.plot.legend(scale)

    def point(self, target: Hashable) -> None:
        ends = [target, target] if isinstance(target, int) else []
        self.curves[0].setPen(pen(theme().ink, 1))
        self.curves[0].setData(np.array([-1e3, 1e15][: len(ends)]), np.array(ends) + 1)

    def table(self) -> Table | None:
        self._names = [f"x_{i + 1}" for i in range(self._values.shape[1])]
        return super().table()


class EnergyView(TimePlot):
    key = "energy"
    title = Message("Energy")
    help = Message("The energy over time, and whether it is bound to fall.")

    def obstacle(self, project: Project) -> Message | None:
        network = project.recurrent.network
        if network.activation == "sin":
            return Message("This activation is not monotone, so there is no energy. Try tanh.")
        if not has_energy(network):
            return Message("Only symmetric weights have an energy. Close the symmetry lock.")
        return None

    def quantity(self, frame: RecurrentFrame) -> str:
        return tr("Energy")

    def measure(self, frame: RecurrentFrame, trace: Trace) -> tuple[Sequence[str], Floats]:
        descends = frame.guarantee.descends
        names = [tr("E: never rises") if descends == "energy" else tr("E: can rise here")]
        if descends == "pair-energy":
            names.append(tr("pair energy: never rises"))
        values = trace.energies[:, : len(names)]
        self.plot.fit(y=values)
        return names, values


class OverlapView(TimePlot):
    key = "overlap"
    title = Message("Overlap")
    help = Message("How like each stored pattern the state is: 1 on it, −1 on its inverse.")

    _stored: tuple[Pattern, ...] = ()
    _memory: object = None

    def obstacle(self, project: Project) -> Message | None:
        if not any(pattern.stored for pattern in project.recurrent.memory.patterns):
            return Message("No pattern is stored. Add some in the Patterns view.")
        return None

    def quantity(self, frame: RecurrentFrame) -> str:
        return tr("Overlap")

    def measure(self, frame: RecurrentFrame, trace: Trace) -> tuple[Sequence[str], Floats]:
        network, memory = frame.setup.network, frame.setup.memory
        if memory is not self._memory:
            self._memory, self._stored = memory, memory.stored
            self._pixels = stacked(self._stored, network.size)
        nearness = np.abs(overlaps(network, frame.outputs, self._pixels))
        shown = np.sort(np.argsort(-nearness, kind="stable")[:_MOST_CURVES])
        self.plot.set_range(y=(-1.08, 1.08))
        names = [self._stored[k].name[:12] for k in shown]
        return names, overlaps(network, trace.outputs, self._pixels[shown])
