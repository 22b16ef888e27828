"""Lessons on the Hopfield network as a memory."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content.examples import letters
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.memory.edits import (
    add_patterns,
    cue,
    half_erased,
    store_again,
    with_noise,
)
from nnstudio.families.recurrent.memory.storage import stored
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.lesson import Step
from nnstudio.project.project import Project
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_VIEWS = "patterns states overlap energy"


def _holding(names: str, rule: str = "hebb") -> RecurrentSetup:
    setup = add_patterns(Project().recurrent, letters(names), columns=10)
    return stored(store_again(setup, rule=rule))


def _noisy(setup: RecurrentSetup, flips: int) -> RecurrentSetup:
    pixels = setup.memory.patterns[0].pixels
    return cue(setup, with_noise(pixels, flips, np.random.default_rng(1)))


def _recall() -> Iterator[Step]:
    setup = _holding("ATX")
    yield step(
        Message("Patterns become weights"),
        Message(
            "Each pixel is a neuron. **Hebb's rule** links two neurons positively where the "
            "patterns mostly agree, and negatively where they differ. Each of these three "
            "letters is now a fixed point."
        ),
        scene(setup, "patterns matrix states", speed=50),
        r"w_{ij} = \frac{1}{N} \sum_{\mu} \xi_i^{\mu} \xi_j^{\mu}, \quad w_{ii} = 0",
    )
    yield step(
        Message("A noisy cue"),
        Message(
            "The start is a stored letter with 25 of its 100 pixels flipped. The **overlap** m "
            "measures how like a pattern the state is."
        ),
        scene(_noisy(setup, 25), _VIEWS, speed=30),
        r"m^{\mu} = \frac{1}{N} \sum_i \xi_i^{\mu} x_i",
        ask=Message("Which letter is it?"),
        answer=Message("A. Its overlap climbs from 0.5 to 1."),
        play=RUN,
    )
    half = half_erased(setup.memory.patterns[2].pixels, 10, 0)
    yield step(
        Message("Half a cue"),
        Message("The memory is addressed by content: a part of a pattern can bring back the rest."),
        scene(cue(setup, half), _VIEWS, speed=40),
        ask=Message("What will the lower half become?"),
        answer=Message("The rest of the X."),
        play=RUN,
    )
    yield step(
        Message("How much noise is too much?"),
        Message("Each point is the mean of many recalls, each from its own noisy cue."),
        scene(setup, "patterns experiments", speed=50),
        ask=Message("How often does recall succeed with 20% of the pixels flipped? And with 50%?"),
        answer=Message(
            "Nearly always at 20%. At 50% the cue says nothing about the letter, and recall "
            "mostly fails."
        ),
    )


def _spurious() -> Iterator[Step]:
    setup = _holding("ATX")
    mixture = np.sign(sum(pattern.pixels for pattern in setup.memory.patterns))
    yield step(
        Message("The inverse comes free"),
        Message(
            "Without biases, turning every neuron over leaves the energy as it was. The start is "
            "an A with 80 of its 100 pixels flipped."
        ),
        scene(_noisy(setup, 80), _VIEWS, speed=40),
        r"E({-}x) = E(x)",
        ask=Message("Where does it end?"),
        answer=Message("At the inverse of A, which nobody stored."),
        play=RUN,
    )
    yield step(
        Message("A mixture of three"),
        Message("Each pixel of this start is the majority vote of the three letters."),
        scene(cue(setup, mixture), _VIEWS, speed=100),
        r"x_i = \operatorname{sign}(\xi_i^{1} + \xi_i^{2} + \xi_i^{3})",
        ask=Message("Which letter wins?"),
        answer=Message(
            "None. The mixture is itself a fixed point, a **spurious state**, with a higher "
            "energy than any of the letters."
        ),
        play=RUN,
    )
    warm = cue(setup, mixture)
    warm = warm.replace(network=warm.network.replace(activation="stochastic", gain=2))
    yield step(
        Message("Noise shakes it loose"),
        Message("The same start, with stochastic neurons that sometimes go against their field."),
        scene(warm, _VIEWS, "neurons", 600),
        ask=Message("Does the mixture last?"),
        answer=Message(
            "No. Its valley is shallow, so the state escapes and then stays close to one letter."
        ),
        play=RUN,
    )
    yield step(
        Message("A better rule is no cure"),
        Message("Now the letters are stored by the projection rule, and the noise is gone."),
        scene(cue(_holding("ATX", "projection"), mixture), _VIEWS, speed=100),
        ask=Message("Is the mixture still a fixed point?"),
        answer=Message("Yes. The rule makes the patterns stable, but not only the patterns."),
        play=RUN,
    )


def _capacity() -> Iterator[Step]:
    six = _holding("EAOSTX")
    yield step(
        Message("Six letters"),
        Message(
            "Textbooks give Hebb's rule a capacity of about 14 patterns for 100 neurons. Six "
            "letters are stored here, and the start is a perfect E."
        ),
        scene(six, "states overlap", speed=50),
        r"p_{\max} \approx 0.138\, N",
        ask=Message("Does the E stay?"),
        answer=Message("No. Three of the six letters are not even fixed points."),
        play=RUN,
    )
    yield step(
        Message("Letters are not random"),
        Message(
            "That capacity is for random patterns, which hardly overlap. E and S share 82 of "
            "their 100 pixels, so each disturbs the other's fields."
        ),
        scene(six, "patterns correlations", speed=50),
        r"u_i \approx \xi_i^{\nu} + \sum_{\mu \ne \nu} C_{\mu\nu}\, \xi_i^{\mu}",
    )
    yield step(
        Message("The projection rule"),
        Message(
            "This rule undoes the overlaps, with the pseudoinverse of the matrix X of patterns. "
            "Ten letters are stored, and the start is a noisy E."
        ),
        scene(_noisy(_holding("EAHKOSTXZL", "projection"), 10), _VIEWS, speed=50),
        r"W = X^{+} X, \quad w_{ii} = 0",
        ask=Message("Hebb's rule would keep only two of the ten. Will the E be recalled?"),
        answer=Message("Yes, and all ten letters are fixed points."),
        play=RUN,
    )
    yield step(
        Message("Random patterns"),
        Message(
            "Four rules store more and more random patterns in 100 neurons. The limit of 0.138 N "
            "is sharp only for very large N, and it allows a few wrong pixels."
        ),
        scene(
            six,
            "experiments",
            options={"experiments": {"kind": "capacity", "neurons": 100, "repeats": 10}},
        ),
        ask=Message("Which rule fails first, and which next?"),
        answer=Message("Hebb's, then Storkey's. Projection and Widrow-Hoff hold the most."),
    )


LESSONS = (
    BuiltInLesson(
        "recall",
        Message("Recall"),
        Message("Letters are stored in the weights, and restored from damaged cues."),
        _recall,
        (0, "states"),
    ),
    BuiltInLesson(
        "spurious",
        Message("Spurious states"),
        Message("Fixed points that nobody stored."),
        _spurious,
        (1, "states"),
    ),
    BuiltInLesson(
        "capacity",
        Message("Capacity and storage rules"),
        Message("When Hebb's rule fails, and what does better."),
        _capacity,
        (3, "experiments"),
    ),
)
