"""The fate of one start."""

from numpy.typing import ArrayLike

from nnstudio.dynamics.flow_limits import FlowSearch
from nnstudio.dynamics.limit import Limit
from nnstudio.dynamics.map_limits import MapSearch
from nnstudio.dynamics.walker import Walker
from nnstudio.model.dynamics import ContinuousTime, Dynamics, checked_start
from nnstudio.model.network import Network
from nnstudio.model.parameters import SEED
from nnstudio.model.work import Work, finished


def settle(network: Network, start: ArrayLike, dynamics: Dynamics, seed: int = 0) -> Limit:
    """Follow the run until its limit state is known, or the budget is spent."""
    return finished(settling(network, start, dynamics, seed))


def settling(network: Network, start: ArrayLike, dynamics: Dynamics, seed: int = 0) -> Work[Limit]:
    """`settle`, a few milliseconds at a time."""
    state = checked_start(network, start, dynamics)
    if isinstance(dynamics, ContinuousTime):
        return FlowSearch(network, state, dynamics.tolerance).run()
    return MapSearch(Walker(network, state, dynamics, SEED.checked(seed))).run()
