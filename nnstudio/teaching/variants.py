"""Numbered variants of a project, which differ in seeded weights, patterns or starts."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from nnstudio.core.answers import Goal
from nnstudio.core.limits import MAX_PATTERNS
from nnstudio.core.messages import InputError, Message, Plural
from nnstudio.core.parameters import SEED, Choice, Flag, Number
from nnstudio.core.values import Value
from nnstudio.core.work import Work
from nnstudio.families import FAMILIES
from nnstudio.project.project import Project
from nnstudio.teaching.goals import reaching

MAX_VARIANTS = 200
TRIES = 300  # at drawing a variant unlike the earlier ones
_MOST_SOLVED = 20  # draws that reach the goal as they are
_MOST_IDLE = 60  # different draws with nothing to work out, before one of them must do
MAX_NUMBERS = 200_000  # weights, or numbers in the data, of a network that trains
_TRAINING_WORK = 10**9  # multiplications, for trying the draws of one variant
_MOST_TRAININGS = 20


class Variants(Value, frozen=True):
    count: Annotated[
        int,
        Number(
            Message("Variants"),
            Message("How many different exercises to make."),
            low=1,
            high=MAX_VARIANTS,
            whole=True,
        ),
    ] = 12
    varied: Annotated[
        str,
        Choice(
            Message("They differ in"),
            Message("What is drawn afresh for each variant. All other settings stay."),
            options={
                "weights": Message("Weights"),
                "own": Message("A choice of your patterns"),
                "patterns": Message("New patterns"),
                "start": Message("The start alone"),
            },
        ),
    ] = "weights"
    starts: Annotated[
        bool,
        Flag(
            Message("Vary the start too"),
            Message("With stored patterns, a start is one of them with some pixels flipped."),
            applies=lambda plan: plan.varied != "start",
        ),
    ] = True
    seed: Annotated[int, SEED] = 0
    left_out: tuple[str, ...] = ()  # the keys of the topics that are not asked
    chosen: Annotated[
        int | None,
        Number(
            Message("Patterns in each"),
            Message("How many of the patterns in your list each variant stores."),
            low=1,
            high=MAX_PATTERNS,
            whole=True,
            blank=Message("automatic"),
            applies=lambda plan: plan.varied == "own",
        ),
    ] = None
    goal: Goal | None = None  # asked last
    self_check: Annotated[
        bool,
        Flag(
            Message("Students can check themselves"),
            Message("Their files then hold the right answers, so use it for practice, not marks."),
        ),
    ] = False


def variable_parts(project: Project) -> tuple[str, ...]:
    """What can differ between this project's variants, the most natural first."""
    return FAMILIES[project.workspace].part("variants").variable_parts(project.setup)


def check_trainable(plan: Variants, parts: tuple[str, ...], weights: int, numbers: int) -> None:
    """The `check` of a family that trains so many weights on so many numbers."""
    if plan.varied not in parts:
        raise InputError("For this network, vary the first weights instead of the start.")
    if max(weights, numbers) > MAX_NUMBERS:
        raise InputError(
            "A variant can have at most {limit} weights, and at most that many numbers in its "
            "data.",
            limit=MAX_NUMBERS,
        )


def affordable_trainings(multiplications: float) -> int:
    """Its `affordable_endings`, from the cost of one whole run."""
    return int(np.clip(_TRAINING_WORK // multiplications, 1, _MOST_TRAININGS))


def variants(project: Project, plan: Variants) -> Iterator[Project]:
    """All different, and about equally hard. Asking for more leaves the first ones as they were.

    The lecturer's report, lesson and runs could give answers away, so they are left out.
    """
    return filter(None, drawing(project, plan))


def drawing(project: Project, plan: Variants) -> Iterator[Project | None]:
    """`variants`, with None between the slices of work."""
    family = FAMILIES[project.workspace].part("variants")
    family.check(project.setup, plan)
    # Only a lesson narrows the controls, and the verdict is one of the answers.
    layout = project.layout.replace(controls=(), step=0, predict_first=True)
    bare = Project(workspace=project.workspace, seed=project.seed, layout=layout)
    setup = yield from FAMILIES[project.workspace].engine_type.preparing(project.setup)
    drawer = _Drawer(family, setup, plan, project.seed)
    if not (yield from family.is_idle(setup, project.seed)):
        drawer.model = yield from family.ending(setup, project.seed)
    for _ in range(plan.count):
        yield bare.with_setup((yield from drawer.next()))


class _Drawer:
    """Picks the draws that leave the student as much to do as the lecturer's own exercise does.

    A family's `is_idle` says that the first step changes nothing. Its `ending` describes how the
    run ends, with what matters most first, and `affordable_endings` limits how many are found.
    """

    def __init__(self, family: Any, setup: Any, plan: Variants, seed: int) -> None:
        self.family, self.setup, self.plan, self.seed = family, setup, plan, seed
        self.made: list[Any] = []
        # An idle exercise is no model, and then the first variant that is not idle becomes one.
        self.model: tuple[Any, ...] | None = None

    def _reaches_goal(self, setup: Any) -> Work[bool]:
        goal = self.plan.goal
        return goal is not None and (yield from reaching(goal, setup, setup, self.seed))[0].right

    def next(self) -> Work[Any]:
        family, rng = self.family, np.random.default_rng([self.plan.seed, len(self.made)])
        idle: list[Any] = []
        solved = 0
        judged: list[tuple[list[bool], Any]] = []
        for _ in range(TRIES):
            drawn = family.variant(self.setup, self.plan, self.seed, rng)
            yield
            if drawn in self.made or drawn in idle or any(drawn == each for _, each in judged):
                continue
            if (yield from self._reaches_goal(drawn)):
                if (solved := solved + 1) < _MOST_SOLVED:
                    continue
                if judged:
                    break
                raise InputError("The variants reach the goal as they are. Set a harder one.")
            if (yield from family.is_idle(drawn, self.seed)):
                if len(idle := [*idle, drawn]) == _MOST_IDLE:
                    break
                continue
            ending = yield from family.ending(drawn, self.seed)
            self.model = ending if self.model is None else self.model
            differences = [a != b for a, b in zip(ending, self.model, strict=False)]
            judged.append((differences, drawn))
            if not any(differences) or len(judged) >= family.affordable_endings(self.setup):
                break
        if not judged and not idle:
            raise InputError(
                Plural(
                    "Only {n} variant was found. Let the variants differ in more ways.",
                    "Only {n} different variants were found. Ask for fewer, or let them differ in "
                    "more ways.",
                    n=len(self.made),
                )
            )
        self.made.append(min(judged, key=lambda each: each[0])[1] if judged else idle[0])
        return self.made[-1]
