"""Lessons on the order in which two-state neurons update."""

from collections.abc import Iterator

import numpy as np

from nnstudio.core.answers import (
    Condition,
    Goal,
    Intermediate,
    NumberAnswer,
    StateAnswer,
    choice,
    yes_or_no,
)
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.dynamics import Parallel, Sequential, Synchronous
from nnstudio.families.recurrent.edits import set_neurons, set_weights
from nnstudio.families.recurrent.fill import Fill
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step


def _three(*start: int) -> RecurrentSetup:
    return RecurrentSetup(Network([[0, -1, -3], [-1, 0, 2], [-3, 2, 0]]), np.array(start))


def random_network(size: int) -> RecurrentSetup:
    rng = np.random.default_rng(0)
    return RecurrentSetup(Network(Fill("random", size).weights(rng)), rng.choice([-1, 1], size))


def _by_hand() -> Iterator[Step]:
    setup, views = _three(1, 1, -1), "graph matrix explain"
    rule = r"u_i = \sum_j w_{ij} x_j, \quad x_i \leftarrow \operatorname{sign}(u_i)"
    yield step(
        Message("A neuron weighs its inputs"),
        Message(
            "Each neuron is +1 or −1. It adds up the others' states, each times a weight, and "
            "takes the sign of that **weighted sum**. The start is (+1, +1, −1)."
        ),
        scene(setup, views, speed=1),
        rule,
        notes=[
            glossary.STATE,
            glossary.WEIGHT,
            Message("{u} is the weighted sum of neuron i.", u="$u_i$"),
        ],
        ask=Message("Neuron 1 updates first. What is its weighted sum?"),
        expects=NumberAnswer(2, ("u₁",)),
        answer=Message("u₁ = −1·1 − 3·(−1) = 2, so it stays at +1."),
        play=1,
    )
    yield step(
        Message("The next neuron"),
        Message("In **sequential** dynamics one neuron updates at each tick."),
        scene(setup, views, speed=1, position=1),
        rule,
        notes=[
            glossary.TICK,
            Message(
                "Explain also shows each **bias** b, zero here, and the **energy** E, which this "
                "lesson does not need."
            ),
        ],
        ask=Message("What is the state once neuron 2 has updated?"),
        expects=StateAnswer([1, -1, -1]),
        intermediates=[Intermediate("u₂", NumberAnswer(-3))],
        answer=Message("u₂ = −1·1 + 2·(−1) = −3, so it flips to −1."),
        play=1,
    )
    yield step(
        Message("The end of a sweep"),
        Message("Neuron 3 sees the new state of neuron 2. Its tick completes one **sweep**."),
        scene(setup, views, speed=1, position=2),
        rule,
        notes=[glossary.SWEEP],
        ask=Message("What is the state once neuron 3 has updated?"),
        expects=StateAnswer([1, -1, -1]),
        intermediates=[Intermediate("u₃", NumberAnswer(-5))],
        answer=Message(
            "u₃ = −3·1 + 2·(−1) = −5, so it stays at −1. Every neuron now has the sign of its "
            "weighted sum, so nothing changes any more: (+1, −1, −1) is a **fixed point**."
        ),
        play=1,
    )
    yield step(
        Message("All eight starts"),
        Message("Three neurons have eight states. Trace one sweep from each of them on paper."),
        scene(setup, "graph matrix transitions state-graph", speed=1),
        ask=Message("How many fixed points are there?"),
        expects=NumberAnswer(2),
        answer=Message(
            "Two: (+1, −1, −1) and (−1, +1, +1). Four starts lead to each; they are its **basin**."
        ),
    )


