"""Other weights, patterns or starts for each student."""

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError
from nnstudio.core.similar import similar_numbers
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.memory.edits import cue, with_noise
from nnstudio.families.recurrent.memory.patterns import Pattern, stacked
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.teaching.variants import TRIES, Variants

MAX_NEURONS = 400


def variable_parts(setup: RecurrentSetup) -> tuple[str, ...]:
    """The most natural first."""
    return ("patterns", "start", "weights") if setup.memory.stored else ("weights", "start")


def check(setup: RecurrentSetup, plan: Variants) -> None:
    if plan.varied not in variable_parts(setup):
        raise InputError("There are no stored patterns to vary.")
    if setup.network.size > MAX_NEURONS:
        raise InputError("Variants have at most {limit} neurons.", limit=MAX_NEURONS)


def variant(setup: RecurrentSetup, plan: Variants, _seed: int, rng: Generator) -> RecurrentSetup:
    varied = setup
    if plan.varied == "weights":
        varied = _with_other_weights(setup, rng)
    elif plan.varied == "patterns":
        drawn = _random_patterns(len(setup.memory.stored), setup.network.size, rng)
        patterns = [Pattern(f"p{k + 1}", pixels) for k, pixels in enumerate(drawn)]
        memory = setup.memory.replace(patterns=patterns, weights_from="pending", errors=())
        varied = setup.replace(memory=memory)
    if plan.varied != "start" and not plan.starts:
        return varied
    if not (stored := varied.memory.stored):
        return edits.random_start(varied, rng)
    return cue(varied, with_noise(stored[rng.integers(len(stored))].pixels, _flips(setup), rng))


def _random_patterns(count: int, size: int, rng: Generator) -> Floats:
    """None is another or its inverse, unless there are too many for that."""
    for _ in range(TRIES if count <= size else 1):
        patterns = rng.choice([-1.0, 1.0], (count, size))
        if len(np.unique(patterns * patterns[:, :1], axis=0)) == count:
            break
    return patterns


def _flips(setup: RecurrentSetup) -> int:
    """As many as the lecturer's start has or, if that is no noisy pattern, a tenth."""
    size, picture = setup.network.size, np.sign(edits.to_bipolar(setup.network, setup.start))
    flips = int((stacked(setup.memory.stored, size) != picture).sum(axis=1).min())
    return flips or max(1, size // 10)


def _with_other_weights(setup: RecurrentSetup, rng: Generator) -> RecurrentSetup:
    """Absent links stay absent and symmetry stays, so that the same guarantees hold."""
    network = setup.network
    linked = network.weights != 0 if network.weights.any() else ~np.eye(network.size, dtype=bool)
    weights = similar_numbers(network.weights, rng) * linked
    if network.matrix.symmetric:
        weights = np.triu(weights) + np.triu(weights, 1).T
    np.fill_diagonal(weights, np.abs(weights.diagonal()) * np.sign(network.weights.diagonal()))
    bias = similar_numbers(network.bias, rng) * (network.bias != 0)
    setup = edits.set_bias(edits.set_matrix(setup, weights + 0.0), bias + 0.0)
    return setup.replace(memory=setup.memory.replace(patterns=()))
