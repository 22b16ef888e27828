"""Numbered variants of a project, which differ in seeded weights, patterns or starts."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import InputError, Message, Plural
from nnstudio.core.parameters import SEED, Choice, Flag, Number
from nnstudio.core.values import Value
from nnstudio.families.layered.network import bias_places
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.memory.edits import cue, with_noise
from nnstudio.families.recurrent.memory.patterns import Pattern, stacked
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.project import Project

MAX_VARIANTS = 200
MAX_NEURONS = 400
MAX_NUMBERS = 200_000  # weights, or numbers in the data
_TRIES = 300  # at drawing a variant unlike the earlier ones
_BY_HAND = 8  # rows of data
_SAMPLE = 0.8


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
    step: Annotated[
        bool,
        Flag(
            Message("Ask for a worked step"),
            Message("The first sweep, or the first update of the weights."),
        ),
    ] = True
    table: Annotated[
        bool,
        Flag(
            Message("Ask for the transition table"),
            Message("Where each state goes, and the attractors."),
        ),
    ] = True
    verdict: Annotated[
        bool, Flag(Message("Ask for the verdict"), Message("How the run ends, and why."))
    ] = True


def variable_parts(project: Project) -> tuple[str, ...]:
    """What can differ between this project's variants, the most natural first."""
    if project.workspace == "learning":
        return "weights", "patterns"
    return (
        ("patterns", "start", "weights")
        if project.recurrent.memory.stored
        else ("weights", "start")
    )


def variants(project: Project, plan: Variants) -> Iterator[Project]:
    """All different. Asking for more leaves the first ones as they were.

    The lecturer's report, lesson and pinned runs could give answers away, so they are left out.
    """
    _check(project, plan)
    workspace, setup = project.workspace, project.setup
    draw = _learning_variant if workspace == "learning" else _recurrent_variant
    layout = project.layout.replace(controls=(), step=0)  # which only a lesson narrows
    bare = Project(workspace=workspace, seed=project.seed, layout=layout)
    made: list[object] = []
    for number in range(plan.count):
        rng = np.random.default_rng([plan.seed, number])
        drawn = (draw(setup, plan, project.seed, rng) for _ in range(_TRIES))
        if (variant := next((each for each in drawn if each not in made), None)) is None:
            raise InputError(
                Plural(
                    "Only {n} variant was found. Let more differ.",
                    "Only {n} different variants were found. Ask for fewer, or let more differ.",
                    n=number,
                )
            )
        made.append(variant)
        yield bare.replace(**{workspace: variant})


def _check(project: Project, plan: Variants) -> None:
    if plan.varied not in variable_parts(project):
        if project.workspace == "learning":
            raise InputError("In Learning, the start is the first weights: vary those.")
        raise InputError("There are no stored patterns to vary.")
    if project.workspace == "recurrent":
        if project.recurrent.network.size > MAX_NEURONS:
            raise InputError("Variants have at most {limit} neurons.", limit=MAX_NEURONS)
        return
    data = project.learning.data
    numbers = len(data) if isinstance(data, Series) else data.inputs.size + data.targets.size
    if max(numbers, len(bias_places(project.learning.sizes))) > MAX_NUMBERS:
        raise InputError(
            "Variants have at most {limit} weights, and as many numbers of data.", limit=MAX_NUMBERS
        )


def _like(values: Floats, rng: Generator) -> Floats:
    """Round numbers of about the same size, none of them zero, and whole if these are."""
    largest = float(np.abs(values).max(initial=0))
    signs = rng.choice([-1, 1], values.shape)
    if largest < 1e6 and np.array_equal(values, values.round()):
        return signs * rng.integers(1, max(3, int(largest)) + 1, values.shape).astype(float)
    places = -int(np.floor(np.log10(largest / 3)))  # from 3 to 30 different sizes
    steps = rng.integers(1, round(largest * 10.0**places) + 1, values.shape)
    return (signs * steps * 10.0**-places).round(places)


