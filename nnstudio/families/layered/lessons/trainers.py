"""A lesson on what the better trainers cure, and what they do not."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content import learning_projects as recipes
from nnstudio.core.answers import choice
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers import AdaptiveRate, Backprop, Rprop
from nnstudio.project.lesson import Step
from nnstudio.project.scene import Scene
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_BY_GRADIENT = "backprop momentum adaptive-rate rprop adam"
_BY_CURVATURE = "conjugate-gradients levenberg-marquardt"


def _race(setup: LearningSetup, trainers: str, **options: object) -> Scene:
    options = {"trainers": trainers.split(), "seeds": 1, **options}
    return scene(setup, "layers race", speed=30, options={"race": options})


def _valley() -> LearningSetup:
    x = np.linspace(0, 4, 9)
    design, start = Layers((), output="linear"), np.array([-1.0, -1.0])
    return LearningSetup(
        Dataset(x, 0.5 * x + 1), design, Backprop(0.033, None), start, stop=Stop(0.001), source=None
    )


def _better_trainers() -> Iterator[Step]:
    yield step(
        Message("Down a valley"),
        Message(
            "One neuron fits a line. Plain descent zigzags down the valley of the error. "
            "Conjugate gradients keeps part of its last direction, and needs 2 epochs. "
            "Levenberg-Marquardt works out how the valley curves, and needs 1."
        ),
        _race(_valley(), f"backprop {_BY_CURVATURE}", shown="paths"),
        notes=[glossary.GRADIENT, glossary.EPOCH, glossary.ERROR],
    )
    yield step(
        Message("The choice of rate"),
        Message(
            "On XOR, every trainer that has a rate starts at 30, which is far too large. The "
            "adaptive rate shrinks when E rises. Rprop has no rate."
        ),
        _race(recipes.xor_recipe(30), _BY_GRADIENT, rate=30),
        notes=[glossary.XOR, glossary.RATE],
        ask=Message("Does Adam, which scales each weight's step, cope with this rate?"),
        expects=choice(Message("Yes"), Message("No"), right=1),
        answer=Message("No. Its rate must be chosen too. Only the adaptive rate and Rprop learn."),
    )
    yield step(
        Message("A rate that adapts"),
        Message(
            "Now the rate starts at 0.02, at which plain descent does not learn XOR in 3,000 "
            "epochs. It grows by 5% whenever E falls, and XOR is learnt in under 200."
        ),
        scene(
            recipes.xor_recipe().replace(trainer=AdaptiveRate(0.02)),
            "regions trainer-steps",
            speed=40,
        ),
        play=RUN,
    )
    yield step(
        Message("Paralysis"),
        Message(
            "The first weights are 20 times as large. The neurons are **saturated**: their slopes "
            "are almost zero, and so is the gradient."
        ),
        _race(recipes.xor_recipe(2, 20), _BY_GRADIENT),
        ask=Message("Which frees the network: momentum, the adaptive rate or Rprop?"),
        expects=choice(Message("Momentum"), AdaptiveRate.label, Rprop.label, right=2),
        answer=Message("Rprop. It uses only the sign of each slope, however small the slope is."),
    )
    curve = recipes.curve_recipe().replace(stop=Stop(0.01, 3000))
    yield step(
        Message("A local minimum"),
        Message("Two **hidden** neurons fit a curve, from weights that lead plain descent astray."),
        _race(curve, f"{_BY_GRADIENT} {_BY_CURVATURE}"),
        notes=[glossary.HIDDEN],
        ask=Message("Will any of these trainers bring E under 0.01?"),
        expects=choice(Message("Yes"), Message("No"), right=1),
        answer=Message(
            "No. All fall to about E = 0.365, and no lower. Better trainers only reach the trap "
            "sooner."
        ),
    )
    yield step(
        Message("Many starts"),
        Message(
            "To escape a local minimum, try other first weights. No trainer here succeeds from "
            "every start, but a quick one can afford many. So compare trainers over many seeds."
        ),
        _race(curve, f"backprop momentum {_BY_CURVATURE}", shown="table", seeds=20),
    )


LESSONS = (
    BuiltInLesson(
        "better-trainers",
        Message("Better trainers"),
        Message("Trainers compared on a bad rate, paralysis and a local minimum."),
        _better_trainers,
        (0, "race"),
    ),
)
