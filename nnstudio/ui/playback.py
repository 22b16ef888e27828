"""The window's end of the simulation thread."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nnstudio.project.project import Project
from nnstudio.project.run import Run
from nnstudio.runtime.player import Player, Snapshot
from nnstudio.runtime.simulation import Command, Simulation

_FRAME_MS = 16


class Playback(QObject):
    """Takes the thread's latest snapshot once a frame, and sleeps when the thread does."""

    advanced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self._simulation = Simulation()
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.poll)

    @property
    def running(self) -> bool:
        return bool(self.snapshot and self.snapshot.running)

    @property
    def current(self) -> bool:
        """Whether the snapshot reflects every edit and command so far."""
        return self._simulation.current and self.snapshot is self._simulation.snapshot

    @property
    def idle(self) -> bool:
        """Paused or at rest, with the verdict worked out and shown."""
        return not self._timer.isActive()

    @property
    def runs(self) -> dict[str, Run]:
        return self._simulation.runs

    def take_up(
        self, project: Project, runs: Mapping[str, Run | None], paused: bool = False
    ) -> None:
        self._simulation.take_up(project, runs, paused)
        self._wake()

    def send(self, command: Project | Command) -> None:
        self._simulation.send(command)
        self._wake()

    def run(self) -> None:
        self.send(Player.run)

    def pause(self) -> None:
        self.send(Player.pause)

    def toggle(self) -> None:
        self.send(lambda player: player.pause() if player.running else player.run())

    def step(self, steps: int = 1) -> None:
        self.send(lambda player: player.step(steps))

    def finish_round(self) -> None:
        self.send(Player.finish_round)

    def rewind(self) -> None:
        self.send(Player.rewind)

    def seek(self, position: int) -> None:
        self.send(lambda player: player.seek(position))

    def poll(self) -> None:
        simulation = self._simulation
        if simulation.idle:
            self._timer.stop()
        if (latest := simulation.snapshot) is not self.snapshot:
            self.snapshot = latest
            self.advanced.emit()
        if not simulation.errors.empty():
            raise simulation.errors.get()  # to the window's handler of unexpected errors

    def close(self) -> None:
        self._timer.stop()
        self._simulation.close()

    def _wake(self) -> None:
        if not self._timer.isActive():
            self._timer.start()
