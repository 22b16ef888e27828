"""Predict first: what the window may show of the run."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from nnstudio.core.messages import Message
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.playback import Playback


class Prediction(QObject):
    """Stands between the playback and the views, so that no view can give the answer away.

    While it is `veiled`, a snapshot has no verdict and no limit state. While it is switched `on`,
    a step forward is held back too, until it is revealed or the next one is taken.
    """

    changed = Signal()
    answered = Signal()  # a lesson's question

    def __init__(self, playback: Playback, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.on = False
        self.asking = False  # a lesson's question is open
        self._playback = playback
        self._latest: Snapshot | None = None
        self._held: Snapshot | None = None  # on show in place of the latest
        self._revealed = self._jumping = False
        playback.advanced.connect(self._take)

    @property
    def veiled(self) -> bool:
        return self.asking or (self.on and not self._revealed)

    @property
    def holding(self) -> bool:
        return self._held is not None

    def switch(self, on: bool) -> None:
        self.on, self._held, self._revealed = on, None, False
        self._publish()

    def ask(self, asking: bool) -> None:
        if asking != self.asking:
            self.asking = asking
            self._publish()

    def let_through(self) -> None:
        """The commands just sent set a scene or play an answer: they are not to be predicted."""
        self._held, self._jumping = None, not self._playback.current

    def reveal(self) -> None:
        """The held step if there is one, or else the verdict."""
        if self._held:
            self._held = None
        else:
            asked, self.asking, self._revealed = self.asking, False, True
            if asked:
                self.answered.emit()
        self._publish()

    def prompt(self) -> Message:
        if not (self._held and self._latest):
            if self.asking:
                return Message("The verdict is hidden until the answer is revealed.")
            return Message("How will the run end? The verdict is hidden.")
        single = self._latest.position == self._held.position + 1
        question = self._latest.frame.step_question() if single else None
        return question or Message("The next step is hidden. What does it give?")

    def _take(self) -> None:
        earlier, latest = self._latest, self._playback.snapshot
        self._latest = latest
        if not (earlier and latest) or (latest.run_id, latest.marks) != (
            earlier.run_id,
            earlier.marks,
        ):
            self._held, self._revealed = None, False
        elif latest.running or earlier.running or latest.position < earlier.position:
            self._held = None
        elif self.on and latest.position > earlier.position and not self._jumping:
            self._held = earlier
        self._jumping = self._jumping and not self._playback.current
        self._publish()

    def _publish(self) -> None:
        shown = self._held or self._latest
        if shown and self.veiled:
            shown = replace(shown, frame=shown.frame.without_outcome(), verdict=None)
        self.snapshot = shown
        self.changed.emit()
