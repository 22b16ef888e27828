"""Numbered variants of a project, which differ in seeded weights, patterns or starts."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from nnstudio.core.messages import InputError, Message, Plural
from nnstudio.core.parameters import SEED, Choice, Flag, Number
from nnstudio.core.values import Value
from nnstudio.families import FAMILIES
from nnstudio.project.project import Project

MAX_VARIANTS = 200
TRIES = 300  # at drawing a variant unlike the earlier ones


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
                "patterns": Message("Patterns"),
                "start": Message("The start alone"),
            },
        ),
    ] = "weights"
    starts: Annotated[
        bool,
        Flag(
            Message("And in the start"),
            Message("With stored patterns, a start is one of them with some pixels flipped."),
            applies=lambda plan: plan.varied != "start",
        ),
    ] = True
    seed: Annotated[int, SEED] = 0
    left_out: tuple[str, ...] = ()  # the keys of the topics that are not asked


def variable_parts(project: Project) -> tuple[str, ...]:
    """What can differ between this project's variants, the most natural first."""
    return FAMILIES[project.workspace].part("variants").variable_parts(project.setup)


def variants(project: Project, plan: Variants) -> Iterator[Project]:
    """All different. Asking for more leaves the first ones as they were.

    The lecturer's report, lesson and runs could give answers away, so they are left out.
    """
    workspace, setup = project.workspace, project.setup
    family = FAMILIES[workspace].part("variants")
    family.check(setup, plan)
    layout = project.layout.replace(controls=(), step=0)  # which only a lesson narrows
    bare = Project(workspace=workspace, seed=project.seed, layout=layout)
    made: list[object] = []
    for number in range(plan.count):
        rng = np.random.default_rng([plan.seed, number])
        drawn = (family.variant(setup, plan, project.seed, rng) for _ in range(TRIES))
        if (variant := next((each for each in drawn if each not in made), None)) is None:
            raise InputError(
                Plural(
                    "Only {n} variant was found. Let more differ.",
                    "Only {n} different variants were found. Ask for fewer, or let more differ.",
                    n=number,
                )
            )
        made.append(variant)
        yield bare.with_setup(variant)
