"""The simulation thread. It never touches Qt: commands come in, and the window takes snapshots."""

import queue
import threading
import time
from collections.abc import Callable

from nnstudio.project.project import Project
from nnstudio.runtime.engines import engine_for
from nnstudio.runtime.player import Player, Snapshot

Command = Callable[[Player], None]
_BETWEEN_SNAPSHOTS = 1 / 120  # seconds


class Simulation:
    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        self.errors: queue.SimpleQueue[Exception] = queue.SimpleQueue()
        self._commands: queue.SimpleQueue[Project | Command | None] = queue.SimpleQueue()
        self._sent = self._shown = self._finished = 0
        self._players: dict[str, Player] = {}
        self._player: Player | None = None
        self._thread = threading.Thread(target=self._serve, name="simulation", daemon=True)
        self._thread.start()

    def send(self, command: Project | Command) -> None:
        """Give the thread an edited project, or something to do with its player."""
        self._sent += 1
        self._commands.put(command)

    def open(self, project: Project) -> None:
        """Forget every run, and wait at the start of this project's."""
        self.send(lambda _: self._players.clear())
        self.send(project)

    @property
    def current(self) -> bool:
        """Whether the snapshot reflects every command sent."""
        return self._shown == self._sent

    @property
    def idle(self) -> bool:
        """Whether no further snapshot will come without a command."""
        return self._finished == self._sent

    def close(self) -> None:
        self._commands.put(None)
        self._thread.join()

    def _serve(self) -> None:
        wait: float | None = None
        received, published = 0, 0.0
        while None not in (commands := self._take(wait)):
            received += len(commands)
            try:
                self._obey(commands)
                player = self._player
                wait = player.work() if player else None
                overdue = time.perf_counter() - published > _BETWEEN_SNAPSHOTS
                if player and not player.seeking and (wait != 0 or overdue):
                    self.snapshot, self._shown = player.snapshot(), received
                    published = time.perf_counter()
            except Exception as error:  # the window reports it; the next edit starts afresh
                self.errors.put(error)
                wait, self._shown = None, received
                self._players, self._player = {}, None
            if wait is None:
                self._shown = self._finished = received

    def _take(self, wait: float | None) -> list[Project | Command | None]:
        commands = []
        try:
            commands.append(self._commands.get(timeout=wait))
            while True:
                commands.append(self._commands.get_nowait())
        except queue.Empty:
            return commands

    def _obey(self, commands: list[Project | Command | None]) -> None:
        for command, following in zip(commands, [*commands[1:], None], strict=False):
            if not isinstance(command, Project):
                if command and self._player:
                    command(self._player)
            elif not isinstance(following, Project):  # of a burst of edits only the last matters
                self._edit(command)

    def _edit(self, project: Project) -> None:
        if player := self._players.get(project.workspace):
            player.edit(project)
        else:
            player = Player(engine_for(project), project)
            self._players[project.workspace] = player
        if self._player and self._player is not player:
            self._player.pause()
        self._player = player
