"""A setup's network before training."""

from nnstudio.families.layered.network import random_weights
from nnstudio.families.layered.objective import Learner
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.first_network import placed_network
from nnstudio.families.layered.setup import LearningSetup


def first_network(setup: LearningSetup, seed: int) -> Learner:
    if isinstance(setup.design, Radial):  # its centres are placed in the split, scaled data
        return placed_network(setup, seed)
    flat = setup.start
    if flat is None:
        flat = random_weights(setup.sizes, setup.design.spread, seed)
    return setup.design.network(setup.data, flat)