def _two_cycles() -> Iterator[Step]:
    pair = RecurrentSetup(Network([[0, 1], [1, 0]]), np.array([1, -1]), Synchronous())
    yield step(
        Message("Two neurons that copy each other"),
        Message(
            "In **synchronous** dynamics all neurons update at once, each from the old state. "
            "These two are joined by a weight of +1, and start at (+1, −1)."
        ),
        scene(pair, "graph explain raster", "dynamics", 2),
        r"x(t+1) = \operatorname{sign}(W x(t))",
        notes=[
            Message("x(t) lists the states at **tick** t, and W is the matrix of weights."),
            glossary.SWEEP,
        ],
        ask=Message("Will they come to agree?"),
        expects=yes_or_no(False),
        answer=Message(
            "Never. They swap states at every tick: a **two-cycle**, or a cycle of period 2."
        ),
        play=RUN,
    )
    three = _three(1, 1, 1).replace(dynamics=Synchronous())
    yield step(
        Message("The energy"),
        Message(
            "These weights are symmetric. If the three neurons took turns, the **energy** E would "
            "never rise. Here they update together, from E = 2."
        ),
        scene(three, "graph explain energy", speed=1),
        r"E = {-}\frac{1}{2} \sum_{i,j} w_{ij} x_i x_j",
        notes=[
            glossary.STATE,
            glossary.WEIGHT,
            glossary.SYMMETRIC,
            Message("Step 4 explains the plot's **pair energy**."),
        ],
        ask=Message("What is E after one tick?"),
        expects=NumberAnswer(4, ("E",)),
        answer=Message("It rises to 4, as the state goes from (+1, +1, +1) to (−1, +1, −1)."),
        play=1,
    )
    yield step(
        Message("Where every start goes"),
        Message("Updated in turn, this network has two fixed points and no cycle."),
        scene(three, "graph state-graph transitions", "dynamics", 1),
        notes=[glossary.FIXED_POINT],
        ask=Message("What changes when it is updated synchronously?"),
        expects=choice(
            Message("Nothing changes"),
            Message("Two-cycles appear"),
            Message("The fixed points vanish"),
            right=1,
        ),
        answer=Message(
            "Both fixed points remain, but four of the eight starts now end in a two-cycle."
        ),
    )
    yield step(
        Message("Never longer than two"),
        Message(
            "With symmetric weights, the **pair energy** E₂ of two successive states never rises. "
            "So the run ends at a fixed point or in a two-cycle. Here are 100 neurons with random "
            "symmetric weights."
        ),
        scene(random_network(100).replace(dynamics=Synchronous()), "states energy", speed=5),
        r"E_2 = {-}\sum_{i,j} w_{ij}\, x_i(t+1)\, x_j(t)",
        ask=Message("Will none of them keep flipping, a few, or many?"),
        expects=choice(Message("None of them"), Message("A few"), Message("Many"), right=2),
        answer=Message("Many: 64 in this network. The others come to rest."),
        play=RUN,
    )
    yield step(
        Message("Make it cycle"),
        Message("These three neurons update one at a time, and come to rest."),
        scene(_three(1, 1, 1), "graph states", "dynamics", speed=2),
        ask=Message("Without changing a weight, make the run cycle with period 2."),
        expects=Goal((Condition("period", "=", 2),), ("network.weights",)),
        answer=Message("From this start, synchronous updating does it."),
    )


def _settling() -> Iterator[Step]:
    yield step(
        Message("A flip lowers the energy"),
        Message(
            "These neurons update one at a time. The weights are symmetric, and no neuron is "
            "linked to itself. A neuron flips only to the sign of its weighted sum, so the energy "
            "falls."
        ),
        scene(_three(1, 1, -1), "graph explain energy", speed=1, position=1),
        r"\Delta E = {-}u_i \, \Delta x_i",
        notes=[
            glossary.STATE,
            glossary.FIELD,
            glossary.ENERGY,
            Message("Δ means a change."),
            glossary.SYMMETRIC,
        ],
        ask=Message(
            "E is 0. Neuron 2 is at +1, and its weighted sum is −3. What is E after it updates?"
        ),
        expects=NumberAnswer(-6, ("E",)),
        intermediates=[Intermediate("Δx", NumberAnswer(-2))],
        answer=Message("It flips, so Δx = −2, and E falls to −6."),
        play=1,
    )
    yield step(
        Message("A larger network"),
        Message("Here 100 neurons with random symmetric weights update one at a time."),
        scene(random_network(100), "states energy", "dynamics", 150),
        notes=[glossary.SWEEP],
        ask=Message("Can the network return to a state that it has left?"),
        expects=yes_or_no(False),
        answer=Message(
            "No: its energy would have to rise again. There are only finitely many states, so "
            "it comes to rest."
        ),
        play=RUN,
    )
    backwards = _three(1, 1, 1).replace(dynamics=Sequential((2, 1, 0)))
    yield step(
        Message("Another order"),
        Message("From (+1, +1, +1), the order 1, 2, 3 ends at (−1, +1, +1)."),
        scene(backwards, "graph explain energy", "dynamics", 2),
        ask=Message("Where does the order 3, 2, 1 end?"),
        expects=StateAnswer([1, -1, -1]),
        answer=Message("At (+1, −1, −1). Every order settles, but not always on the same state."),
        play=RUN,
    )
    restless = set_weights(_three(1, 1, -1).replace(no_self_links=False), {(0, 0): -5})
    yield step(
        Message("A self-link"),
        Message(
            "A **self-link** is a weight from a neuron to itself. Here neuron 1 has a self-link of "
            "−5. The weights are still symmetric."
        ),
        scene(restless, "graph matrix explain raster", "weights", 3),
        ask=Message("Does the network still settle?"),
        expects=yes_or_no(False),
        answer=Message(
            "No. The self-link outweighs the other inputs, so neuron 1 flips at every turn. The "
            "guarantee needs self-links of zero or more."
        ),
        play=RUN,
    )


