"""The lessons whose scenes are of more than one family. Each leads its chapter."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content import learning_projects as recipes
from nnstudio.content.lessons.tour import TOUR
from nnstudio.core.answers import Intermediate, NumberAnswer, choice, yes_or_no
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.dynamics import Synchronous
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step


def _stochastic() -> Iterator[Step]:
    lone = RecurrentSetup(Network([[0]], [0.5], activation="stochastic"), np.array([-1]))
    chance = r"P = \frac{1}{1 + e^{-2 \beta u}}"
    yield step(
        Message("A neuron that throws dice"),
        Message(
            "In a **stochastic** neuron the weighted sum u sets only the probability P of the "
            "output +1. The neuron draws a random number R between 0 and 1, and gives +1 if P > R."
        ),
        scene(lone, "graph explain raster", speed=10),
        chance,
        notes=[glossary.FIELD, Message("β sets how steeply P rises with u.")],
        ask=Message("What is P for u = 0.5 and β = 1?"),
        expects=NumberAnswer(0.7311, ("P",)),
        intermediates=[Intermediate("exp(−2βu)", NumberAnswer(0.3679))],
        answer=Message("0.731. Press the right arrow key for more draws."),
        play=1,
    )
    yield step(
        Message("Frequency and formula"),
        Message("The lines are the formula at three values of β. Each point counts 200 draws."),
        scene(recipes.stochastic_and(), "firing"),
        chance,
        notes=[
            Message(
                "The line at the bottom of the window is about training this neuron, which this "
                "lesson does not do."
            )
        ],
        ask=Message("What does the neuron become as β grows?"),
        expects=choice(
            Message("A sign neuron"), Message("A fair coin"), Message("A linear neuron"), right=0
        ),
        answer=Message(
            "A sign neuron, which always takes the sign of its weighted sum. As β falls to 0, it "
            "becomes a fair coin. So 1/β acts as a **temperature**."
        ),
    )
    weights = [[0, 1, -0.5], [1, 0, 0.5], [-0.5, 0.5, 0]]
    three = RecurrentSetup(Network(weights, [0.2, 0, -0.1], activation="stochastic"), np.ones(3))
    yield step(
        Message("A network of them"),
        Message(
            "A stochastic network never rests. This one has symmetric weights and no neuron linked "
            "to itself. Its neurons update one at a time, in an order that does not depend on the "
            "state. So it visits its states by the **Gibbs distribution**."
        ),
        scene(three, "graph histogram", speed=3000),
        r"\operatorname{Pr}(x) \propto e^{-\beta E(x)}",
        notes=[
            Message("Pr(x) is the probability of the state x."),
            glossary.ENERGY,
            glossary.SYMMETRIC,
        ],
        ask=Message("E is lowest at (+1, +1, −1). Is the network there most of the time?"),
        expects=yes_or_no(False),
        answer=Message("No, only 27% of the time, though no state is visited more."),
        play=RUN,
    )
    yield step(
        Message("All at once"),
        Message("The same network, but all its neurons update at once."),
        scene(three.replace(dynamics=Synchronous()), "graph histogram", "dynamics", 1000),
        ask=Message("Is it still the Gibbs distribution?"),
        expects=yes_or_no(False),
        answer=Message(
            "No, it is another one, **Peretto's**. The state (−1, +1, −1) goes from 1% of the "
            "visits to 26%."
        ),
        play=RUN,
    )


CHAPTERS = {
    Message("Dynamics"): (TOUR,),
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
