"""The lesson on temperature and annealing."""

from collections.abc import Iterator

import numpy as np

from nnstudio.core.answers import (
    choice,
    yes_or_no,
)
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.dynamics import Annealing, Sequential
from nnstudio.families.recurrent.edits import set_neurons
from nnstudio.families.recurrent.fill import Fill
from nnstudio.families.recurrent.lessons.updating import random_network
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_SIDE = 24  # of the magnet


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
        notes=[
            Message(
                "These neurons are **stochastic**: the higher the temperature T, the more often "
                "they go against that pull. β is the inverse temperature."
            ),
            glossary.ENERGY,
        ],
        ask=Message("Does the order survive?"),
        expects=yes_or_no(False),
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
        notes=[Message("While you present, F9 shows the slider for β.")],
        play=RUN,
    )
    glass = set_neurons(random_network(100), activation="stochastic", gain=20)
    yield step(
        Message("Sudden cooling"),
        Message(
            "Random weights give an energy with many valleys. At β = 20 there is almost no noise, "
            "so the network soon sticks in one of them. In this run it is at E ≈ −63."
        ),
        scene(glass, "states energy", speed=1000),
        play=RUN,
    )
    yield step(
        Message("Annealing"),
        Message("The same network and start, but β rises from 0.5 to 20 over 300 sweeps."),
        scene(glass.replace(annealing=Annealing(300, 0.5)), "states energy", "annealing", 3000),
        notes=[Message("**Annealing** is slow cooling."), glossary.SWEEP],
        ask=Message("Does its energy end higher or lower than after sudden cooling?"),
        expects=choice(Message("Higher"), Message("Lower"), right=1),
        answer=Message(
            "Lower, in most runs: while warm, the network can climb out of shallow valleys. The "
            "deepest one is not guaranteed."
        ),
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "temperature",
        Message("Temperature and annealing"),
        Message("Noise melts order, and slow cooling finds deep valleys."),
        _temperature,
        (1, "states"),
    ),
)
