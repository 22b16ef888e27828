"""The lessons whose scenes are of more than one family. Each leads its chapter."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content import learning_projects as recipes
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.dynamics import Synchronous
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.lesson import Step
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step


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


CHAPTERS = {
    Message("Stochastic and dynamic neurons"): (
        BuiltInLesson(
            "stochastic",
            Message("The stochastic neuron"),
            Message("Outputs drawn by chance, and the distributions that they make."),
            _stochastic,
            (1, "firing"),
        ),
    ),
}
