"""The transport: running, stepping, seeking and editing one engine, a slice at a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from nnstudio.core.engine import Checkpoint, Ending, Engine, Verdict
from nnstudio.core.messages import Message
from nnstudio.core.values import same
from nnstudio.project.project import Project
from nnstudio.runtime.timeline import Edit, Timeline

SLICE = 0.005  # seconds
_BETWEEN_KEYFRAMES = 0.02  # seconds of computing
_BETWEEN_VERDICTS = 0.2  # seconds, while running
_LONGEST_CATCH_UP = 0.1  # seconds


@dataclass(frozen=True, eq=False)
class Snapshot:
    project: Project  # in force at this position: before a mark, not the one being edited
    frame: Any
    verdict: Verdict | None
    clock: Message
    position: int
    span: tuple[int, int]  # of the timeline
    marks: tuple[int, ...]
    running: bool
    ending: Ending | None
    run: object  # another object after each restart
    course: tuple[Edit, ...] = ()  # the edits that led to this position


class _Shelved(NamedTuple):
    project: Project
    in_force: Project
    engine: Engine
    checkpoint: Checkpoint
    timeline: Timeline
    run: object


class Player:
    # On a first launch the run moves at once, and its verdict waits for kernels to be compiled.
    verdicts_wait: ClassVar[Callable[[], bool]] = staticmethod(lambda: False)

    def __init__(self, engine_type: type[Engine], project: Project) -> None:
        self.engine_type = engine_type
        self.project = project
        self.running = False
        self._held_edit: Project | None = None
        self._shelved: _Shelved | None = None
        self.restart()

    def restart(self) -> None:
        self.project, self._held_edit = self._held_edit or self.project, None
        self._held_rounds = 0
        self.engine = self.engine_type(self.project)
        self.in_force = self.project
        self.timeline = Timeline(self.engine.checkpoint(), self.project)
        self._run = object()
        self._target: int | None = None
        self._batch, self._unsaved_work, self._next_thought = 1, 0.0, 0.0
        self._due, self._last_paid = 0.0, time.perf_counter()

    def edit(self, project: Project) -> None:
        if self.seeking and not project.setup.restarts:
            self._held_edit = project  # it belongs where the seek ends, not where the replay is
            return
        earlier, self.project, self._held_edit = self.project, project, None
        if same(self.engine.inputs(earlier), self.engine.inputs(project)):
            if self.in_force is earlier:
                self.in_force = project
                self.engine.notice(project)
            return
        if project.setup.restarts:
            self._shelved = None
        elif self._take_back(earlier, project):
            return
        restarts = project.setup.restarts or self.engine.position == 0
        if restarts or not self.engine.retune(project):
            self.restart()
            return
        self.in_force, self._target, self._batch, self._next_thought = project, None, 1, 0.0
        self.timeline.add(self.engine.checkpoint(), project, edited_at=self.engine.clock())

    def _take_back(self, earlier: Project, project: Project) -> bool:
        """Undoing edits before the run has moved again brings back the run that they changed."""
        engine, shelved = self.engine, self._shelved
        if shelved is None:
            state = engine, engine.checkpoint(), self.timeline.copy(), self._run
            self._shelved = _Shelved(earlier, self.in_force, *state)
            return False
        if not same(engine.inputs(shelved.project), engine.inputs(project)):
            return False
        self.engine, self.timeline, self._run = shelved.engine, shelved.timeline, shelved.run
        self.in_force = project if shelved.in_force is shelved.project else shelved.in_force
        self.engine.restore(shelved.checkpoint, self.in_force)
        self._shelved, self._next_thought = None, 0.0
        return True

    def run(self) -> None:
        if not self.running and not self.seeking and self.engine.ending():
            self.rewind()
        self.running = True
        self._due, self._last_paid = 1.0, time.perf_counter()

    def pause(self) -> None:
        self.running = False

    def rewind(self) -> None:
        self.running, self._shelved = False, None
        if self.timeline.edits or self.timeline.first or self._held_edit:
            self.restart()
        else:
            self.seek(0)

    def step(self, steps: int) -> None:
        self.seek((self.engine.position if self._target is None else self._target) + steps)

    def finish_round(self) -> None:
        if self.seeking:
            self._held_rounds += 1
        else:
            self.seek(self.engine.next_round())

    def seek(self, position: int) -> None:
        self.running, self._shelved = False, None
        self._target = max(position, self.timeline.first)
        keyframe = self.timeline.before(self._target - self.engine.lead_in)
        if not keyframe.position <= self.engine.position <= self._target:
            self._restore(keyframe.position)

    @property
    def seeking(self) -> bool:
        return self._target is not None

    def work(self) -> float | None:
        """Do one slice. Gives the seconds until there is more to do, or None for never."""
        if self._target is not None:
            stuck = self.engine.ending() is Ending.FINISHED
            if self.engine.position < self._target and not stuck:
                self._advance(self._target - self.engine.position)
            if self.engine.position >= self._target or stuck:
                self._arrive()
            return 0.0
        if Player.verdicts_wait():
            wait = self._play()
            return _BETWEEN_VERDICTS if wait is None else wait
        position, moving = self.engine.position, self.running and not self.engine.ending()
        thinking = (not moving or time.perf_counter() >= self._next_thought) and self._think()
        wait = self._play()
        just_ended = wait is None and self.engine.position != position  # its verdict is still due
        return 0.0 if thinking or just_ended else wait

    def snapshot(self) -> Snapshot:
        engine, timeline = self.engine, self.timeline
        return Snapshot(
            self.in_force,
            engine.frame(),
            engine.verdict(),
            engine.clock(),
            engine.position,
            (timeline.first, timeline.end),
            tuple(keyframe.position for keyframe in timeline.edits),
            self.running,
            engine.ending(),
            self._run,
            tuple(k.edit for k in timeline.edits if k.edit and k.position <= engine.position),
        )

    def _arrive(self) -> None:
        self._target = None
        if self._held_edit:
            self.edit(self._held_edit)
        if self._held_rounds:
            self._held_rounds -= 1
            self.finish_round()

    def _think(self) -> bool:
        deadline = time.perf_counter() + SLICE
        while self.engine.judge():
            if time.perf_counter() >= deadline:
                return True
        self._next_thought = time.perf_counter() + _BETWEEN_VERDICTS
        return False

    def _play(self) -> float | None:
        if self.running and not self.engine.ending():
            speed, now = self.project.layout.speed, time.perf_counter()
            if speed is None:
                self._advance(self._batch)
                return 0.0
            speed *= self.engine.pace
            self._due += (now - self._last_paid) * speed
            self._due, self._last_paid = min(self._due, 1 + _LONGEST_CATCH_UP * speed), now
            if self._due >= 1:
                self._due -= self._advance(int(self._due))
            if not self.engine.ending():
                return 0.0 if self._due >= 1 else max(SLICE, (1 - self._due) / speed)
        if self.engine.ending() is Ending.FINISHED:
            self.running = False
        return None

    def _advance(self, steps: int) -> int:
        engine, timeline, before = self.engine, self.timeline, self.engine.position
        edit = timeline.next_edit(before)
        steps = min(steps, self._batch, edit.position - before if edit else steps)
        began = time.perf_counter()
        engine.advance(steps)
        self._shelved = None
        spent = time.perf_counter() - began
        if spent > SLICE or engine.position - before == self._batch:
            self._batch = max(1, int(steps * min(2.0, SLICE / max(spent, 1e-6))))
        if edit and engine.position == edit.position:
            self._restore(edit.position)
        timeline.end = max(timeline.end, engine.position)
        if engine.position > timeline.latest:
            self._unsaved_work += spent
            if self._unsaved_work > _BETWEEN_KEYFRAMES:
                timeline.add(engine.checkpoint(), self.in_force)
                self._unsaved_work = 0.0
        return engine.position - before

    def _restore(self, position: int) -> None:
        keyframe = self.timeline.before(position)
        unedited = self.timeline.next_edit(position) is None
        self.in_force = self.project if unedited else keyframe.project
        self.engine.restore(keyframe.checkpoint, self.in_force)
