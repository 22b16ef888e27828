"""A forecast to work out by hand."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from nnstudio.core.answers import VectorAnswer
from nnstudio.core.blocks import Block, Words
from nnstudio.core.dataset import Series
from nnstudio.core.grids import figures, grid
from nnstudio.core.messages import Message, tr
from nnstudio.core.questions import Practice, Question, Topic
from nnstudio.core.work import Work
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.network import weight_count
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.temporal.designs import Elman, Jordan, TemporalDesign
from nnstudio.families.layered.temporal.objective import TemporalObjective
from nnstudio.families.layered.trainers import Backprop
from nnstudio.families.layered.words import layer_grids

_STEPS = 3
_MOST_NEURONS = 4  # of a layer


def _first_outputs(setup: LearningSetup, seed: int) -> Work[Question]:
    series, network = problem_of(setup, seed).training, setup.blank_network()
    objective = TemporalObjective(network.with_flat(first_network(setup, seed).flat), series)
    steps = [objective.pattern(k) for k in range(min(_STEPS, objective.count))]
    yield
    names, given = setup.design.input_names(setup.data), network.sizes[0] - network.context
    times = [step.row + 1 for step in steps]
    inputs = [[t, *step.outputs[0][:given]] for t, step in zip(times, steps, strict=True)]
    working = [
        [t, layer + 1, figures(u), figures(step.outputs[layer + 1])]
        for t, step in zip(times, steps, strict=True)
        for layer, u in enumerate(step.fields)
    ]
    return Question(
        tr("With the first weights, work out the output y at each of these times."),
        VectorAnswer([step.outputs[-1][0] for step in steps], tuple(f"y({t})" for t in times)),
        (grid(["t", tr("Layer"), "u", "y"], working),),
        (grid(["t", *names[:given]], inputs),),
    )


def _obstacle(setup: LearningSetup) -> Message | None:
    if not isinstance(setup.design, TemporalDesign):
        return Message("Only a time-series network can be stepped through a series.")
    if max(setup.sizes[1:]) > _MOST_NEURONS or setup.sizes[0] > 2 * _MOST_NEURONS:
        return Message(
            "Working through a series by hand needs layers of at most {neurons} neurons, and at "
            "most {inputs} inputs.",
            neurons=_MOST_NEURONS,
            inputs=2 * _MOST_NEURONS,
        )
    return None


def _small(design: Elman | Jordan, rng: Generator) -> LearningSetup:
    series = Series(
        np.zeros(_STEPS), drive=rng.choice([-1, -0.5, 0.5, 1, 2], _STEPS, replace=False)
    )
    start = rng.choice([-1, -0.8, -0.5, -0.2, 0.2, 0.5, 0.8, 1], weight_count(design.sizes(series)))
    return LearningSetup(series, design, Backprop(), start, source=None)


def _stated(setup: LearningSetup, seed: int) -> Sequence[Block]:
    rule = tr(
        "Each hidden neuron gives h = tanh u, and the output neuron gives y = u, where u is the "
        "weighted sum with the bias b. Before t = 1, all outputs are 0."
    )
    return Words(rule), *layer_grids(setup, first_network(setup, seed).flat, tr("First weights"))


STEPS_IN_TIME = Topic(
    "steps-in-time",
    _first_outputs,
    obstacle=_obstacle,
    practice=(
        Practice(Message("Elman network: three steps"), partial(_small, Elman((2,))), _stated),
        Practice(Message("Jordan network: three steps"), partial(_small, Jordan((1,))), _stated),
    ),
)
