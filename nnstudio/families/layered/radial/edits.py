"""Edits of a radial network's centres."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.noise import denoised
from nnstudio.core.values import replace_at
from nnstudio.families.layered.edits import with_trainer
from nnstudio.families.layered.frame import LearningFrame
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.network import RadialNetwork
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers.radial import Growing, LeastSquares


def own_centres(frame: LearningFrame) -> Floats:
    """Those of the neurons that are there, in the data's own units."""
    network = cast(RadialNetwork, frame.network)
    scale = frame.problem.input_scale
    return denoised(scale.undone(network.centres[network.present]), np.abs(scale.centre))


def with_centres(setup: LearningSetup, centres: Floats, width: float = 0.0) -> LearningSetup:
    """Exactly these. A grown network stops growing, and keeps its `width`."""
    design = cast(Radial, setup.design).replace(placement="typed", centres=centres)
    if isinstance(setup.trainer, Growing):
        trainer = LeastSquares(setup.trainer.decay)
        return setup.replace(design=design.replace(width=width or design.width), trainer=trainer)
    return setup.replace(design=design)


def moved(centres: Floats, neuron: int, axes: Sequence[int], place: Sequence[float]) -> Floats:
    centres = np.array(centres)
    centres[neuron, list(axes)] = place
    return centres


def with_setting(setup: LearningSetup, name: str, value: Any) -> LearningSetup:
    """Growing is a trainer as well as a way to place the centres, so the two change together."""
    if name == "placement" and (value == "grown") != isinstance(setup.trainer, Growing):
        setup = with_trainer(setup, Growing if value == "grown" else LeastSquares)
    return replace_at(setup, f"design.{name}", value)
