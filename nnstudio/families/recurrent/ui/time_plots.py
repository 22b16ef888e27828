"""The recent past of a run: traces, raster, energy and overlaps."""

from collections.abc import Hashable, Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table
from nnstudio.families.recurrent.edits import set_start, to_bipolar
from nnstudio.families.recurrent.frame import RecurrentFrame, Trajectory
from nnstudio.families.recurrent.memory.patterns import Pattern, stacked
from nnstudio.families.recurrent.memory.recall import overlaps
from nnstudio.families.recurrent.simulation.guarantees import has_energy
from nnstudio.families.recurrent.ui.colours import regime_colour
from nnstudio.families.recurrent.ui.states import SET_START
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.plot import Plot, pen, show_colours

_WINDOWS = (2, 4, 8, 16, 40)  # sweeps or time units on show, as the run grows
_MOST_POINTS = 240
_MOST_CURVES = 8
_LONGEST_WIDE = 20  # plot heights; forty corners cost as much as one
_DASH = 0.04  # sweeps or time units, on each side of a lone value
_LANE = 0.62  # of the distance between two discrete neurons' traces


class TimePlot(View):
    """A click starts the network from the state that it had then."""

    place = Place.LOWER

    def build(self) -> QWidget:
        self.plot = self.titled(Plot())
        self.plot.clicked.connect(self._start_at)
        self.curves = [self.plot.curve(series_colour(k)) for k in range(_MOST_CURVES)]
        self._trace: Trajectory | None = None
        self._offset, self._scrolling = 0.0, False
        self._pointed: int | None = None
        self._pens: tuple[bool, int | None] = False, None
        self._names: Sequence[str] = ()
        self._values: Floats = np.empty((0, 0))
        return self.plot

    def measure(self, frame: RecurrentFrame, trace: Trajectory) -> tuple[Sequence[str], Floats]:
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
        self._scrolling = scrolling = snapshot.running and not snapshot.ending and now > width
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
        low, high = self.plot.box.viewRange()[1]
        jumps = np.nan_to_num(np.diff(values, axis=0))
        # A wide, smooth line costs by its length, and a long one is a blur anyway.
        length = np.abs(jumps).sum() / (high - low) + np.count_nonzero(jumps) / 40
        self._set_pens(thin=self._scrolling and length > _LONGEST_WIDE)
        stepped = frame.setup.network.kind.discrete
        for k, curve in enumerate(self.curves):
            curve.setVisible(k < values.shape[1])
            if k < values.shape[1]:
                kept = np.isfinite(values[:, k])
                if stepped:
                    kept[1:-1] &= (jumps[: len(kept) - 2, k] != 0) | ~kept[:-2]
                x, y = times[kept], values[kept, k]
                if len(x) == 1:  # a lone point would not show
                    x, y = x[0] + np.array([-_DASH, _DASH]), y[[0, 0]]
                elif stepped:
                    x, y = np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]
                curve.setData(x, y, skipFiniteCheck=True, antialias=not stepped)
        self.plot.legend(self.legend(frame))

    def _set_pens(self, thin: bool) -> None:
        if (thin, self._pointed) != self._pens:
            self._pens = thin, self._pointed
            for k, curve in enumerate(self.curves):
                width = 3 if k == self._pointed else 1 / theme().scale if thin else 2
                opacity = 1 if self._pointed in (None, k) else 0.2
                curve.setPen(pen(series_colour(k), width, opacity=opacity))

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
    """Discrete neurons would hide each other, so each has a lane of its own."""

    key = "traces"
    title = Message("Traces")
    help = Message("Each neuron's output over time. Click to start from a moment.")

    def build(self) -> QWidget:
        plot = super().build()
        self.active = self.plot.dots(theme().ink, 8)
        self._first, self._neurons = 0, np.arange(0)
        self._lanes: list[int] = []
        return plot

    def quantity(self, frame: RecurrentFrame) -> str:
        return tr("Neuron") if frame.setup.network.kind.discrete else tr("Output")

    def measure(self, frame: RecurrentFrame, trace: Trajectory) -> tuple[Sequence[str], Floats]:
        size = frame.setup.network.size
        first = self._first if self._first < size else 0
        self._neurons = np.arange(first, min(first + _MOST_CURVES, size))
        letter = "y" if frame.setup.continuous else "x"
        return [indexed(letter, int(i)) for i in self._neurons], trace.outputs[:, self._neurons]

    def show_values(self, frame: RecurrentFrame, times: Floats, values: Floats) -> None:
        network, neurons = frame.setup.network, self._neurons
        lanes = neurons.tolist() if network.kind.discrete else []
        if lanes != self._lanes:
            self._lanes = lanes
            self.plot.getAxis("left").setTicks(
                [[(-i, str(i + 1)) for i in lanes]] if lanes else None
            )
        if lanes:
            values = to_bipolar(network, values) * _LANE / 2 - neurons
        self.plot.set_range(
            y=(-lanes[-1] - 0.6, 0.6 - lanes[0]) if lanes else (network.kind.low - 0.1, 1.1)
        )
        active = np.isin(neurons, frame.active)
        self.active.setData(np.full(active.sum(), times[-1]), values[-1, active])
        super().show_values(frame, times, values)

    def legend(self, frame: RecurrentFrame) -> list[tuple[str, str]]:
        some = 0 < len(frame.cycling) < frame.setup.network.size
        entries = [
            (f"{name} ↻" if some and i in frame.cycling else name, colour)
            for (name, colour), i in zip(super().legend(frame), self._neurons, strict=True)
        ]
        return [*entries, (tr("just updated"), theme().ink)] if frame.tick else entries

    def point(self, target: Hashable) -> None:
        """Pointing at a neuron brings its group of traces, and dims the others."""
        self._pointed = target % _MOST_CURVES if isinstance(target, int) else None
        if isinstance(target, int):
            self._first = target - target % _MOST_CURVES
        if snapshot := self.studio.snapshot:
            self.draw(snapshot)

    def report_caption(self) -> str:
        return tr("Each neuron's output over time")


