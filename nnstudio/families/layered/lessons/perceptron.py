"""The lesson on the perceptron."""

from collections.abc import Iterator

from nnstudio.content.learning_projects import built_in
from nnstudio.core.answers import Intermediate, NumberAnswer, VectorAnswer, yes_or_no
from nnstudio.core.messages import Message
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step


def _steps() -> Iterator[Step]:
    gate = built_in("and", "perceptron")
    yield step(
        Message("One correction by hand"),
        Message(
            "This neuron gives y = 1 if its weighted sum is zero or more, and otherwise 0. Its "
            "weights w and its **bias** b start at zero. The first input x is (0, 0), with the "
            "target 0."
        ),
        scene(gate, "layers data worked-step", speed=1, position=1),
        r"\Delta w_j = \eta\, x_j\, (d - y), \quad \Delta b = \eta\, (d - y)",
        notes=[glossary.OUTPUT_AND_TARGET, glossary.RATE, Message("Δ means a change.")],
        ask=Message("With η = 1, how do the weights and the bias change?"),
        expects=VectorAnswer([0, 0, -1], ("Δw₁", "Δw₂", "Δb")),
        intermediates=[Intermediate("d − y", NumberAnswer(-1))],
        answer=Message("The neuron wrongly gave 1, so the bias falls by 1. Both inputs are zero."),
        play=2,
    )
    yield step(
        Message("Learning AND"),
        Message(
            "Each mistake moves the line between the two answers. If some line separates the "
            "classes, the mistakes end after a finite number of corrections."
        ),
        scene(gate, "layers regions epochs error", speed=1),
        notes=[glossary.PERCEPTRON],
        play=RUN,
    )
    yield step(
        Message("XOR"),
        glossary.XOR,
        scene(built_in("xor", "perceptron"), "layers regions error", speed=20),
        notes=[glossary.SEPARABLE],
        ask=Message("Do the mistakes ever end?"),
        expects=yes_or_no(False),
        answer=Message(
            "No. No straight line separates the classes, so one neuron cannot learn XOR."
        ),
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "perceptron",
        Message("Perceptron"),
        Message("A threshold neuron learns from its mistakes, if a line separates the classes."),
        _steps,
        (1, "regions"),
    ),
)
