"""The base of the views whose picture of the run takes computing, and their choices of axes."""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox

from nnstudio.runtime.player import Snapshot
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.turns import take_turn
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import described, label, row
from nnstudio.ui.widgets.form import ChoiceBox

Frame = Any  # of the view's own family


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
        self._computed: tuple[Frame, Any] | None = None  # while it waits for its turn
        self._turn = QTimer(self, singleShot=True)
        self._turn.timeout.connect(self._show_computed)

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
        if not (self._task.busy or self._computed):
            self._start()

    def suspend(self) -> None:
        self._next = self._computed = None
        self._task.cancel()

    @property
    def busy(self) -> bool:
        return self._computed is not None or super().busy

    def _wait_to_draw(self) -> float:
        return 0.0  # it is showing the result that takes a turn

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
        self._computed = shown
        self._show_computed()

    def _show_computed(self) -> None:
        if self._computed is None:
            return
        if self.shown and self.studio.playback.running and (early := take_turn()):
            self._turn.start(round(1000 * early) + 1)
            return
        self.shown, self._computed = self._computed, None
        self.show_result(*self.shown)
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