class RasterView(TimePlot):
    key = "raster"
    title = Message("Raster")
    help = Message("Every neuron's output over time, as colour. Click to start from a moment.")

    def build(self) -> QWidget:
        plot = super().build()
        self.image, self._size = self.plot.image(), 0
        self.active = self.plot.dots(theme().ink, 7)
        self.cycling = self.plot.dots(regime_colour("quasi-periodic"), 7)
        self.plot.box.invertY()
        return plot

    def quantity(self, frame: RecurrentFrame) -> str:
        return tr("Neuron")

    def measure(self, frame: RecurrentFrame, trace: Trajectory) -> tuple[Sequence[str], Floats]:
        return (), trace.outputs

    def show_values(self, frame: RecurrentFrame, times: Floats, values: Floats) -> None:
        size = values.shape[1]
        step = float(np.median(np.diff(times))) if len(times) > 1 else 0.05
        colours = theme().colours(values[:, :: 1 + (size - 1) // 256].T)
        if colours.size == 1:  # pyqtgraph draws no image of one pixel
            colours = colours.repeat(2, axis=1)
        show_colours(self.image, colours, (times[0], 0.5, times[-1] - times[0] + step, size))
        self.plot.set_range(y=(0.5, size + 0.5))
        if size != self._size:
            self._size, numbers = size, [[(i, str(i)) for i in range(1, size + 1)]]
            self.plot.getAxis("left").setTicks(numbers if size <= _MOST_CURVES else None)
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
                regime_colour("quasi-periodic"),
            ),
        ]:
            dots.setData(np.full(len(neurons), x), neurons + 1)
            scale += [(name, colour)] if len(neurons) else []
        self.plot.legend(scale)

    def point(self, target: Hashable) -> None:
        ends = [target, target] if isinstance(target, int) else []
        self.curves[0].setPen(pen(theme().ink, 1))
        self.curves[0].setData(np.array([-1e3, 1e15][: len(ends)]), np.array(ends) + 1)

    def report_caption(self) -> str:
        return tr("Every neuron's output over time, as colour")

    def table(self) -> Table | None:
        self._names = [indexed("x", i) for i in range(self._values.shape[1])]
        return super().table()


class EnergyView(TimePlot):
    key = "energy"
    always_reported = True
    title = Message("Energy")
    help = Message("The energy over time, and whether it is bound to fall.")

    def obstacle(self, project: Project) -> Message | None:
        network = project.recurrent.network
        if not network.kind.monotone:
            return Message("This activation is not monotone, so there is no energy. Try tanh.")
        if not has_energy(network):
            return Message("Only symmetric weights have an energy. Turn on “Symmetric”.")
        return None

    def quantity(self, frame: RecurrentFrame) -> str:
        return tr("Energy")

    def measure(self, frame: RecurrentFrame, trace: Trajectory) -> tuple[Sequence[str], Floats]:
        descends = frame.guarantee.descends
        names = [tr("E never rises") if descends == "energy" else tr("E can rise here")]
        names.append(tr("the pair energy never rises"))
        if self.studio.prediction.veiled:  # the guarantee is a part of the hidden verdict
            names = ["E", tr("pair energy")]
        names = names[: 2 if descends == "pair-energy" else 1]
        values = trace.energies[:, : len(names)]
        self.plot.fit(y=values)
        return names, values

    def report_caption(self) -> str:
        return tr("The energy over time")


class OverlapView(TimePlot):
    key = "overlap"
    title = Message("Overlap")
    help = Message(
        "How similar the state is to each stored pattern: 1 if they are equal, and −1 for its "
        "inverse."
    )
    hints_outcome = True

    _stored: tuple[Pattern, ...] = ()
    _memory: object = None

    def obstacle(self, project: Project) -> Message | None:
        if not any(pattern.stored for pattern in project.recurrent.memory.patterns):
            return Message("No pattern is stored. Add some in the Patterns view.")
        return None

    def quantity(self, frame: RecurrentFrame) -> str:
        return tr("Overlap")

    def measure(self, frame: RecurrentFrame, trace: Trajectory) -> tuple[Sequence[str], Floats]:
        network, memory = frame.setup.network, frame.setup.memory
        if memory is not self._memory:
            self._memory, self._stored = memory, memory.stored
            self._pixels, self._shown = stacked(self._stored, network.size), np.arange(0)
        nearness = np.abs(overlaps(network, frame.outputs, self._pixels))
        if not len(self._shown) or nearness.max() > nearness[self._shown].max() + 0.2:
            self._shown = np.sort(np.argsort(-nearness, kind="stable")[:_MOST_CURVES])
        shown = self._shown  # the nearest patterns, kept until another is clearly nearer
        self.plot.set_range(y=(-1.08, 1.08))
        names = [self._stored[k].name[:12] for k in shown]
        return names, overlaps(network, trace.outputs, self._pixels[shown])

    def report_caption(self) -> str:
        return tr("The overlap of the state with each stored pattern, over time")
