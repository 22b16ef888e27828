"""Lessons on stochastic neurons, the Widrow-Hoff rule and a neuron with feedback."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content import learning_projects as recipes
from nnstudio.content.lessons.updating import random_network
from nnstudio.content.lessons.writing import RUN, BuiltIn, scene, step
from nnstudio.model.dataset import Dataset
from nnstudio.model.dynamics import Annealing, Sequential, Synchronous
from nnstudio.model.fill import Fill
from nnstudio.model.lesson import Step
from nnstudio.model.messages import Message
from nnstudio.model.network import Network
from nnstudio.model.recurrent import RecurrentSetup
from nnstudio.model.recurrent_edits import set_neurons
from nnstudio.model.values import replace_at

_SIDE = 24  # of the magnet
_WRONG_DRAW = 0  # a seed whose first draw is +1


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


def _widrow_hoff() -> Iterator[Step]:
    table = Dataset(np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]), np.array([-1, -1, -1, 1]))
    gate = recipes.stochastic_and().replace(data=table, source=None)
    yield step(
        Message("One correction by hand"),
        Message(
            "Each weight moves by its input times the error. The bias is the weight of an input "
            "that is always 1. Here x = (−1, −1), the target is −1, and the neuron drew +1."
        ),
        scene(gate, "layers data worked-step", speed=1, position=1, seed=_WRONG_DRAW),
        r"\Delta w_j = \eta\, x_j\, (d - y)",
        ask=Message("With η = 0.25, how do the weights and the bias change?"),
        answer=Message("Both weights rise by 0.5, and the bias falls by 0.5."),
        play=2,
    )
    yield step(
        Message("Learning AND"),
        Message(
            "Only a wrong draw changes the weights. They grow until wrong draws are rare, and a "
            "line parts the two classes."
        ),
        scene(gate, "layers regions error", speed=200, seed=_WRONG_DRAW),
        play=RUN,
    )
    yield step(
        Message("It learns probabilities"),
        Message(
            "Textbooks say that the rule minimises the squared error. For a stochastic neuron "
            "that needs separable classes. Here one input is labelled +1 three times and −1 once."
        ),
        scene(recipes.probabilities(), "data worked-step error", speed=300),
        ask=Message("Always answering +1 would give the least squared error. Where does P end?"),
        answer=Message("Near 0.75. What the rule minimises is the cross-entropy."),
        play=RUN,
    )
    yield step(
        Message("The largest rate"),
        Message(
            "A linear neuron, **Adaline**, that learns from the whole batch is stable only under "
            "this bound. Here the largest eigenvalue is 150."
        ),
        scene(replace_at(recipes.adaline(), "trainer.rate", 0.014), "regions error", speed=20),
        r"\eta < \frac{2}{\lambda_{\max}(X^{T} X)}",
        ask=Message("What happens at η = 0.014?"),
        answer=Message("The error grows without limit. At 0.013 it converges."),
        play=RUN,
    )


def _feedback() -> Iterator[Step]:
    plant = recipes.noisy_plant("teacher-forcing")
    echo = plant.replace(
        design=plant.design.replace(feedback_delays=1, output="linear"), start=np.array([1, 0.8, 0])
    )
    yield step(
        Message("A neuron that remembers"),
        Message(
            "A **dynamic neuron** takes its own earlier outputs as inputs. This linear one has "
            "a = 1 and c = 0.8, and gets a single pulse."
        ),
        scene(echo, "layers response"),
        r"y_t = a\, x_t + c\, y_{t-1}",
        ask=Message("What are its first three outputs? What if c were above 1?"),
        answer=Message("1, 0.8 and 0.64: a fading echo. With c above 1 it would grow for ever."),
    )
    sunspots = recipes.built_in("sunspots")
    yield step(
        Message("Forecasting sunspots"),
        Message(
            "The neuron predicts each year from the nine before, and learns on the years up to "
            "1920. **Running free**, it gets its own forecasts in place of the measurements."
        ),
        scene(sunspots, "forecast", speed=60),
        r"y_t = b + \sum_{k=1}^{9} c_k\, y_{t-k}",
        ask=Message("How much worse is the free run on the later years?"),
        answer=Message("Its error is about three times as large, since mistakes feed on mistakes."),
        play=RUN,
    )
    yield step(
        Message("How many delays?"),
        Message("The same forecast, trained afresh for each number of delays."),
        scene(
            sunspots,
            "training-experiments",
            options={"training-experiments": {"kind": "delays", "repeats": 5}},
        ),
        ask=Message("Which added delay helps the one-step forecast most?"),
        answer=Message("The second. A linear neuron needs two to make a slow oscillation."),
    )
    law = r"y_t = \tanh(0.5 x_t + 1.2 y_{t-1} - 0.6 y_{t-2})"
    yield step(
        Message("Teacher forcing"),
        Message(
            "This data follows the law below, but is measured with noise. **Teacher forcing** "
            "feeds the measured outputs back while the neuron learns."
        ),
        scene(plant, "layers forecast error", speed=500),
        law,
        ask=Message("Will it find the feedback weights 1.2 and −0.6?"),
        answer=Message("No, about 0.8 and −0.3. Noise in its inputs shrinks the weights."),
        play=RUN,
    )
    yield step(
        Message("Recurrent learning"),
        Message(
            "Fed its own outputs, the neuron has no noise in its inputs. The gradient must then "
            "be carried through time, and the weights come out near 1.2 and −0.6."
        ),
        scene(recipes.noisy_plant(), "layers forecast error", speed=500),
        law,
        play=RUN,
    )


LESSONS = (
    BuiltIn(
        "stochastic",
        Message("The stochastic neuron"),
        Message("Outputs drawn by chance, and the distributions that they make."),
        _stochastic,
        (1, "firing"),
    ),
    BuiltIn(
        "temperature",
        Message("Temperature and annealing"),
        Message("Noise melts order, and slow cooling finds deep valleys."),
        _temperature,
        (1, "states"),
    ),
    BuiltIn(
        "widrow-hoff",
        Message("The Widrow-Hoff rule"),
        Message("One neuron learns from its errors."),
        _widrow_hoff,
        (1, "regions"),
    ),
    BuiltIn(
        "feedback",
        Message("A neuron with feedback"),
        Message("Echoes, sunspot forecasts, and two ways to learn them."),
        _feedback,
        (1, "forecast"),
    ),
)
