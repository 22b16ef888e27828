"""The transport: running, stepping, seeking and editing one engine, a slice at a time."""

import time
from dataclasses import dataclass
from typing import Any

from nnstudio.core.engine import Checkpoint, Ending, Engine, Verdict
from nnstudio.core.messages import Message
from nnstudio.core.values import same
from nnstudio.families import FAMILIES
from nnstudio.project.project import Project
from nnstudio.project.run import Run, Stage
from nnstudio.runtime.timeline import Timeline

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
    running: bool
    ending: Ending | None
    run: Run
    run_id: object  # another object after each restart

    @property
    def position(self) -> int:
        return self.run.position

    @property
    def span(self) -> tuple[int, int]:
        return self.run.keyframes[0].position, self.run.end

    @property
    def marks(self) -> tuple[int, ...]:
        return self.run.marks


class Player:
    """Only an edit makes it forget a run, and the window keeps the run for undoing that edit."""

    def __init__(self, project: Project, run: Run | None = None) -> None:
        """If `run` is of other settings than the project's, those count as an edit of it."""
        self.running = False
        self._engine_type = FAMILIES[project.workspace].engine_type
        self._held_edit: Project | None = None
        self._unedited: tuple[Run, object] | None = None  # before the edits since it last moved
        self._given: list[Checkpoint] = []
        self._judging_time = 0.0  # that the unfinished verdict has taken
        self._in_force = self.project = project
        if run is None:
            self._restart()
        else:
            self.engine: Engine = self._engine_type(run.setup, run.seed)
            self._take_up(run, object())
            self.edit(project)

    def _restart(self) -> None:
        self._unedited = None
        setup, seed = self.project.setup, self.project.seed
        self.engine = self._engine_type(setup, seed)
        start = self.engine.checkpoint()
        self._begin(Run(seed, (Stage(setup),), (start.as_keyframe(),), start, 0), object())

    def _take_up(self, run: Run, run_id: object) -> None:
        self.engine.restore(run.present, run.setup)
        self._begin(run, run_id)
        # They may have been worked out on another processor, and a replay must end in them.
        self._given = sorted((run.present, *run.keyframes), key=lambda each: each.position)

    def _begin(self, run: Run, run_id: object) -> None:
        self.timeline: Timeline = Timeline(run)
        self._run_id, self._held_rounds = run_id, 0
        self._given = []
        self._target: int | None = None
        self._batch, self._unsaved_work, self._next_judging = 1, 0.0, 0.0
        self._due, self._last_paid = 0.0, time.perf_counter()

    def edit(self, project: Project) -> None:
        setup, seed = project.setup, project.seed
        if self.seeking and not setup.restarts:
            self._held_edit = project  # it belongs where the seek ends, not where the replay is
            return
        self.project, self._held_edit = project, None
        latest = self.timeline.stages[-1].setup
        if seed == self.timeline.seed and same(setup.run_inputs, latest.run_inputs):
            self._rename()
        elif setup.restarts:
            self._restart()
        else:
            self._go_on()

    def _rename(self) -> None:
        self.timeline.rename(self.project.setup)
        if not self.timeline.next_changes(self.engine.position):
            self.engine.notice(self.project.setup)

    def _go_on(self) -> None:
        """Edits that follow each other at one position count as one, made to the unedited run."""
        setup, seed, again = self.project.setup, self.project.seed, self._unedited is not None
        run, run_id = self._unedited = self._unedited or (self.recorded(), self._run_id)
        if run.is_of(setup, seed):
            self._take_up(run, run_id)
            self._rename()
        elif run.position and seed == run.seed and setup.continues(run.setup):
            if again:
                self._take_up(run, run_id)
            self.engine.retune(setup)
            stage = Stage(setup, run.position, self.engine.elapsed())
            self.timeline.change(stage, self.engine.checkpoint())
            self._given = [each for each in self._given if each.position < run.position]
            self._batch, self._next_judging = 1, 0.0
        else:
            self._restart()
            if run.position and (position := self.engine.refitted_position(run.setup)):
                self.seek(position)

    def recorded(self) -> Run:
        return self.timeline.run(self.engine.checkpoint())

    def run(self) -> None:
        if not self.running and not self.seeking and self.engine.ending():
            self.rewind()
        self.running = True
        self._due, self._last_paid = 1.0, time.perf_counter()

    def pause(self) -> None:
        self.running = False

    def rewind(self) -> None:
        self.seek(0)

    def step(self, steps: int) -> None:
        self.seek((self.engine.position if self._target is None else self._target) + steps)

    def finish_round(self) -> None:
        if self.seeking:
            self._held_rounds += 1
        else:
            self.seek(self.engine.next_round())

    def seek(self, position: int) -> None:
        engine, timeline = self.engine, self.timeline
        self.running, self._unedited = False, None
        self._target = max(position, timeline.first)
        if self._target < engine.position == timeline.end > timeline.latest:
            timeline.add(engine.checkpoint())  # so that the furthest state is never only a replay
        keyframe = timeline.before(self._target - engine.lead_in)
        if not keyframe.position <= engine.position <= self._target:
            engine.restore(keyframe, timeline.setup_at(keyframe.position))

    def go_to(self, position: int) -> None:
        """`seek`, and wait until it is there."""
        self.seek(position)
        while self.seeking:
            self.work()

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
        position, moving = self.engine.position, self.running and not self.engine.ending()
        judging = (not moving or time.perf_counter() >= self._next_judging) and self._judge(moving)
        wait = self._play()
        just_ended = wait is None and self.engine.position != position  # its verdict is still due
        return 0.0 if judging or just_ended else wait

    def snapshot(self) -> Snapshot:
        engine, setup = self.engine, self.timeline.setup_at(self.engine.position)
        if setup is self.project.setup:
            self._in_force = self.project
        elif setup is not self._in_force.setup:
            self._in_force = self.project.with_setup(setup)
        return Snapshot(
            self._in_force,
            engine.frame(),
            engine.verdict(),
            setup.clock(*engine.elapsed()),
            self.running,
            engine.ending(),
            self.recorded(),
            self._run_id,
        )

    def _arrive(self) -> None:
        self._target = None
        if self._held_edit:
            self.edit(self._held_edit)
        if self._held_rounds:
            self._held_rounds -= 1
            self.finish_round()

    def _judge(self, moving: bool) -> bool:
        """A moving run is never judged for good, so each new verdict is followed by a rest."""
        began, earlier = time.perf_counter(), self.engine.verdict()
        while self.engine.judge() and not (moving and self.engine.verdict() is not earlier):
            if time.perf_counter() >= began + SLICE:
                self._judging_time += time.perf_counter() - began
                return True
        spent, self._judging_time = self._judging_time + time.perf_counter() - began, 0.0
        self._next_judging = time.perf_counter() + max(_BETWEEN_VERDICTS, min(4 * spent, 1.0))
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
        changes = timeline.next_changes(before)
        given = next((each for each in self._given if each.position > before), None)
        stops = [stop.position - before for stop in (*changes[:1], given) if stop]
        steps = min(steps, self._batch, *stops)
        began = time.perf_counter()
        if engine.work_ahead(steps):
            self._batch = min(self._batch, engine.next_round() - before)
            self._unsaved_work += time.perf_counter() - began
            return 0
        engine.advance(steps)
        self._unedited = None
        spent = time.perf_counter() - began
        if spent > SLICE or engine.position - before == self._batch:
            self._batch = max(1, int(steps * min(2.0, SLICE / max(spent, 1e-6))))
        # A replay that differs by rounding may meet its goal before the run itself did.
        cut_short = engine.ending() is Ending.FINISHED and not changes
        if given and (engine.position == given.position or cut_short):
            engine.restore(given, timeline.setup_at(given.position))
        elif changes and engine.position == changes[0].position:
            for stage in changes:
                engine.retune(stage.setup)
        timeline.end = max(timeline.end, engine.position)
        self._unsaved_work += spent
        if self._unsaved_work > _BETWEEN_KEYFRAMES:
            timeline.add(engine.checkpoint())
            self._unsaved_work = 0.0
        return engine.position - before
