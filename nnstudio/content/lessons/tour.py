"""The tour that the very first launch opens. It needs no theory."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content.examples import noisy_letter
from nnstudio.content.learning_projects import xor_recipe
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.lesson import Step
from nnstudio.teaching.lesson_writing import TOUR_KEY, BuiltInLesson, scene, step


def _steps() -> Iterator[Step]:
    letter = noisy_letter().recurrent
    yield step(
        Message("Repair a letter"),
        Message(
            "This network remembers three letters. Each pixel is a neuron, and a quarter of them "
            "are now wrong.\n\n**Press Space**, and watch the neurons put each other right. Then "
            "press **Add noise**, and they repair the letter again.\n\nThe arrow below goes on to "
            "the next step."
        ),
        scene(letter, "patterns states", speed=50),
    )
    pair = RecurrentSetup(Network([[0, 1], [1, 0]], [1.5, 0], "tanh"), np.array([0.0, 0.0]))
    yield step(
        Message("Drag a weight"),
        Message(
            "The number on the link is a **weight**. A positive one makes two neurons agree, and "
            "a negative one makes them differ.\n\n**Drag the number down** below zero, and watch "
            "neuron 2 turn from orange to blue. Every change takes effect at once."
        ),
        scene(pair, "graph traces", speed=30),
        play=None,
    )
    yield step(
        Message("Teach a network"),
        Message(
            "Weights can also be learnt from examples. This network should answer 1 when its two "
            "inputs differ, and 0 when they are equal.\n\n**Press Space**, and watch its error "
            "fall. The line at the bottom always says how a run went."
        ),
        scene(xor_recipe(), "layers regions error", speed=100),
    )
    yield step(
        Message("Your turn"),
        Message(
            "The lessons explain each network step by step. Or bring a table, a matrix or a "
            "picture of your own.\n\nThe **Networks** menu has every network by its textbook "
            "name, and **Help** has the manual."
        ),
        scene(xor_recipe(), "layers regions error", speed=100),
        play=None,
    )


TOUR = BuiltInLesson(
    TOUR_KEY,
    Message("A first look"),
    Message("Repair a letter, drag a weight and teach a network, in one minute."),
    _steps,
    (0, "states"),
)
