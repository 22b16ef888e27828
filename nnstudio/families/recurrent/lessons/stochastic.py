"""Lessons on stochastic neurons, and on temperature."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content import learning_projects as recipes
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.dynamics import Annealing, Sequential, Synchronous
from nnstudio.families.recurrent.edits import set_neurons
from nnstudio.families.recurrent.fill import Fill
from nnstudio.families.recurrent.lessons.updating import random_network
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.lesson import Step
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_SIDE = 24  # of the magnet


def _stochastic() -> Iterator[Step]:
    lone = RecurrentSetup(Network([[0]], [0.5], activation="stochastic"), np.array([-1]))
    chance = r"P = \frac{1}{1 + e^{-2 \beta u}}"
    yield step(
        Message("A neuron that throws dice"),
        Message(
            "The field sets only the probability P of the output +1. The neuron draws R between "
            "0 and 1, and gives +1 if P > R."
        ),
        scene(lone, "graph explain raster", speed=10),
        chance,
        ask=Message("What is P for u = 0.5 and β = 1?"),
        answer=Message("0.731. Press the right arrow key for more draws."),
        play=1,
    )
    yield step(
        Message("Frequency and formula"),
        Message("The lines are the formula at three values of β. Each point counts 200 draws."),
        scene(recipes.stochastic_and(), "firing"),
        chance,
        ask=Message("What does the neuron become as β grows? And as β goes to zero?"),
        answer=Message("A sign neuron, and a fair coin. So 1/β acts as a **temperature**."),
    )
    weights = [[0, 1, -0.5], [1, 0, 0.5], [-0.5, 0.5, 0]]
    three = RecurrentSetup(Network(weights, [0.2, 0, -0.1], activation="stochastic"), np.ones(3))
    yield step(
        Message("A network of them"),
        Message(
            "A stochastic network never rests. With symmetric weights, no self-links and "
            "sequential updating, it visits its states by the **Gibbs distribution**."
        ),
        scene(three, "graph histogram", speed=3000),
        r"P(x) \propto e^{-\beta E(x)}",
        ask=Message("Which state is visited most?"),
        answer=Message("The one of lowest energy, (+1, +1, −1): 27% of the time."),
        play=RUN,
    )
    yield step(
        Message("Only when they take turns"),
        Message("The same network, updated synchronously."),
        scene(three.replace(dynamics=Synchronous()), "graph histogram", "dynamics", 1000),
        ask=Message("Is it still the Gibbs distribution?"),
        answer=Message(
            "No, it is Peretto's. The state (−1, +1, −1) goes from 1% of the visits to 26%."
        ),
        play=RUN,
    )


def _temperature() -> Iterator[Step]:
    rng, size = np.random.default_rng(0), _SIDE**2
    lattice = Network(Fill("lattice", size).weights(rng), activation="stochastic", gain=0.25)
    hot = RecurrentSetup(lattice, np.ones(size), Sequential("shuffled"))
    yield step(
        Message("A hot magnet"),
        Message(
            "Each neuron of this grid pulls its four neighbours its own way. All start at +1, "
            "and β is 0.25."
        ),
        scene(hot, "states energy", "neurons", 2000),
        r"T = 1 / \beta",
        ask=Message("Does the order survive?"),
        answer=Message("No. The noise wins, and the mean state falls to about zero."),
        play=RUN,
    )
    cold = set_neurons(hot, gain=0.6).replace(start=rng.choice([-1, 1], size))
    yield step(
        Message("A cold magnet"),
        Message(
            "At β = 0.6, ordered patches grow out of a random start. Drag β: a large grid orders "
            "above about 0.44."
        ),
        scene(cold, "states energy", "neurons", 5000),
        play=RUN,
    )
    glass = set_neurons(random_network(100), activation="stochastic", gain=20)
    yield step(
        Message("A sudden frost"),
        Message(
            "Random weights give an energy with many valleys. At β = 20 there is almost no noise, "
            "so the network stays in a valley near its start, at E ≈ −63."
        ),
        scene(glass, "states energy", speed=1000),
        play=RUN,
    )
    yield step(
        Message("Annealing"),
        Message("The same network and start, but β rises from 0.5 to 20 over 300 sweeps."),
        scene(glass.replace(annealing=Annealing(300, 0.5)), "states energy", "annealing", 3000),
        ask=Message("Does its energy end higher or lower?"),
        answer=Message(
            "Lower, as it does for most seeds: while warm, it can climb out of shallow valleys. "
            "The deepest one is not guaranteed."
        ),
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "stochastic",
        Message("The stochastic neuron"),
        Message("Outputs drawn by chance, and the distributions that they make."),
        _stochastic,
        (1, "firing"),
    ),
    BuiltInLesson(
        "temperature",
        Message("Temperature and annealing"),
        Message("Noise melts order, and slow cooling finds deep valleys."),
        _temperature,
        (1, "states"),
    ),
)
