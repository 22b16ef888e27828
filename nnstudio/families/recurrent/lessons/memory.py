"""Lessons on the Hopfield network as a memory."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content.examples import letters
from nnstudio.core.answers import (
    choice,
    yes_or_no,
)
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
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_VIEWS = "patterns states overlap energy"


def _holding(names: str, rule: str = "hebb") -> RecurrentSetup:
    setup = add_patterns(Project().recurrent, letters(names), columns=10)
    return stored(store_again(setup, rule=rule))


def _noisy(setup: RecurrentSetup, flips: int, pattern: int = 0) -> RecurrentSetup:
    pixels = setup.memory.patterns[pattern].pixels
    return cue(setup, with_noise(pixels, flips, np.random.default_rng(1)))


def _recall() -> Iterator[Step]:
    setup = _holding("ATX")
    yield step(
        Message("Patterns become weights"),
        Message(
            "Each pixel is a neuron. **Hebb's rule** links two neurons positively if their two "
            "pixels agree in most patterns, and negatively if they mostly differ. Each of these "
            "three letters is now a fixed point."
        ),
        scene(setup, "patterns matrix states", speed=50),
        r"w_{ij} = \frac{1}{N} \sum_{\mu} \xi_i^{\mu} \xi_j^{\mu}, \quad w_{ii} = 0",
        notes=[glossary.WEIGHT, glossary.PATTERN, glossary.SIZE, glossary.FIXED_POINT],
    )
    yield step(
        Message("A noisy cue"),
        Message(
            "The start, or **cue**, is a stored letter with 25 of its 100 pixels flipped. The "
            "**overlap** m measures how similar the state is to a pattern."
        ),
        scene(_noisy(setup, 25, 1), _VIEWS, speed=30),  # not A, which Patterns shows enlarged
        r"m^{\mu} = \frac{1}{N} \sum_i \xi_i^{\mu} x_i",
        notes=[glossary.STATE],
        ask=Message("Which letter is it?"),
        expects=choice("A", "T", "X", right=1),
        answer=Message("T. Its overlap climbs from 0.5 to 1."),
        play=RUN,
    )
    half = half_erased(setup.memory.patterns[2].pixels, 10, 0)
    yield step(
        Message("Half a cue"),
        Message("The memory is addressed by content: a part of a pattern can bring back the rest."),
        scene(cue(setup, half), _VIEWS, speed=40),
        ask=Message("What will the lower half become?"),
        expects=choice(
            Message("It stays blank"),
            Message("The rest of the letter"),
            Message("A mixture"),
            right=1,
        ),
        answer=Message("The rest of the X."),
        play=RUN,
    )
    yield step(
        Message("How much noise is too much?"),
        Message("Each point is the mean of many recalls, each from its own noisy cue."),
        scene(setup, "patterns experiments", speed=50),
        ask=Message("How often does recall succeed with 20% of the pixels flipped?"),
        expects=choice(
            Message("Rarely"), Message("About half the time"), Message("Nearly always"), right=2
        ),
        answer=Message(
            "Nearly always at 20%. At 50% the cue says nothing about the letter, and recall "
            "mostly fails."
        ),
    )


def _spurious() -> Iterator[Step]:
    setup = _holding("ATX")
    mixture = np.sign(sum(pattern.pixels for pattern in setup.memory.patterns))
    yield step(
        Message("Most pixels flipped"),
        Message(
            "Three letters are stored by Hebb's rule. Flipping every neuron of a state x leaves "
            "its energy as it was. The start is an A with 80 of its 100 pixels flipped."
        ),
        scene(_noisy(setup, 80), _VIEWS, speed=40),
        r"E({-}x) = E(x)",
        notes=[glossary.HEBB, glossary.ENERGY, glossary.FIXED_POINT],
        ask=Message("Where does it end?"),
        expects=choice(
            Message("At the A"),
            Message("At another letter"),
            Message("At no stored letter"),
            right=2,
        ),
        answer=Message(
            "At another fixed point: the **inverse** of A, with every pixel flipped. Nobody stored "
            "it."
        ),
        play=RUN,
    )
    yield step(
        Message("A mixture of three"),
        Message("Each pixel of this start is the majority vote of the three letters."),
        scene(cue(setup, mixture), _VIEWS, speed=100),
        r"x_i = \operatorname{sign}(\xi_i^{1} + \xi_i^{2} + \xi_i^{3})",
        notes=[glossary.STATE, glossary.PATTERN, glossary.OVERLAP],
        ask=Message("Which letter wins?"),
        expects=choice("A", "T", "X", Message("None of them"), right=3),
        answer=Message(
            "None. The mixture is itself a fixed point, a **spurious state**, with a higher "
            "energy than any of the letters."
        ),
        play=RUN,
    )
    warm = cue(setup, mixture)
    warm = warm.replace(network=warm.network.replace(activation="stochastic", gain=4))
    yield step(
        Message("A little noise"),
        Message(
            "The same start, with **stochastic** neurons, which sometimes flip uphill in energy."
        ),
        scene(warm, _VIEWS, "neurons", 600),
        ask=Message("Does the mixture last?"),
        expects=yes_or_no(False),
        answer=Message(
            "No. Its valley is shallow, so the state soon escapes to a letter. A letter's valley "
            "is much deeper, and the state very rarely leaves it."
        ),
        play=RUN,
    )
    yield step(
        Message("Another storage rule"),
        Message("Now the letters are stored by the projection rule, and the noise is gone."),
        scene(cue(_holding("ATX", "projection"), mixture), _VIEWS, speed=100),
        notes=[
            Message(
                "The **projection rule** corrects Hebb's weights for the overlaps between the "
                "patterns."
            )
        ],
        ask=Message("Is the mixture still a fixed point?"),
        expects=yes_or_no(True),
        answer=Message("Yes. The rule makes the patterns stable, but not only the patterns."),
        play=RUN,
    )


def _capacity() -> Iterator[Step]:
    six = _holding("KAHLOT")  # no E, which is the energy
    yield step(
        Message("Six letters"),
        Message(
            "Textbooks give Hebb's rule a capacity p of about 14 patterns for 100 neurons. Six "
            "letters are stored here, and the start is a perfect K."
        ),
        scene(six, "states overlap", speed=50),
        r"p \approx 0.138\, N",
        notes=[glossary.SIZE, glossary.HEBB, glossary.FIXED_POINT, glossary.OVERLAP],
        ask=Message("Does the K stay?"),
        expects=yes_or_no(False),
        answer=Message("No. Three of the six letters are not even fixed points."),
        play=RUN,
    )
    yield step(
        Message("Letters are not random"),
        Message(
            "That capacity is for random patterns, which hardly overlap. K and L share 76 of "
            "their 100 pixels, so each disturbs the other's weighted sums."
        ),
        scene(six, "patterns correlations", speed=50),
        r"u_i \approx \xi_i^{\nu} + \sum_{\mu \ne \nu} C_{\mu\nu}\, \xi_i^{\mu}",
        notes=[
            glossary.FIELD,
            glossary.PATTERN,
            Message(
                "The network is at pattern {nu}, and {c} is its overlap with pattern μ. The sum is "
                "the disturbance.",
                nu=r"$\nu$",
                c=r"$C_{\mu\nu}$",
            ),
        ],
    )
    yield step(
        Message("The projection rule"),
        Message(
            "The **projection rule** undoes the overlaps. Nine letters are stored, and the start "
            "is a noisy K."
        ),
        scene(_noisy(_holding("KAHLOSTXZ", "projection"), 10), "states overlap", speed=50),
        r"W = \Xi^{+} \Xi, \quad w_{ii} = 0",
        notes=[
            Message(
                "The matrix Ξ has a pattern in each row, and Ξ⁺ is its pseudoinverse. W is the "
                "matrix of the weights w."
            )
        ],
        ask=Message("Hebb's rule would keep only one of the nine. Will the K be recalled?"),
        expects=yes_or_no(True),
        answer=Message("Yes, and all nine letters are fixed points."),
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
        notes=[
            Message(
                "**Storkey's rule** corrects Hebb's as each pattern is added. The **Widrow-Hoff "
                "rule** learns the weights by many small corrections."
            )
        ],
        ask=Message("Which rule fails first?"),
        expects=choice(
            Message("Projection"),
            Message("Hebb"),
            Message("Storkey"),
            Message("Widrow-Hoff"),
            right=1,
        ),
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
