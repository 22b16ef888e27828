"""Other patterns, cues or first weights for each student."""

import numpy as np
from numpy.random import Generator

from nnstudio.core.messages import InputError
from nnstudio.core.work import Work
from nnstudio.families.recurrent.two_layer.boltzmann import BoltzmannMachine
from nnstudio.families.recurrent.two_layer.edits import drawn_cue, with_layer
from nnstudio.families.recurrent.two_layer.engine import MemoryEngine
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.setup import MemorySetup, noisy
from nnstudio.families.recurrent.variants import random_patterns
from nnstudio.teaching.variants import Variants


def variable_parts(setup: MemorySetup) -> tuple[str, ...]:
    return ("weights", "patterns") if setup.trains else ("patterns", "start")


def check(setup: MemorySetup, plan: Variants) -> None:
    if problem := setup.problem:
        raise InputError(problem)
    if plan.varied not in variable_parts(setup):
        raise InputError("The variants of this network cannot differ in that way.")


def variant(setup: MemorySetup, plan: Variants, seed: int, rng: Generator) -> MemorySetup:
    varied = setup
    if plan.varied == "patterns":
        for side, letter in (("left", "p"), ("right", "q"))[: 1 + setup.paired]:
            varied = with_layer(varied, side, random_layer(setup.layer(side), letter, rng))
    if setup.trains:
        own = plan.varied == "weights" or plan.starts
        drawn = BoltzmannMachine.random(setup.patterns.size, setup.hidden, int(rng.integers(2**31)))
        first = drawn if own else setup.first_machine(seed)
        return varied.replace(start=first.replace(weights=first.weights.round(2) + 0.0))
    if plan.varied == "start" or plan.starts:
        share = (setup.cued.pixels != setup.cue_pixels(seed)).mean(axis=1).min()
        share = max(share, 1 / setup.cued.size)
        return drawn_cue(varied, noisy(rng.choice(varied.cued.pixels), share, rng))
    return drawn_cue(varied, varied.cue_pixels(seed))


def random_layer(model: LayerPatterns, letter: str, rng: Generator) -> LayerPatterns:
    return LayerPatterns(
        tuple(f"{letter}{k + 1}" for k in range(model.count)),
        random_patterns(model.count, model.size, rng),
        model.grid,
        "rows" if model.form == "rows" else "pictures",
    )


def is_idle(setup: MemorySetup, seed: int) -> Work[bool]:
    """Whether no neuron would change."""
    yield
    if setup.trains:
        return False
    recall = setup.memory().recall(setup.cue_pixels(seed), setup.cue.side)
    return not np.ptp(recall.energies) if setup.paired else recall.steps == 1


def ending(setup: MemorySetup, seed: int) -> Work[tuple[object, ...]]:
    """The outcome, and roughly how many steps there are to work."""
    engine = MemoryEngine(setup, seed)
    facts = yield from engine.concluding()
    return facts["outcome"], engine.position.bit_length()


def affordable_endings(setup: MemorySetup) -> int:
    return 3 if setup.trains else 60
