"""The fate of one start."""

from numpy.typing import ArrayLike

from nnstudio.core.parameters import SEED
from nnstudio.core.work import Work, finished
from nnstudio.families.recurrent.dynamics import ContinuousTime, Dynamics, checked_start
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.flow_limits import FlowSearch
from nnstudio.families.recurrent.simulation.limit_state import Limit
from nnstudio.families.recurrent.simulation.map_limits import MapSearch


def settle(network: Network, start: ArrayLike, dynamics: Dynamics, seed: int = 0) -> Limit:
    """Follow the run until its limit state is known, or the budget is spent."""
    return finished(settling(network, start, dynamics, seed))


def settling(network: Network, start: ArrayLike, dynamics: Dynamics, seed: int = 0) -> Work[Limit]:
    """`settle`, a few milliseconds at a time."""
    state = checked_start(network, start, dynamics)
    if isinstance(dynamics, ContinuousTime):
        return FlowSearch(network, state, dynamics.tolerance).run()
    return MapSearch(DiscreteRun(network, state, dynamics, SEED.checked(seed))).run()
