"""How much of a miss's gradient reaches each earlier step."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.work import Work
from nnstudio.families.layered.temporal.networks import TemporalNetwork
from nnstudio.families.layered.temporal.objective import TemporalObjective

_SAMPLED = 100  # times


@dataclass(frozen=True)
class Fading:
    """Lengths of the first layer's δ, as parts of that at the time of the miss.

    A row for each of the lower quartile, the median and the upper quartile over the times of the
    series; a column for each depth, from 1.
    """

    shares: Floats

    @property
    def factor(self) -> float:
        """What a step back multiplies the median by, on the whole."""
        reached = self.shares[1][self.shares[1] > 0]
        return float(reached[-1] ** (1 / (len(reached) - 1))) if len(reached) > 1 else 0.0

    @property
    def reach(self) -> int | None:
        """The depth from which the median stays under 1%. None if it does not fall so far."""
        last = int(np.flatnonzero(self.shares[1] >= 0.01).max(initial=0))
        return last + 2 if last + 1 < self.shares.shape[1] else None


def fading(network: TemporalNetwork, series: Series, depth: int) -> Work[Fading]:
    objective = TemporalObjective(network, series)
    count, (inputs, neurons, *_) = objective.count, network.sizes
    depth = min(depth, max(1, count - 1))
    objective.run_forward(0, count)
    times = np.unique(np.linspace(depth - 1, count - 1, _SAMPLED).astype(int))
    lengths = np.zeros((len(times), depth))
    for row, time in zip(lengths, times.tolist(), strict=True):
        deltas, _ = objective.carried_back(time, depth, of_output=True)
        row[: len(deltas)] = np.linalg.norm(deltas[:, inputs : inputs + neurons], axis=1)
        yield
    lengths = lengths[(lengths[:, 0] > 0) & np.isfinite(lengths).all(axis=1)]
    if not len(lengths):
        return Fading(np.zeros((3, depth)))
    return Fading(np.quantile(lengths / lengths[:, :1], (0.25, 0.5, 0.75), axis=0))
