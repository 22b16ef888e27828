"""The data and the weight vectors of one linear layer, on one plane."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.principal_components import angles, principal_components
from nnstudio.families.layered.frame import LearningFrame
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.trainers.hebbian import HebbianRule, Sanger, StarRule

_TRAIL = 120  # points
_MOST_ARROWS = 10
_SAMPLE = 400  # patterns, that choose the plane of an instar or outstar


@dataclass(frozen=True, eq=False)
class WeightCloud:
    """Beyond two dimensions, the plane is that of the first two principal axes."""

    points: Floats  # the training patterns
    tips: Floats  # of the first few weight vectors
    trails: Floats  # by time, then vector
    presented: Floats | None  # the pattern of this step
    mean: Floats
    axes: Floats  # the principal ones, if the rule seeks them
    unit: float  # how long a weight vector of length 1 is drawn
    lengths: Floats  # of all the vectors
    angles: Floats  # from the axis that each one seeks
    projected: bool


def weight_cloud(frame: LearningFrame) -> WeightCloud | None:
    """None where the data has no plane."""
    rule, data = frame.setup.trainer, frame.problem.training
    assert isinstance(rule, HebbianRule)

    def vectors(flat: Floats) -> Floats:
        w = layer_tables(flat, frame.setup.sizes)[0][:, :-1]
        return rule.means(w) if isinstance(rule, StarRule) else w

    if isinstance(rule, StarRule):
        values = rule.sides(data.inputs, data.targets)[1]
        found = principal_components(values[:: 1 + len(values) // _SAMPLE], centred=True)
    else:
        values, found = data.inputs, frame.problem.principal
    projected, w = values.shape[1] > 2, vectors(frame.weights)
    if found is None or values.shape[1] < 2 or (projected and len(found.axes) < 2):
        return None
    plane = found.axes[:2].T if projected else np.eye(2)
    points, path = values @ plane, frame.history.path
    moments = [*path[:: 1 + len(path) // _TRAIL], frame.weights]
    trails = np.array([vectors(each)[:_MOST_ARROWS] @ plane for each in moments])
    axes, unit, turns = np.empty((0, 2)), 1.0, np.empty(0)
    if not isinstance(rule, StarRule):
        axes, unit = found.axes[:2] @ plane, float(np.sqrt((points**2).sum(axis=1).mean())) or 1.0
        sought = found.axes[: len(w) if isinstance(rule, Sanger) else 1]
        turns = angles(w[: len(sought)] if isinstance(rule, Sanger) else w, sought)
    return WeightCloud(
        points,
        unit * trails[-1],
        unit * trails,
        points[frame.step.row] if frame.step else None,
        points.mean(axis=0),
        axes,
        unit,
        np.linalg.norm(w, axis=1),
        turns,
        projected,
    )