def _parallel() -> Iterator[Step]:
    weights = [[0, -4, 1, 4], [-4, 0, 2, 4], [1, 2, 0, -4], [4, 4, -4, 0]]
    setup = RecurrentSetup(Network(weights), -np.ones(4), Parallel(((0, 1), (2, 3))))
    yield step(
        Message("Between the two"),
        Message(
            "In **parallel** dynamics a block of neurons updates at each tick: here 1 and 2, then "
            "3 and 4. With these symmetric weights, updating one neuron at a time would settle, "
            "and updating all at once would give a period of at most 2."
        ),
        scene(setup, "graph schedule raster", speed=3),
        notes=[glossary.TICK, glossary.SWEEP, glossary.SYMMETRIC],
        ask=Message("Is the period here at most 2 as well?"),
        expects=yes_or_no(False),
        answer=Message("No, it is 4 sweeps. Neither guarantee applies to these blocks."),
        play=RUN,
    )
    yield step(
        Message("Side by side"),
        Message("One network and one start, under all three kinds of dynamics."),
        scene(setup, "compare", speed=3),
        notes=[glossary.IN_TURN_OR_AT_ONCE, glossary.ENERGY],
    )
    unlinked = set_weights(setup, {(0, 1): 0, (2, 3): 0}).replace(start=np.array([-1, -1, -1, 1]))
    yield step(
        Message("Blocks without inner links"),
        Message("Now the weights inside each block, w₁₂ and w₃₄, are zero."),
        scene(unlinked, "graph matrix energy", speed=2),
        ask=Message("Can it still cycle?"),
        expects=yes_or_no(False),
        answer=Message(
            "No. Unlinked neurons do not see each other, so updating them together is the same "
            "as updating them in turn."
        ),
        play=RUN,
    )
    yield step(
        Message("On average"),
        Message(
            "Take random symmetric networks of 64 neurons, and let the blocks grow from one "
            "neuron to all of them."
        ),
        scene(setup, "experiments", options={"experiments": {"kind": "block-size", "repeats": 40}}),
        ask=Message("What share of the neurons cycles when a block is half the network?"),
        expects=choice(
            Message("A few in a hundred"),
            Message("About a quarter"),
            Message("About half"),
            right=0,
        ),
        answer=Message(
            "A few in a hundred, against about half in synchronous dynamics. Fewer neurons cycle, "
            "though their cycles can be longer."
        ),
    )


def _ties() -> Iterator[Step]:
    weights = [[0, 1, -1, -4], [1, 0, -2, 1], [-1, -2, 0, 3], [-4, 1, 3, 0]]
    keep = RecurrentSetup(Network(weights), np.array([1, 1, 1, -1]), Synchronous())
    up = set_neurons(keep, tie="up")
    yield step(
        Message("A weighted sum of zero"),
        Message(
            "A **tie** is a weighted sum of exactly zero, and courses differ on what follows. "
            "Here the neuron **keeps** its state. All four update together, from (+1, +1, +1, −1)."
        ),
        scene(keep, "graph matrix explain", speed=1),
        r"u_i = 0 \;\Rightarrow\; x_i \leftarrow x_i",
        notes=[glossary.STATE, glossary.FIELD, glossary.FIXED_POINT],
        ask=Message("One of them has a tie. What is the next state?"),
        expects=StateAnswer([1, -1, -1, -1]),
        intermediates=[Intermediate("u₄", NumberAnswer(0))],
        answer=Message(
            "Neuron 4: u₄ = −4 + 1 + 3 = 0. The next state is (+1, −1, −1, −1), and the run ends "
            "at a fixed point."
        ),
        play=1,
    )
    yield step(
        Message("Another convention"),
        Message("The same network and start, but now a tie gives +1."),
        scene(up, "graph matrix raster", "neurons", 1),
        r"u_i = 0 \;\Rightarrow\; x_i \leftarrow {+}1",
        notes=[glossary.SWEEP],
        ask=Message("Does the run end in the same way?"),
        expects=yes_or_no(False),
        answer=Message("No. It goes to (+1, −1, −1, +1), and never comes to rest."),
        play=RUN,
    )
    yield step(
        Message("The whole picture changes"),
        Message(
            "Keeping the state gives two fixed points and three two-cycles. Check the convention "
            "before you compare your answer with a book's."
        ),
        scene(up, "graph state-graph attractors", "neurons", 1),
        notes=[glossary.TWO_CYCLE],
        ask=Message("How many cycles are there when a tie gives +1?"),
        expects=NumberAnswer(1),
        answer=Message("One, and 7 of the 16 starts end in it."),
    )


LESSONS = (
    BuiltInLesson(
        "by-hand",
        Message("One step by hand"),
        Message("Weighted sums, signs and fixed points in a network of three neurons."),
        _by_hand,
        (1, "graph"),
    ),
    BuiltInLesson(
        "two-cycles",
        Message("Synchronous two-cycles"),
        Message("Neurons that update together can swing for ever."),
        _two_cycles,
        (2, "state-graph"),
    ),
    BuiltInLesson(
        "settling",
        Message("Why sequential updating settles"),
        Message("The energy argument, and the conditions that it needs."),
        _settling,
        (1, "energy"),
    ),
    BuiltInLesson(
        "parallel",
        Message("Parallel updating"),
        Message("Blocks of neurons, and cycles longer than two."),
        _parallel,
        (0, "raster"),
    ),
    BuiltInLesson(
        "ties",
        Message("Ties"),
        Message("What a weighted sum of zero does depends on the convention."),
        _ties,
        (2, "state-graph"),
    ),
)
