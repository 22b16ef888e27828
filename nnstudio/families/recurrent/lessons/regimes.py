"""Lessons on graded neurons, continuous time and asymmetric weights."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content.examples import four_regimes
from nnstudio.core.answers import (
    NumberAnswer,
    choice,
    yes_or_no,
)
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.dynamics import ContinuousTime, Sequential, Synchronous
from nnstudio.families.recurrent.edits import set_neurons
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.lesson import Step
from nnstudio.project.scene import Scene
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step


def _four_regimes() -> Iterator[Step]:
    setup = four_regimes().recurrent

    def at(gain: float) -> Scene:
        return scene(set_neurons(setup, gain=gain), "graph portrait traces", "neurons", 40)

    yield step(
        Message("A low gain"),
        Message(
            "Four neurons with states between −1 and 1 update in two blocks: 1 and 2, then 3 and "
            "4. The weights are symmetric, and only the gain g will change. At g = 0.3 the state "
            "comes to rest: the regime is **stationary**."
        ),
        at(0.3),
        r"x_i \leftarrow \tanh(g\, u_i)",
        notes=[glossary.STATE, glossary.FIELD, glossary.GAIN, glossary.SYMMETRIC],
        play=RUN,
    )
    yield step(
        Message("Gain 0.5"),
        glossary.LYAPUNOV,
        at(0.5),
        r"|\delta x(t)| \approx |\delta x(0)|\, e^{\lambda t}",
        notes=[Message("δx(t) is the disturbance after t sweeps."), glossary.SWEEP],
        ask=Message("The state keeps moving. Must it repeat?"),
        expects=yes_or_no(False),
        answer=Message(
            "No. It fills a closed curve and never repeats, with λ = 0: it is **quasi-periodic**."
        ),
        play=RUN,
    )
    yield step(
        Message("Gain 0.9"),
        Message("The neurons are steeper still."),
        at(0.9),
        ask=Message("Does the motion become more irregular?"),
        expects=yes_or_no(False),
        answer=Message("No. It locks into a cycle of 6 sweeps, with λ < 0: it is **periodic**."),
        play=RUN,
    )
    yield step(
        Message("Gain 1.2"),
        Message("Two runs begin a billionth apart."),
        scene(setup, "graph twins portrait", "neurons", 40),
        ask=Message("Do they stay together?"),
        expects=yes_or_no(False),
        answer=Message(
            "No. With λ ≈ 0.3 the gap grows about tenfold every seven or eight sweeps, until the "
            "runs are unrelated: the regime is **chaotic**."
        ),
        play=RUN,
    )
    yield step(
        Message("All gains at once"),
        Message(
            "The **bifurcation diagram** shows where the run ends at each gain, always from the "
            "same start. Find the four regimes, and click one to run it."
        ),
        scene(setup, "bifurcation portrait", speed=40),
    )
    yield step(
        Message("One neuron at a time"),
        Message("The same weights and gain 1.2, but the neurons update one at a time."),
        scene(setup.replace(dynamics=Sequential()), "graph portrait energy", "dynamics", 8),
        notes=[glossary.ENERGY],
        ask=Message("Which regime is it now?"),
        expects=choice(
            Message("Stationary"),
            Message("Periodic"),
            Message("Quasi-periodic"),
            Message("Chaotic"),
            right=0,
        ),
        answer=Message("Stationary. The chaos came from linked neurons that updated together."),
        play=RUN,
    )


def _continuous_time() -> Iterator[Step]:
    network = Network([[0, 1], [1, 0]], activation="arctan", gain=1.4)
    setup = RecurrentSetup(network, np.array([0.9, -0.4]), ContinuousTime())
    yield step(
        Message("Neurons with inertia"),
        Message(
            "In continuous time each neuron's **potential** u moves gradually towards the weighted "
            "sum of its inputs. These two excite each other, at gain 0.7. Click the plane to start "
            "anywhere."
        ),
        scene(set_neurons(setup, gain=0.7), "phase-plane traces", speed=60),
        r"\tau \frac{du_i}{dt} = {-}u_i + \sum_j w_{ij} f(g u_j)",
        notes=[
            Message("t is time, and τ is the inertia."),
            glossary.WEIGHT,
            Message("The **activation** f is an arctangent, scaled to lie between −1 and 1."),
            glossary.GAIN,
        ],
        play=RUN,
    )
    yield step(
        Message("A higher gain"),
        Message("At gain 0.7 every start led to zero. Now the gain is 1.4."),
        scene(setup, "phase-plane energy", "neurons", 60),
        notes=[glossary.ENERGY],
        ask=Message("Where does the network come to rest?"),
        expects=choice(
            Message("Still at zero"),
            Message("At one of two other points"),
            Message("Nowhere"),
            right=1,
        ),
        answer=Message(
            "With both outputs at +0.573, or both at −0.573, depending on the start. Zero has "
            "become a **saddle**: it attracts along one line and repels along another."
        ),
        play=RUN,
    )
    yield step(
        Message("The critical gain"),
        Message("Near zero, f(gu) is almost equal to gu. Let both potentials equal u."),
        scene(setup, "graph bifurcation", speed=60),
        r"\tau \frac{du}{dt} \approx (g - 1)\, u",
        ask=Message("At what gain does zero lose its stability?"),
        expects=NumberAnswer(1, ("g",)),
        answer=Message("At g = 1. The diagram follows the branch that this start leads to."),
    )
    yield step(
        Message("Time in steps"),
        Message(
            "With symmetric weights and an increasing, bounded activation, continuous time always "
            "settles. Now time goes in steps, and both neurons of the same network update at once."
        ),
        scene(setup.replace(dynamics=Synchronous()), "portrait traces", "dynamics", 3),
        notes=[glossary.SYMMETRIC],
        ask=Message("Does it still settle?"),
        expects=yes_or_no(False),
        answer=Message("Not from this start: it swings between two states for ever."),
        play=RUN,
    )


def _asymmetry() -> Iterator[Step]:
    chase = RecurrentSetup(Network([[0, 1], [-1, 0]]), np.array([1, 1]), symmetric=False)
    yield step(
        Message("A chase"),
        Message("Neuron 1 copies neuron 2, but neuron 2 opposes neuron 1. They update in turn."),
        scene(chase, "graph matrix explain raster", "weights", 2),
        r"w_{12} = {+}1, \quad w_{21} = {-}1",
        notes=[glossary.WEIGHT, glossary.SYMMETRIC],
        ask=Message("Is there a state that satisfies both?"),
        expects=yes_or_no(False),
        answer=Message(
            "No, so they go round all four. With symmetric weights an **energy** would fall at "
            "each flip, until they came to rest. Here there is none."
        ),
        play=RUN,
    )
    ring = Network([[0, 0, -1], [-1, 0, 0], [0, -1, 0]], activation="tanh", gain=4)
    clock = RecurrentSetup(ring, np.array([0.1, 0, 0]), ContinuousTime(), symmetric=False)
    yield step(
        Message("A ring in continuous time"),
        Message(
            "Each of three neurons inhibits the next, one way round, at gain 4. Their outputs now "
            "change gradually, with inertia."
        ),
        scene(clock, "graph portrait traces", "neurons", 100),
        notes=[glossary.GAIN],
        ask=Message("Does inertia bring them to rest?"),
        expects=yes_or_no(False),
        answer=Message("Not at this gain. They approach a steady oscillation, a **limit cycle**."),
        play=RUN,
    )
    yield step(
        Message("The ring at a lower gain"),
        Message("The same ring, with the gain lowered from 4 to 1.5."),
        scene(set_neurons(clock, gain=1.5), "graph portrait traces", "neurons", 100),
        ask=Message("Can an asymmetric network settle?"),
        expects=yes_or_no(True),
        answer=Message(
            "Yes: below gain 2 this one does. Without symmetry, rest is possible but not "
            "guaranteed."
        ),
        play=RUN,
    )
    waves = RecurrentSetup(
        Network([[0, 1], [1, 0]], activation="sin", gain=3), np.array([0.3, 0.2])
    )
    yield step(
        Message("Another activation"),
        Message(
            "These weights are symmetric, and the neurons update in turn. But the **activation**, "
            "which turns a weighted sum into a state, is a sine."
        ),
        scene(waves, "graph portrait traces", "neurons", 30),
        r"x_i \leftarrow \sin(3 u_i)",
        notes=[glossary.STATE, glossary.FIELD],
        ask=Message("Is rest guaranteed?"),
        expects=yes_or_no(False),
        answer=Message(
            "No, this run is chaotic. Symmetry alone is not enough: the activation must also be "
            "**monotone**, never falling as the weighted sum rises."
        ),
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "four-regimes",
        Message("Four regimes in one network"),
        Message("Rest, quasi-periodicity, a cycle and chaos, as the gain rises."),
        _four_regimes,
        (4, "bifurcation"),
    ),
    BuiltInLesson(
        "continuous-time",
        Message("Continuous time"),
        Message("A phase plane on which one attractor becomes two."),
        _continuous_time,
        (1, "phase-plane"),
    ),
    BuiltInLesson(
        "asymmetry",
        Message("What breaks without symmetry"),
        Message("Cycles and chaos where the energy argument fails."),
        _asymmetry,
        (1, "portrait"),
    ),
)
