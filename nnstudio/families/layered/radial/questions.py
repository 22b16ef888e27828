"""What can be worked out by hand of a radial network."""

from typing import cast

import numpy as np

from nnstudio.core.answers import VectorAnswer
from nnstudio.core.grids import grid
from nnstudio.core.messages import Message, tr
from nnstudio.core.questions import Question, Topic
from nnstudio.core.symbols import numbered
from nnstudio.core.work import Work
from nnstudio.families.layered.fitting import training_setup
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.network import RadialNetwork, squared_distances
from nnstudio.families.layered.setup import LearningSetup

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
        VectorAnswer(np.append(responses[present], sums)),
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


RESPONSES = Topic("responses", _answer, obstacle=_obstacle)
