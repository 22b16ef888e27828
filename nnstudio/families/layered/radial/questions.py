"""What can be worked out by hand of a radial network."""

from typing import cast

import numpy as np
from numpy.random import Generator

from nnstudio.core.answers import VectorAnswer
from nnstudio.core.blocks import Words
from nnstudio.core.dataset import Dataset
from nnstudio.core.grids import grid
from nnstudio.core.messages import Message, tr
from nnstudio.core.questions import Practice, Question, Topic
from nnstudio.core.symbols import indexed, numbered
from nnstudio.core.work import Work
from nnstudio.families.layered.fitting import training_setup
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.network import RadialNetwork, squared_distances
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers.radial import LeastSquares

_NEURONS, _INPUTS = 8, 4


def _obstacle(setup: LearningSetup) -> Message | None:
    if (
        isinstance(setup.design, Radial)
        and setup.sizes[0] <= _INPUTS
        and setup.sizes[1] <= _NEURONS
    ):
        return None
    return Message(
        "This needs a radial network of at most {inputs} inputs and {neurons} neurons.",
        inputs=_INPUTS,
        neurons=_NEURONS,
    )


def _answer(setup: LearningSetup, seed: int) -> Work[Question]:
    """The trained network, rounded so that it can be typed, answers a point between patterns."""
    outcome = yield from training_setup(setup, seed, 1)
    exact = outcome.fit.network
    network = cast(RadialNetwork, exact.with_flat(np.array([*map(_rounded, exact.flat)])))
    x = np.array([[*map(_rounded, outcome.results.problem.training.inputs[:2].mean(axis=0))]])
    present, responses = np.flatnonzero(network.present), network.responses(x)[0]
    sums = network.weights[1] @ responses + network.biases[1]
    inputs, outputs = network.sizes[0], network.sizes[-1]
    table = np.column_stack([network.centres, network.widths, network.weights[1].T])
    squares = squared_distances(x, network.centres)[0]
    return Question(
        tr(
            "For this radial network and the input x, work out each neuron's response φ, and then "
            "each output's weighted sum u. Keep six decimals."
        ),
        VectorAnswer(
            np.append(responses[present], sums),
            (*(indexed("φ", k) for k in present), *numbered("u", outputs)),
        ),
        (
            grid(
                [tr("Neuron"), "|x − c|²", "φ"],
                ([k + 1, squares[k], responses[k]] for k in present),
            ),
            grid(numbered("u", outputs), [sums]),
        ),
        (
            grid(
                [tr("Neuron"), *numbered("c", inputs), "σ", *numbered("w", outputs)],
                ([k + 1, *table[k]] for k in present),
            ),
            grid([*numbered("x", inputs), *numbered("b", outputs)], [[*x[0], *network.biases[1]]]),
        ),
    )


def _rounded(value: float) -> float:
    return float(f"{value:.3g}") if abs(value) > 1e-10 else 0.0


def _two_neurons(rng: Generator) -> LearningSetup:
    points = np.column_stack(np.divmod(rng.choice(9, 4, replace=False), 3))
    data = Dataset(points, rng.choice([-2, -1, 2, 3], (4, 1), replace=False))
    design = Radial("typed", width=rng.choice([1.0, 2.0]), centres=points[1:3] + 0.0)
    return LearningSetup(data, design, LeastSquares(), source=None)


def _stated(_setup: LearningSetup, _seed: int) -> tuple[Words]:
    rule = tr(
        "A neuron with the centre c and the width σ responds with φ = exp(−|x − c|² / 2σ²). An "
        "output has the weighted sum u = Σ w·φ + b."
    )
    return (Words(rule),)


RESPONSES = Topic(
    "responses",
    _answer,
    obstacle=_obstacle,
    practice=(Practice(Message("Radial network: its answer"), _two_neurons, _stated),),
)
