"""This family's entries in the Networks menu."""

import numpy as np

from nnstudio.content.examples import four_regimes, has_own_patterns, noisy_letter
from nnstudio.core.family import ReadyNetwork
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.dynamics import ContinuousTime, Synchronous
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.two_layer.edits import example_of, into_hopfield
from nnstudio.project.project import Project

_GRADED = Network([[0, 1], [1, 0]], activation="arctan", gain=1.4)
_STOCHASTIC = Network(
    [[0, 1, -0.5], [1, 0, 0.5], [-0.5, 0.5, 0]], [0.2, 0, -0.1], activation="stochastic"
)


def _compared(project: Project) -> RecurrentSetup | None:
    """Coming from another memory: with the user's own patterns, from here or else from there."""
    if project.workspace != "memories":
        return None
    if has_own_patterns(project.recurrent):
        return project.recurrent
    if example_of(project.memories) or not project.memories.patterns.count:
        return None
    return into_hopfield(RecurrentSetup.default(), project.memories.patterns)


NETWORKS = (
    ReadyNetwork(Message("Hopfield memory"), lambda _: noisy_letter().recurrent, 50, _compared),
    ReadyNetwork(Message("Hopfield network, asynchronous"), lambda _: RecurrentSetup.default(), 2),
    ReadyNetwork(
        Message("Hopfield network, synchronous"),
        lambda _: RecurrentSetup.default().replace(dynamics=Synchronous(), start=np.ones(3)),
        2,
    ),
    ReadyNetwork(
        Message("Hopfield network in continuous time"),
        lambda _: RecurrentSetup(_GRADED, np.array([0.9, -0.6]), ContinuousTime()),
    ),
    ReadyNetwork(Message("Chaotic network"), lambda _: four_regimes().recurrent),
    ReadyNetwork(
        Message("Hopfield network, stochastic"), lambda _: RecurrentSetup(_STOCHASTIC, np.ones(3))
    ),
)
