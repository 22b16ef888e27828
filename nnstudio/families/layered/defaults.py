"""Networks and stops that suit some data, which trainers build their own defaults on."""

import numpy as np

from nnstudio.core.dataset import Data, Dataset
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.stop import CROSS_ENTROPY_GOAL, Stop

ENOUGH_TO_SPLIT = 40  # patterns
ENOUGH_TO_VALIDATE = 60
VALIDATION_SHARE = 0.15
INTERLEAVED_LAYERS = (16, 16)


def suited_epochs(data: Data) -> int:
    rows = len(data)
    return (
        5000 if rows < ENOUGH_TO_SPLIT else 300 if rows <= 1000 else 100 if rows <= 10_000 else 30
    )


def suited_stop(data: Dataset) -> Stop:
    return Stop(CROSS_ENTROPY_GOAL if data.binary else 0.01, suited_epochs(data))


def suited_patience(stop: Stop) -> int:
    """It is long, so as to outlast a plateau. The best weights are kept however long it is."""
    return max(10, stop.last_epoch // 3)


def suited_layers(data: Dataset) -> tuple[Layers, Stop]:
    data.require_targets()
    inputs, outputs, stop = data.inputs.shape[1], data.targets.shape[1], suited_stop(data)
    hidden = 5 if len(data) <= 4 and inputs <= 2 else min(32, max(8, 2 * inputs, outputs))
    if not data.binary:
        return Layers((hidden,), output="linear"), stop
    output = "softmax" if outputs > 1 and data.labels is not None else "logistic"
    if classes_interleave(data):
        longer = stop.replace(epochs=min(2000, 7 * stop.last_epoch))
        return Layers(INTERLEAVED_LAYERS, output=output), longer
    return Layers((hidden,), output=output), stop


def round_rate(rate: float) -> float:
    return float(f"{rate:.1g}")


def classes_interleave(data: Dataset) -> bool:
    """Whether a point's nearest neighbour tells its class far better than its part of the plane."""
    if data.inputs.shape[1] != 2 or data.labels is None or len(data) < 100:
        return False
    rows = np.random.default_rng(0).permutation(len(data))[:400]
    x, labels = data.inputs[rows], data.labels[rows]
    x = (x - x.min(axis=0)) / (np.ptp(x, axis=0) + 1e-300)
    distances = ((x[:, None] - x) ** 2).sum(axis=2)
    distances[distances == 0] = np.inf  # a repeated point is not its own neighbour
    counts = np.zeros((4, 4, labels.max() + 1))
    np.add.at(counts, (*(3.999 * x).astype(int).T, labels), 1)
    agrees, by_part = labels[distances.argmin(axis=1)] == labels, counts.max(axis=2).sum() / len(x)
    # Where points are sparse, the next winding is nearer than the next point of the same one.
    crowded = agrees[np.argsort(distances.min(axis=1))[: len(x) // 2]]
    return bool(agrees.mean() > by_part + 0.1 or (crowded.mean() > 0.93 and by_part < 0.72))
