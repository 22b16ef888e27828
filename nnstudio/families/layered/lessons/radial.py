"""A lesson on radial networks: one response, the sum of bumps, the width, and growth."""

import math
from collections.abc import Iterator

import numpy as np

from nnstudio.content.formula_data import function_data, halfway_rows
from nnstudio.core.answers import NumberAnswer, choice
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.separate_test import SeparateTest, with_separate_test
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers.radial import Growing, LeastSquares
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_FORMULA = "sin(2x)"


def _steps() -> Iterator[Step]:
    points = Dataset(np.array([0.0, 1, 2]), np.array([0.2, 1, 0.5]))
    two = Radial("typed", width=1.0, centres=np.array([[0.5], [2]]))
    yield step(
        Message("A neuron that responds nearby"),
        Message(
            "A **radial neuron** has a centre c and a width σ. Its response φ is 1 when the input "
            "x is at the centre, and falls with the distance from it."
        ),
        scene(LearningSetup(points, two, LeastSquares(), source=None), "centres bumps worked-step"),
        r"\varphi = e^{-(x - c)^2 / 2\sigma^2}",
        ask=Message("Neuron 2 has c = 2 and σ = 1. What is its response to x = 1?"),
        answer=Message("The distance is 1, so φ = exp(−1/2) = 0.607."),
        expects=NumberAnswer(math.exp(-0.5)),
        play=1,
    )
    data = function_data(_FORMULA, 0, 2 * math.pi, step=0.1)
    wave = LearningSetup(
        data, Radial(count=10, width=0.5, biases="off"), LeastSquares(), source=None
    )
    yield step(
        Message("A sum of bumps"),
        Message(
            "The output adds up the responses, each times its weight. With the centres fixed, "
            "**least squares** finds the best weights in one step. Drag a centre along the bottom "
            "of the plot, and the fit follows."
        ),
        scene(wave, "centres bumps", "network", position=3),
    )
    test = SeparateTest(
        halfway_rows(_FORMULA, data), Message("halfway between the points").translated()
    )
    tested = with_separate_test(wave, test)
    yield step(
        Message("A neuron on every point"),
        Message(
            "With a centre on every training point, the curve passes through them all. These "
            "neurons are narrow, and the test points lie halfway between their centres."
        ),
        scene(tested.replace(design=Radial("every", width=0.02)), "bumps scores", "network"),
        notes=[glossary.RMSE],
        ask=Message("How will the network do on the test points?"),
        answer=Message(
            "Between the centres the neurons hardly respond, so the test RMSE is 0.65. Widen them "
            "to 0.1, and the gaps close."
        ),
        expects=choice(Message("Almost perfectly"), Message("Badly"), right=1),
        play=RUN,
    )
    growing = tested.replace(design=Radial("grown", 63, 0.6), trainer=Growing())
    yield step(
        Message("Only as many as needed"),
        Message(
            "A network can grow, adding each neuron where it helps most. Here 9 neurons bring the "
            "mean error under 0.01. For 0.001 it takes 13."
        ),
        scene(growing, "bumps error", "training network", speed=2),
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "radial",
        Message("A curve from bumps"),
        Message("Radial neurons, their width, and how many are needed."),
        _steps,
        (1, "bumps"),
    ),
)
