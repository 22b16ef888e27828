"""A run epoch by epoch, from the weights that its history has kept."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.dataset import Dataset
from nnstudio.core.work import Work
from nnstudio.families.layered.checkpoint import LearningCheckpoint
from nnstudio.families.layered.frame import LearningFrame
from nnstudio.families.layered.history import EPOCH, ERROR
from nnstudio.families.layered.layer_objective import LayerObjective

MOST_WEIGHTS = 100
MOST_OUTPUTS = 64  # of all the training patterns together


@dataclass(frozen=True, eq=False)
class EpochTable:
    """Each array has an entry for each epoch. Epoch 0 is the start."""

    epochs: Integers
    weights: Floats  # at the end of the epoch
    errors: Floats  # as the run recorded them
    outputs: Floats | None  # of those weights, by pattern and neuron. None if they are too many


def epoch_table(frame: LearningFrame, checkpoint: LearningCheckpoint) -> Work[EpochTable]:
    """Both are of the same moment. After early stopping, the frame has earlier weights."""
    history = frame.history
    kept = {k * history.path_stride: weights for k, weights in enumerate(history.path)}
    if len(history.recent) > 1:  # thinning may have passed over the latest epoch
        kept.setdefault(frame.epoch, checkpoint.progress.state["safe"])
    if checkpoint.overflowed and frame.epoch:
        kept.pop(frame.epoch, None)  # it holds the weights of the epoch before
    recorded = dict(frame.curve[:, [EPOCH, ERROR]].tolist())
    epochs = [epoch for epoch in kept if epoch in recorded]
    weights = np.array([kept[epoch] for epoch in epochs])
    errors = np.array([recorded[epoch] for epoch in epochs])
    outputs = yield from _outputs(frame, weights)
    return EpochTable(np.array(epochs), _tidied(weights), errors, outputs)


def _outputs(frame: LearningFrame, path: Floats) -> Work[Floats | None]:
    task = frame.task
    if not isinstance(task.data, Dataset) or len(task.data) * task.network.sizes[-1] > MOST_OUTPUTS:
        return None
    probe, outputs = cast(LayerObjective, task.objective()), []
    for weights in path:
        probe.set_weights(weights)
        outputs.append(probe.last_layer("outputs"))
        yield
    return np.array(outputs)


def _tidied(weights: Floats) -> Floats:
    """Three steps of 0.3 make 0.9, as they do by hand, and not 0.8999999999999999."""
    rounded = weights.round(8)
    return np.where(np.isclose(rounded, weights, rtol=1e-12, atol=0), rounded, weights) + 0.0
