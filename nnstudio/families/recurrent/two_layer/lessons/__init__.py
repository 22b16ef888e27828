"""The lessons on the bidirectional memory, the Hamming network and the Boltzmann machine."""

from collections.abc import Iterator

from nnstudio.core.answers import Condition, Goal, NumberAnswer, VectorAnswer, choice, yes_or_no
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.setup import MemorySetup
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step


def _network(name: str) -> MemorySetup:
    return edits.with_network(MemorySetup.default(), name)


def _bidirectional() -> Iterator[Step]:
    letters = _network("bidirectional")
    small, names = (edits.with_example(letters, key) for key in ("small", "names"))
    yield step(
        Message("Pairs become a matrix"),
        Message(
            "A **bidirectional memory** links a left layer a with a right layer b. It stores "
            "101010 ↔ 1100 and 111000 ↔ 1010, with each 0 read as −1. The start, or "
            "**cue**, is 101010."
        ),
        scene(small, "memory-weights two-layers memory-explain", speed=1),
        r"M = \sum a\,b^{\top}, \quad b = \operatorname{sign}(M^{\top} a)",
        notes=[Message("The matrix M holds the weights, summed over the pairs.")],
        ask=Message("What is the weighted sum of the first neuron on the right?"),
        answer=Message("8: four weights of the first column add 2 each. So that neuron is +1."),
        expects=NumberAnswer(8),
        play=1,
    )
    yield step(
        Message("A cue from either side"),
        Message(
            "The same weights work backwards. Here the cue is a noisy H on the right. The layers "
            "take turns, and each change lowers the energy."
        ),
        scene(
            edits.cue_from(letters, "right", 1),
            "memory-patterns two-layers pair-pictures pair-ticks",
            "cue",
            speed=1,
        ),
        r"E = -a^{\top} M b",
        notes=[glossary.ENERGY],
        ask=Message("Which letter appears on the left?"),
        answer=Message("T, the partner of H. It then repairs the H."),
        expects=choice("A", "T", "X", right=1),
        play=RUN,
    )
    yield step(
        Message("Names"),
        Message(
            "Each character is a row of 16 neurons. The cue is the misspelt name “Itoly”. Type "
            "other cues, on either side."
        ),
        scene(edits.typed_cue(names, "Itoly"), "two-layers pair-ticks", "cue", speed=1),
        ask=Message("Is only the partner found, or is the cue repaired too?"),
        expects=choice(Message("Only the partner"), Message("The cue too"), right=1),
        answer=Message("Both: the run ends at Italy ↔ Rome."),
        play=RUN,
    )


def _hamming() -> Iterator[Step]:
    digits = _network("hamming")
    rows = LayerPatterns.of_rows(["111000", "110011", "000111", "101010"])
    small = edits.typed_cue(digits.replace(patterns=rows), "111001")
    views = "memory-patterns maxnet maxnet-iterations memory-explain"
    yield step(
        Message("Count, then compete"),
        Message(
            "A **Hamming network** has a neuron for each pattern. It counts the pixels that the "
            "input, or **cue**, shares with it: here 5, 4, 1 and 3. Then, in **MAXNET**, each "
            "neuron inhibits the others, with ε = 1/4."
        ),
        scene(small, views, speed=1, position=1),
        r"y_i \leftarrow \operatorname{max}(0,\; y_i - \varepsilon \sum_{j \ne i} y_j)",
        notes=[Message("y is a neuron's output, and ε is the strength of the inhibition.")],
        ask=Message("What are the outputs after one iteration?"),
        answer=Message("3, 1.75, 0 and 0.5. The order stays, and the weakest drop out first."),
        expects=VectorAnswer([3, 1.75, 0, 0.5]),
        play=1,
    )
    yield step(
        Message("A tie"),
        Message("This cue is equally near to two patterns."),
        scene(edits.typed_cue(small, "111010"), views, "cue", speed=2),
        ask=Message("How many neurons stay above zero?"),
        answer=Message("Two. Equal outputs fall equally, so MAXNET can never choose between them."),
        expects=NumberAnswer(2),
        play=RUN,
    )
    yield step(
        Message("Against Hopfield"),
        Message(
            "Ten digits are stored in a Hamming network and in two Hopfield networks, and all get "
            "the same noisy cues. The Hamming network has no spurious states."
        ),
        scene(digits, "memory-patterns against-hopfield"),
        notes=[glossary.HEBB],
        ask=Message("Which network recalls most at 20% noise?"),
        expects=choice(
            Message("Hopfield, by Hebb's rule"),
            Message("Hopfield, by projection"),
            Message("Hamming"),
            right=2,
        ),
        answer=Message(
            "The Hamming network, about nine digits in ten. By Hebb's rule, Hopfield's network "
            "recalls almost none, since the digits are too alike."
        ),
    )


def _boltzmann() -> Iterator[Step]:
    xor = _network("boltzmann")
    views = "distribution dreams hidden-pictures divergence"
    yield step(
        Message("Learning a distribution"),
        Message(
            "A **Boltzmann machine** learns how often each state occurs. The data are the four "
            "rows of XOR. The **divergence** is 0 when the machine's probabilities are the data's."
        ),
        scene(xor, f"{views} memory-explain", speed=3000),
        r"\Delta w = \eta\,(\langle h v \rangle_{\operatorname{data}}"
        r" - \langle h v \rangle_{\operatorname{model}})",
        notes=[
            Message(
                "Δw is the change of the weight w between a visible neuron v, which is a pixel, "
                "and a **hidden** neuron h, which is not. The brackets are averages."
            ),
            glossary.XOR,
            glossary.RATE,
        ],
        ask=Message("What probability should the state 011 reach?"),
        answer=Message(
            "0.25, like the other three patterns. The samples are random, so the machine's four "
            "probabilities wander between about 0.15 and 0.35."
        ),
        expects=NumberAnswer(0.25),
        play=RUN,
    )
    yield step(
        Message("Too few hidden neurons"),
        Message(
            "Any two pixels of XOR are independent, so only the hidden neurons can hold the rule. "
            "With one of them, the divergence stays near ln 2 = 0.69, as for random guessing."
        ),
        scene(xor.replace(hidden=1), views, "training", speed=3000),
        ask=Message("Change the settings until the machine learns the patterns."),
        answer=Message("Four hidden neurons are enough."),
        expects=Goal((Condition("outcome", "=", "solved"),), ("patterns",)),
        play=RUN,
    )
    yield step(
        Message("How many are needed?"),
        Message("Each point is the mean of several trainings, from different first weights."),
        scene(xor, "memory-patterns hidden-size"),
        ask=Message("Are eight hidden neurons much better than four?"),
        expects=yes_or_no(False),
        answer=Message("No. Both end below 0.1, where one or two do not."),
    )


CHAPTERS = {
    Message("Memory"): (
        BuiltInLesson(
            "bidirectional",
            Message("Bidirectional memory"),
            Message("Store pairs, and recall either half from the other."),
            _bidirectional,
            (1, "two-layers"),
        ),
        BuiltInLesson(
            "hamming",
            Message("Hamming network"),
            Message("Find the nearest pattern by counting and competing."),
            _hamming,
            (0, "maxnet"),
        ),
    ),
    Message("Stochastic and dynamic neurons"): (
        BuiltInLesson(
            "boltzmann",
            Message("Boltzmann machine"),
            Message("Teach stochastic neurons a distribution, and see what they generate."),
            _boltzmann,
            (0, "distribution"),
        ),
    ),
}
