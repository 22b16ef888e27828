"""A setup's radial network before training: its centres placed among the training patterns."""

from typing import Any, cast

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.values import same
from nnstudio.core.work import Work
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.radial import placing
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.network import RadialNetwork
from nnstudio.families.layered.setup import LearningSetup

_FOR_SPACING = 50  # centres at most, whose spacing gives a growing network its width
_latest: list[tuple[tuple[Any, ...], Floats]] = []  # so that a new width repeats no k-means


def placing_network(setup: LearningSetup, seed: int) -> Work[RadialNetwork]:
    design, blank = cast(Radial, setup.design), setup.blank_network()
    network: RadialNetwork = blank if setup.start is None else blank.with_flat(setup.start)
    placed = yield from _remembered_centres(setup, seed)
    alike = design.placement in ("every", "grown")
    placed_widths = placing.widths_for(placed, design.width, design.factor, alike)
    if design.placement == "grown":
        return network.replace(next_width=float(placed_widths[0]))
    centres, widths = np.zeros(network.centres.shape), np.zeros(design.neurons)
    centres[: len(placed)], widths[: len(placed)] = placed, placed_widths
    return network.with_neurons(centres, widths)


def _remembered_centres(setup: LearningSetup, seed: int) -> Work[Floats]:
    design = cast(Radial, setup.design)
    sources = setup.data, setup.preparation, seed, design.placement, design.neurons, design.centres
    for known, centres in list(_latest):
        if same(known, sources):
            return centres
    centres = yield from _centres(setup, design, seed)
    _latest[:] = [(sources, centres), *_latest[:1]]  # an experiment may be placing others meanwhile
    return centres


def _jumps(data: Dataset) -> bool:
    """Whether it is a curve at even steps that crosses most of its range in one of them."""
    if data.inputs.shape[1] > 1 or len(data) < 3:
        return False
    order = np.argsort(data.inputs[:, 0])
    steps, changes = np.diff(data.inputs[order, 0]), np.abs(np.diff(data.targets[order], axis=0))
    even = np.ptp(steps) < 0.01 * steps.mean()
    return bool(even and changes.max() > 0.75 * np.ptp(data.targets))


def _centres(setup: LearningSetup, design: Radial, seed: int) -> Work[Floats]:
    problem = problem_of(setup, seed)
    inputs, count = problem.training.inputs, design.neurons
    match design.placement:
        case "typed":
            return problem.input_scale.applied(cast(Floats, design.centres))
        case "every":
            return inputs
        case "random":
            return placing.random_centres(inputs, count, seed)
        case "rarer":
            targets = problem.data.targets[problem.training_rows, 0]
            return inputs[targets == placing.rarer_output(problem.data)]
        case "grown" if count >= len(inputs) and _jumps(problem.training):
            return inputs  # only neurons as narrow as the points' spacing can follow a jump
        case "grown":
            count = min(_FOR_SPACING, len(inputs), round(2 * len(inputs) ** 0.5))
            seed = 0  # growth has no chance in it, so its width must have none
    return (yield from placing.clustering(inputs, count, seed))
