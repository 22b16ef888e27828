"""A continuous-time run in progress."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation import flow_kernels
from nnstudio.families.recurrent.simulation.dormand_prince_kernels import FIRST_STEP
from nnstudio.families.recurrent.simulation.flow_kernels import NOW, Integration
from nnstudio.families.recurrent.simulation.kernel_inputs import network_arrays


class Flow:
    """The rows of `tangents`, if given, are integrated with the potentials."""

    def __init__(
        self,
        network: Network,
        start: Floats,
        tolerance: float,
        time: float = 0.0,
        tangents: Floats | None = None,
    ) -> None:
        size = network.size
        self.network = network
        self.net = network_arrays(network)
        point = start if tangents is None else np.concatenate([start, tangents.ravel()])
        points, rates = np.empty((7, len(point))), np.zeros((7, len(point)))
        points[:] = point
        clock = np.array([time, 0.0, FIRST_STEP * network.smallest_tau, tolerance])
        self.integration = Integration(points, rates, np.empty((2, size)), clock)
        flow_kernels.derive(self.net, self.integration, 6)

    @property
    def time(self) -> float:
        return float(self.integration.clock[NOW])

    @property
    def state(self) -> Floats:
        """The potentials at `time`, the end of the last step."""
        return self.integration.points[6, : self.network.size]

    @property
    def rate(self) -> Floats:
        return self.integration.rates[6, : self.network.size]

    def steps_in_a_slice(self) -> int:
        """About two milliseconds of steps."""
        length = self.integration.points.shape[1]
        return max(1, 2_000_000 // (length * (self.network.size + 60) + 200))

    def sample(self, times: Floats, steps: int) -> Floats:
        """The potentials at as many of these ascending times as `steps` steps reach."""
        states = np.empty((len(times), self.network.size))
        return states[: flow_kernels.sample(self.net, self.integration, times, states, steps)]

    def saved(self) -> Integration:
        return Integration(*(array.copy() for array in self.integration))

    def restore(self, saved: Integration) -> None:
        for array, source in zip(self.integration, saved, strict=True):
            array[:] = source
