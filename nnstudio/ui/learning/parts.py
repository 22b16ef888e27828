"""What the Learning views share.

They import the learning functions where they use them, on another thread, so that the window
can paint before Numba loads.
"""

from collections.abc import Generator, Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from nnstudio.model.arrays import Floats
from nnstudio.model.dataset import Dataset, numbered
from nnstudio.model.layered import weight_place
from nnstudio.model.learning_edits import with_weights
from nnstudio.model.learning_setup import LearningSetup
from nnstudio.model.messages import Message, tr
from nnstudio.model.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import Task
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import described, label, row
from nnstudio.ui.widgets.form import ChoiceBox
from nnstudio.ui.widgets.number_field import short
from nnstudio.ui.widgets.plot import Plot

if TYPE_CHECKING:
    from nnstudio.runtime.learning_engine import LearningFrame as Frame
else:
    Frame = Any

# What the user points at is a weight's place in the flat vector, or a neuron: its column in the
# graph, where 0 is the inputs, and its place in that column.
Neuron = tuple[int, int]

MOST_POINTS = 3000  # on one plot
_SUPERSCRIPT = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class LiveView(View):
    """A picture of the run that takes computing. Each is finished before the next is begun."""

    interval = 0.06

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.shown: tuple[Frame, Any] | None = None
        self._next: Frame | None = None
        self._task = Task(self, interval=8)
        self._task.finished.connect(self._on_computed)
        self._task.refused.connect(lambda _: self._start())

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        """On another thread. It may be a generator."""
        raise NotImplementedError

    def show_result(self, frame: Frame, result: Any) -> None:
        raise NotImplementedError

    def draw(self, snapshot: Snapshot) -> None:
        self._next = snapshot.frame
        if not self._task.busy:
            self._start()

    def suspend(self) -> None:
        self._next = None
        self._task.cancel()

    def _start(self) -> None:
        frame, options, compute = self._next, self.options, self.compute
        self._next = None

        def work() -> Generator[None, None, tuple[Frame, Any]]:
            assert frame
            with np.errstate(all="ignore"):  # a run may be on its way to an overflow
                result = compute(frame, options)
                return frame, (yield from result) if isinstance(result, Generator) else result

        if frame:
            self._task.start(work)

    def _on_computed(self, shown: tuple[Frame, Any]) -> None:
        self.shown = shown
        self.show_result(*shown)
        self._start()


