"""A setup's network before training."""

from nnstudio.core.work import Work, finished
from nnstudio.families.layered.network import random_weights
from nnstudio.families.layered.objective import Learner
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.first_network import placing_network
from nnstudio.families.layered.setup import LearningSetup


def first_network(setup: LearningSetup, seed: int) -> Learner:
    return finished(making_first_network(setup, seed))


def making_first_network(setup: LearningSetup, seed: int) -> Work[Learner]:
    if isinstance(setup.design, Radial):  # its centres are placed in the split, scaled data
        return (yield from placing_network(setup, seed))
    flat = setup.start
    if flat is None:
        flat = random_weights(setup.sizes, setup.design.spread, seed)
    return setup.design.network(setup.data, flat)
