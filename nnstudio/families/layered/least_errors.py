"""What the targets themselves leave of an error, whatever the network."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset

_MOST_POOLED = 200_000  # numbers


def entropy(targets: Floats, softmax: bool = False) -> float:
    """What is left of a cross-entropy when every output equals its target."""
    soft = targets[(targets > 0) & (targets < 1)]
    shares = soft if softmax else np.append(soft, 1 - soft)
    return float(-(shares * np.log(shares)).sum())


def pooled_targets(data: Dataset) -> Floats:
    """For each pattern, the mean target of those with its inputs. A large table is not pooled."""
    if data.inputs.size > _MOST_POOLED:
        return data.targets
    rows = np.ascontiguousarray(data.inputs + 0.0)  # −0 is 0
    _, groups, counts = np.unique(
        rows.view(f"V{rows.shape[1] * rows.itemsize}")[:, 0],
        return_inverse=True,
        return_counts=True,
    )
    sums = np.zeros((len(counts), data.targets.shape[1]))
    np.add.at(sums, groups, data.targets)
    return (sums / counts[:, None])[groups]


def has_conflicts(data: Dataset) -> bool:
    """Whether equal inputs have different targets."""
    return not np.allclose(pooled_targets(data), data.targets, rtol=1e-9, atol=0)