def _recurrent_variant(
    setup: RecurrentSetup, plan: Variants, _seed: int, rng: Generator
) -> RecurrentSetup:
    varied = setup
    if plan.varied == "weights":
        varied = _with_other_weights(setup, rng)
    elif plan.varied == "patterns":
        drawn = _random_patterns(len(setup.memory.stored), setup.network.size, rng)
        patterns = [Pattern(f"p{k + 1}", pixels) for k, pixels in enumerate(drawn)]
        memory = setup.memory.replace(patterns=patterns, weights_from="pending", errors=())
        varied = setup.replace(memory=memory)
    if plan.varied != "start" and not plan.starts:
        return varied
    if not (stored := varied.memory.stored):
        return edits.random_start(varied, rng)
    return cue(varied, with_noise(stored[rng.integers(len(stored))].pixels, _flips(setup), rng))


def _random_patterns(count: int, size: int, rng: Generator) -> Floats:
    """None is another or its inverse, unless there are too many for that."""
    for _ in range(_TRIES if count <= size else 1):
        patterns = rng.choice([-1.0, 1.0], (count, size))
        if len(np.unique(patterns * patterns[:, :1], axis=0)) == count:
            break
    return patterns


def _flips(setup: RecurrentSetup) -> int:
    """As many as the lecturer's start has or, if that is no noisy pattern, a tenth."""
    size, picture = setup.network.size, np.sign(edits.to_bipolar(setup.network, setup.start))
    flips = int((stacked(setup.memory.stored, size) != picture).sum(axis=1).min())
    return flips or max(1, size // 10)


def _with_other_weights(setup: RecurrentSetup, rng: Generator) -> RecurrentSetup:
    """Absent links stay absent and symmetry stays, so that the same guarantees hold."""
    network = setup.network
    linked = network.weights != 0 if network.weights.any() else ~np.eye(network.size, dtype=bool)
    weights = _like(network.weights, rng) * linked
    if network.matrix.symmetric:
        weights = np.triu(weights) + np.triu(weights, 1).T
    np.fill_diagonal(weights, np.abs(weights.diagonal()) * np.sign(network.weights.diagonal()))
    bias = _like(network.bias, rng) * (network.bias != 0)
    setup = edits.set_bias(edits.set_matrix(setup, weights + 0.0), bias + 0.0)
    return setup.replace(memory=setup.memory.replace(patterns=()))


def _learning_variant(
    setup: LearningSetup, plan: Variants, seed: int, rng: Generator
) -> LearningSetup:
    setup = setup.replace(pinned=())
    weights = setup.first_network(seed).flat
    if plan.varied == "weights":
        return setup.replace(start=_like(weights if weights.any() else weights + 0.5, rng))
    if setup.start is None:  # a student is to type them
        weights = weights.round(2 - int(np.floor(np.log10(np.abs(weights).max() or 1) + 1)))
    data = setup.data
    data = _other_stretch(data, rng) if isinstance(data, Series) else _other_table(data, rng)
    return setup.replace(data=data, start=weights, source=None)


def _other_table(data: Dataset, rng: Generator) -> Dataset:
    """A sample of a long table. A short one gets new numbers, and so loses its name."""
    if len(data) > _BY_HAND:
        rows = rng.permutation(len(data))[: round(_SAMPLE * len(data))]
        return data.replace(inputs=data.inputs[rows], targets=data.targets[rows])
    inputs, targets = data.inputs, data.targets
    if np.isin(inputs, (-1, 0, 1)).all():
        inputs = rng.permutation(inputs)
    else:
        inputs = _like(inputs, rng) if inputs.min() < 0 else np.abs(_like(inputs, rng))
    if data.binary and targets.shape[1] == 1 and len(data) > 1:
        on = rng.permutation(len(data)) < rng.integers(1, len(data))
        targets = np.where(on, 1, data.off)
    return data.replace(inputs=inputs, targets=rng.permutation(targets), name="")


def _other_stretch(series: Series, rng: Generator) -> Series:
    """It keeps the end, so that a test stays a test."""
    part = slice(int(rng.integers(min(len(series) // 3, len(series) - 3) + 1)), None)
    drive = None if series.drive is None else series.drive[part]
    return series.replace(values=series.values[part], index=series.times[part], drive=drive)
