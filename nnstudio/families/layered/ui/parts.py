"""What the Learning views share."""

from collections.abc import Generator, Hashable, Sequence
from typing import Any

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.families.layered.edits import with_weights
from nnstudio.families.layered.frame import LearningFrame as Frame
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import NEGATIVE, POSITIVE, series_colour
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import described, label, row
from nnstudio.ui.widgets.form import ChoiceBox

# What the user points at is a weight's place in the flat vector, or a neuron: its column in the
# graph, where 0 is the inputs, and its place in that column.
Neuron = tuple[int, int]

MOST_POINTS = 3000  # on one plot


class LiveView(View):
    """A picture of the run that takes computing. Each is finished before the next is begun."""

    interval = 0.06

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.shown: tuple[Frame, Any] | None = None
        self._next: Frame | None = None
        self._task = BackgroundTask(self, interval=8)
        self._task.finished.connect(self._on_computed)
        self._task.refused.connect(lambda _: self._start())

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        """On another thread. It may be a generator."""
        raise NotImplementedError

    def computing_options(self) -> Any:
        return self.options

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
        frame, options, compute = self._next, self.computing_options(), self.compute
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


def table_of(source: Frame | Project) -> Dataset:
    data = (source.learning if isinstance(source, Project) else source.setup).examples
    assert isinstance(data, Dataset)
    return data


def class_colours(data: Dataset) -> list[str]:
    if data.labels is None or data.targets.shape[1] <= 2:
        return [NEGATIVE, POSITIVE]
    return [series_colour(k) for k in range(data.targets.shape[1])]


def validation_colour() -> str:
    return series_colour(2)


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
