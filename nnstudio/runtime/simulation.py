"""The simulation thread. It never touches Qt: commands come in, and the window takes snapshots."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from nnstudio.families import FAMILIES
from nnstudio.project.project import Project
from nnstudio.project.run import Run
from nnstudio.runtime.player import Player, Snapshot
from nnstudio.runtime.priority import give_way_to_window

Command = Callable[[Player], None]
_BETWEEN_SNAPSHOTS = 1 / 120  # seconds
_PATIENCE = 0.05  # seconds, so that a dragged slider still shows what is quick to make


class _TakeUp(NamedTuple):
    project: Project
    runs: Mapping[str, Run | None]
    paused: bool


_Order = Project | Command | _TakeUp


class Simulation:
    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        self.errors: queue.SimpleQueue[Exception] = queue.SimpleQueue()
        self._commands: queue.SimpleQueue[_Order | None] = queue.SimpleQueue()
        self._sent = self._shown = self._finished = 0
        self._latest_edit: Project | None = None
        self._players: dict[str, Player] = {}
        self._player: Player | None = None
        self._runs: dict[str, Run | None] = {}
        self._published: tuple[int, dict[str, Run | None]] = 0, {}  # after so many commands
        self._awaited: list[tuple[int, dict[str, Run | None]]] = []  # by the window's thread
        self._thread = threading.Thread(target=self._serve, name="simulation", daemon=True)
        self._thread.start()

    def send(self, command: _Order) -> None:
        """Give the thread an edited project, or something to do with its player."""
        self._sent += 1
        if isinstance(command, Project | _TakeUp):
            self._latest_edit = command if isinstance(command, Project) else command.project
        self._commands.put(command)

    def take_up(self, project: Project, runs: Mapping[str, Run | None], paused: bool) -> None:
        """Put these runs in the place of their families' own. None is a fresh one."""
        self._awaited = [*self._still_awaited(self._published[0]), (self._sent + 1, dict(runs))]
        self.send(_TakeUp(project, runs, paused))

    @property
    def runs(self) -> dict[str, Run]:
        """Each family's, as it last stood. It may be an edit or two behind the project."""
        obeyed, runs = self._published
        for _, given in self._still_awaited(obeyed):
            runs = runs | given
        return {family: run for family, run in runs.items() if run}

    def _still_awaited(self, obeyed: int) -> list[tuple[int, dict[str, Run | None]]]:
        return [each for each in self._awaited if each[0] > obeyed]

    @property
    def current(self) -> bool:
        """Whether the snapshot reflects every command sent."""
        return self._shown == self._sent

    @property
    def idle(self) -> bool:
        """Whether no further snapshot will come without a command."""
        return self._finished == self._sent

    def close(self) -> None:
        self._latest_edit = None
        self._commands.put(None)
        self._thread.join()

    def _serve(self) -> None:
        give_way_to_window()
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
                    self._publish(player, received)
                    published = time.perf_counter()
            except (
                Exception
            ) as error:  # the window reports it; the next edit takes up the last runs
                self.errors.put(error)
                wait, self._shown = None, received
                self._players, self._player = {}, None
            if wait is None:
                self._shown = self._finished = received

    def _publish(self, player: Player, received: int) -> None:
        snapshot = player.snapshot()
        self._runs[player.project.workspace] = snapshot.run
        self._published = received, dict(self._runs)
        self.snapshot, self._shown = snapshot, received

    def _take(self, wait: float | None) -> list[_Order | None]:
        commands = []
        try:
            commands.append(self._commands.get(timeout=wait))
            while True:
                commands.append(self._commands.get_nowait())
        except queue.Empty:
            return commands

    def _obey(self, commands: list[_Order | None]) -> None:
        for command, following in zip(commands, [*commands[1:], None], strict=False):
            if isinstance(command, _TakeUp):
                self._take_up(command)
            elif not isinstance(command, Project):
                if command and self._player:
                    command(self._player)
            elif not (isinstance(following, Project) and following.workspace == command.workspace):
                self._edit(command)  # of a burst of edits only the last matters

    def _take_up(self, order: _TakeUp) -> None:
        earlier = self._players.get(order.project.workspace)
        for family in order.runs:
            if self._players.pop(family, None) is self._player:
                self._player = None
        self._runs |= order.runs
        self._edit(order.project)
        if earlier and earlier.running and not order.paused and self._player:
            self._player.running = True

    def _overtaken(self, project: Project) -> bool:
        """Begin its run, unless that takes long and a later edit asks for another."""
        setup, seed, began = project.setup, project.seed, time.perf_counter()
        for _ in FAMILIES[project.workspace].engine_type.beginning(setup, seed):
            latest = self._latest_edit
            wanted = latest and latest.setup is setup and latest.seed == seed
            if not wanted and time.perf_counter() > began + _PATIENCE:
                return True
        return False

    def _edit(self, project: Project) -> None:
        if self._overtaken(project):
            return
        family, leaving = project.workspace, self._player
        if leaving and leaving.project.workspace != family:
            leaving.pause()
            self._runs[leaving.project.workspace] = leaving.recorded()
        if family in self._players:
            self._players[family].edit(project)
        else:
            run, self._runs[family] = self._runs.get(family), None  # one that fails is tried once
            self._players[family] = Player(project, run)
            self._runs[family] = run
        self._player = self._players[family]