class Picker(ChoiceBox):
    """Sets a view's whole-number option from a list of names that the project decides."""

    def __init__(self, view: View, option: str, title: str, tip: str) -> None:
        super().__init__({})
        described(self, title, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(14 * self.fontMetrics().height())
        self.activated.connect(lambda: view.set_options(**{option: self.currentData()}))
        self._names: dict[int, str] = {}
        self._row = row(label(title), self)
        view.bar.add(self._row)

    def offer(self, names: Sequence[str] | dict[int, str], chosen: int, least: int = 2) -> None:
        """It hides with fewer than `least` names."""
        names = names if isinstance(names, dict) else dict(enumerate(names))
        if names != self._names:
            self._names = names
            self.clear()
            for value, name in names.items():
                self.addItem(name, value)
        self.setCurrentIndex(max(0, self.findData(chosen)))
        self._row.setVisible(len(names) >= least)


def within(choice: int, count: int) -> int:
    """A saved choice, or the first if it no longer exists."""
    return choice if 0 <= choice < count else 0


def chosen_pair(options: Any, count: int, usual: Sequence[int] = (0, 1)) -> tuple[int, int]:
    """Two different things, from the options `across` and `up` where they are set and exist."""
    across, up = (
        choice if 0 <= choice < count else fallback
        for choice, fallback in zip((options.across, options.up), usual, strict=True)
    )
    return across, (across + 1) % count if up == across else up


def table_of(source: "Frame | Project") -> Dataset:
    data = source.learning.data if isinstance(source, Project) else source.setup.data
    assert isinstance(data, Dataset)
    return data


def needs_table(project: Project) -> Message | None:
    if isinstance(project.learning.data, Dataset):
        return None
    return Message("This view is for layered networks. For a dynamic neuron, open Forecast.")


def needs_series(project: Project) -> Message | None:
    if needs_table(project):
        return None
    return Message("This view is for a series. Choose the method Dynamic neuron.")


def thinned(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= MOST_POINTS:
        return rows
    # Evenly spaced rows could all be of one class.
    return rows[np.unique(np.random.default_rng(0).integers(len(rows), size=MOST_POINTS))]


def input_names(setup: LearningSetup) -> Sequence[str]:
    if isinstance(setup.data, Dataset):
        return setup.data.input_labels
    driving = [f"x(t−{k})" if k else "x(t)" for k in range(setup.taps)]
    return driving + [f"y(t−{k + 1})" for k in range(setup.sizes[0] - setup.taps)]


def column_names(setup: LearningSetup, column: int) -> Sequence[str]:
    if column == 0:
        return input_names(setup)
    if (
        column == len(setup.sizes) - 1
        and len(getattr(setup.data, "classes", ())) == setup.sizes[-1]
    ):
        return setup.data.classes  # type: ignore[union-attr]
    return numbered("y" if column == len(setup.sizes) - 1 else "h", setup.sizes[column])


def layer_names(setup: LearningSetup) -> list[str]:
    hidden = range(1, len(setup.sizes) - 1)
    return [*(tr("Layer {number}", number=number) for number in hidden), tr("Output layer")]


def weight_name(setup: LearningSetup, index: int) -> str:
    """Such as w₂₁⁽¹⁾: to neuron 2 of layer 1, from its input 1."""
    sizes = setup.sizes
    layer, neuron, source = weight_place(sizes, index)
    if not isinstance(setup.data, Dataset):
        name = f"a{source}" if source < setup.taps else f"c{source - setup.taps + 1}"
        return "b" if source == sizes[0] else name.translate(_SUBSCRIPT)
    comma = "," if max(neuron, source) >= 9 else ""
    name = f"b{neuron + 1}" if source == sizes[layer] else f"w{neuron + 1}{comma}{source + 1}"
    return name.translate(_SUBSCRIPT) + (layer_mark(layer) if len(sizes) > 2 else "")


def layer_mark(layer: int) -> str:
    return f"⁽{str(layer + 1).translate(_SUPERSCRIPT)}⁾"


def present_weights(studio: Studio) -> Floats:
    """Those on screen, unless the run is still behind an edit that restarts it."""
    project, snapshot = studio.project, studio.snapshot
    setup = project.learning
    if snapshot and snapshot.project.seed == project.seed:
        shown = snapshot.frame.setup
        if shown.start is setup.start and shown.sizes == setup.sizes:
            return snapshot.frame.weights
    return setup.first_network(project.seed).flat


def set_weights(
    studio: Studio, changes: dict[int, float], source: QWidget, gesture: Hashable = None
) -> bool:
    """Training starts again from the present weights, with these changed."""
    present = present_weights(studio)
    return max(changes, default=0) < len(present) and studio.edit_setup(
        Message("Set a weight"), lambda s: with_weights(s, present, changes), source, gesture
    )


def round_up(count: float) -> float:
    """The end of a growing axis, which moves seldom, since moving it costs more than a curve."""
    power = 10 ** np.floor(np.log10(max(count, 10)))
    return float(next(m * power for m in (1, 1.5, 2, 3, 4, 5, 7, 10) if m * power >= count))


def logarithm(values: Floats) -> Floats:
    return np.log10(np.clip(values, 1e-30, 1e300))


def fit_logarithmic(plot: Plot, logs: Floats | None) -> None:
    """Range and ticks of the upright axis, for values given as logarithms. None makes it plain."""
    ticks = None
    if logs is not None:
        logs = logs[np.isfinite(logs)]
        low, high = (logs.min(), logs.max()) if logs.size else (-1, 0)
        low, high = np.floor(4 * low - 0.2) / 4, np.ceil(4 * high + 0.2) / 4
        plot.set_range(y=(low, high))
        multiples = (
            (1,) if high - low > 2 else (1, 2, 5) if high - low > 0.7 else (1, 1.5, 2, 3, 5, 7)
        )
        stride = int(np.ceil((high - low) / 5))
        powers = range(int(np.floor(low / stride)) * stride, int(high) + 1, stride)
        ticks = [[(p + np.log10(m), _power(m, p)) for p in powers for m in multiples]]
    if repr(ticks) != plot.property("ticks"):
        plot.setProperty("ticks", repr(ticks))
        plot.getAxis("left").setTicks(ticks)


def _power(multiple: float, power: int) -> str:
    if -3 <= power <= 3:
        return short(multiple * 10.0**power)
    return ("" if multiple == 1 else f"{multiple}·") + "10" + str(power).translate(_SUPERSCRIPT)
