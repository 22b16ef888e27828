"""This family's entries in the Networks menu."""

from functools import partial

from nnstudio.content.learning_projects import built_in, with_method
from nnstudio.core.dataset import Dataset
from nnstudio.core.family import ReadyNetwork
from nnstudio.core.messages import Message
from nnstudio.families.layered.edits import as_adaline, suited_setup
from nnstudio.families.layered.methods import METHODS
from nnstudio.families.layered.setup import LearningSetup

_NAMES = {
    "backprop": Message("Multilayer perceptron (backpropagation)"),
    "widrow-hoff": Message("Stochastic neuron (Widrow-Hoff)"),
}


def _ready(method: str, present: LearningSetup) -> LearningSetup:
    """On the user's own data, or else on the data that shows the method best."""
    if present.source is None and METHODS[method].can_learn(present.data):
        return with_method(present, method)
    return built_in(METHODS[method].first_data, method)


def _adaline(present: LearningSetup) -> LearningSetup:
    return as_adaline(_ready("widrow-hoff", present))


def setup_for(data: Dataset) -> LearningSetup:
    """For data that comes from another workspace."""
    return suited_setup(data)


NETWORKS = [
    ReadyNetwork(_NAMES.get(key, method.label), partial(_ready, key))
    for key, method in METHODS.items()
]
NETWORKS.insert(1, ReadyNetwork(Message("Adaline (delta rule)"), _adaline))
