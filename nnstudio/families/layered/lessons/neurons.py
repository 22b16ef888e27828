"""Lessons on single neurons that learn: the Widrow-Hoff rule, and feedback."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content import learning_projects as recipes
from nnstudio.core.answers import (
    Intermediate,
    NumberAnswer,
    VectorAnswer,
    choice,
    yes_or_no,
)
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.core.values import replace_at
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_WRONG_DRAW = 0  # a seed whose first draw is +1
# Of 1,000 epochs with 4 patterns and 3 phases. Explain shows P only while the run is paused.
_LAST_FORWARD_PASS = 1000 * 4 * 3 - 2


def _widrow_hoff() -> Iterator[Step]:
    table = Dataset(np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]), np.array([-1, -1, -1, 1]))
    gate = recipes.stochastic_and().replace(data=table, source=None)
    yield step(
        Message("One correction by hand"),
        Message(
            "Each weight w changes by the **learning rate** η times its input x times the error d "
            "− y. The **bias** is the weight of an input that is always 1. Here x = (−1, −1), the "
            "target d is −1, and the neuron drew the output y = +1."
        ),
        scene(gate, "layers data worked-step", speed=1, position=2, seed=_WRONG_DRAW),
        r"\Delta w_j = \eta\, x_j\, (d - y)",
        notes=[
            Message(
                "This neuron is **stochastic**: it draws +1 with a probability P that rises with "
                "its weighted sum u."
            ),
            Message("Δ means a change."),
        ],
        ask=Message("With η = 0.25, how do the weights and the bias change?"),
        expects=VectorAnswer([0.5, 0.5, -0.5], ("Δw₁", "Δw₂", "Δb")),
        intermediates=[Intermediate("d − y", NumberAnswer(-2))],
        answer=Message("Both weights rise by 0.5, and the bias falls by 0.5."),
        play=1,
    )
    yield step(
        Message("Learning AND"),
        Message(
            "The weights change only when the random output is wrong. They grow until that is "
            "rare, and a line separates the two classes."
        ),
        scene(gate, "layers regions error", speed=200, seed=_WRONG_DRAW),
        notes=[
            Message("AND is +1 only when both inputs are."),
            glossary.ERROR,
            glossary.EPOCH,
            glossary.CROSS_ENTROPY,
        ],
        play=RUN,
    )
    yield step(
        Message("Targets that disagree"),
        Message(
            "Textbooks say that the rule minimises the squared error. For a stochastic neuron, "
            "that holds only if a line separates the classes. Here one input is labelled +1 three "
            "times and −1 once."
        ),
        scene(recipes.probabilities(), "data worked-step error", speed=300),
        ask=Message("Always answering +1 would give the least squared error. Where does P end?"),
        expects=choice(Message("Near 0.5"), Message("Near 0.75"), Message("Near 1"), right=1),
        answer=Message(
            "Near 0.75, the share of +1 among the targets. What the rule minimises is the "
            "cross-entropy."
        ),
        play=_LAST_FORWARD_PASS,
    )
    yield step(
        Message("The largest rate"),
        Message(
            "A linear neuron, **Adaline**, outputs its weighted sum. If it adds up the changes of "
            "a whole epoch before it makes them, it is stable only under this bound. Here λ is "
            "150."
        ),
        scene(replace_at(recipes.adaline(), "trainer.rate", 0.014), "regions error", speed=20),
        r"\eta < 2 / \lambda",
        notes=[
            Message(
                "λ is the largest eigenvalue of {product}. Each row of the matrix X holds one "
                "pattern's inputs, with the constant 1.",
                product=r"$X^\top X$",
            )
        ],
        ask=Message("What happens at η = 0.014?"),
        expects=choice(
            Message("It converges"), Message("It stalls"), Message("It diverges"), right=2
        ),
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
        notes=[
            Message(
                "x is the input and y the output at time t. a and c are weights. The pulse is x = "
                "1, and then zeros."
            ),
            Message("In the graph, z⁻¹ is a **delay** of one step."),
        ],
        ask=Message("What are its first three outputs?"),
        expects=VectorAnswer([1, 0.8, 0.64]),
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
        notes=[
            Message("{c} is the weight of the value k years before.", c="$c_k$"),
            glossary.BIAS,
            glossary.RMSE,
            glossary.EPOCH,
        ],
        ask=Message("After training, how much worse is the free run on the later years?"),
        expects=choice(
            Message("Hardly worse"), Message("About 3 times"), Message("About 30 times"), right=1
        ),
        answer=Message(
            "Its error is about three times as large, since each forecast is built on earlier "
            "mistakes."
        ),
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
        expects=choice(Message("The second"), Message("The fifth"), Message("The ninth"), right=0),
        answer=Message("The second. A linear neuron needs two to make a slow oscillation."),
    )
    law = r"y_t = \tanh(0.5 x_t + 1.2 y_{t-1} - 0.6 y_{t-2})"
    yield step(
        Message("Teacher forcing"),
        Message(
            "This data follows the law below, but is measured with noise. **Teacher forcing** "
            "feeds the measured outputs back while the neuron learns."
        ),
        scene(plant, "layers forecast", speed=500),
        law,
        ask=Message("Will it find the feedback weights 1.2 and −0.6?"),
        expects=yes_or_no(False),
        answer=Message("No, about 0.8 and −0.3. Noise in its inputs shrinks the weights."),
        play=RUN,
    )
    yield step(
        Message("Recurrent learning"),
        Message(
            "Fed its own outputs, the neuron has no noise in its inputs. The gradient must then "
            "be carried through time, and the weights come out near 1.2 and −0.6."
        ),
        scene(recipes.noisy_plant(), "layers forecast", speed=500),
        law,
        notes=[glossary.GRADIENT],
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "widrow-hoff",
        Message("The Widrow-Hoff rule"),
        Message("One neuron learns from its errors."),
        _widrow_hoff,
        (1, "regions"),
    ),
    BuiltInLesson(
        "feedback",
        Message("A neuron with feedback"),
        Message("Echoes, sunspot forecasts, and two ways to learn them."),
        _feedback,
        (1, "forecast"),
    ),
)
