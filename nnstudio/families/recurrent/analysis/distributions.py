"""How often stochastic neurons visit each state: by law, and by count."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import InputError
from nnstudio.core.parameters import SEED
from nnstudio.core.work import Work, finished
from nnstudio.families.recurrent.analysis.notation import states_of
from nnstudio.families.recurrent.analysis.settings import SWEEPS
from nnstudio.families.recurrent.analysis.state_kernels import count_visits
from nnstudio.families.recurrent.analysis.states import state_count
from nnstudio.families.recurrent.dynamics import (
    Annealing,
    Dynamics,
    Synchronous,
    check_dynamics,
    checked_start,
)
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.guarantees import Guarantee, guarantee

MAX_COUNTED_STATES = 2**16


def gibbs(network: Network) -> Floats:
    """P ∝ exp(-βE) for each state, from all −1 to all +1, with the last neuron changing fastest."""
    states, fields = _states_and_fields(network)
    return _normalised(network.gain * (states * (fields + network.bias)).sum(axis=1) / 2)


def peretto(network: Network) -> Floats:
    """P ∝ exp(β b·x) Π cosh(β u_i), the law of synchronous dynamics, in the same order."""
    states, fields = _states_and_fields(network)
    log_cosh = np.logaddexp(network.gain * fields, -network.gain * fields)
    return _normalised(network.gain * states @ network.bias + log_cosh.sum(axis=1))


def _counted_states(network: Network) -> int:
    check_dynamics(network, Synchronous())
    if network.activation != "stochastic":
        raise InputError("Only stochastic neurons have a distribution. Change the activation.")
    return state_count(network, MAX_COUNTED_STATES)


def _states_and_fields(network: Network) -> tuple[Floats, Floats]:
    count = _counted_states(network)
    if not network.matrix.symmetric:
        raise InputError("The Gibbs and Peretto distributions need symmetric weights.")
    states = states_of(network, np.arange(count))
    return states, states @ network.weights.T + network.bias


def _normalised(logarithms: Floats) -> Floats:
    weights = np.exp(logarithms - logarithms.max())
    return weights / weights.sum()


@dataclass(frozen=True, eq=False)
class Histogram:
    network: Network
    sweeps: int
    frequencies: Floats
    laws: dict[str, Floats]  # "gibbs" and "peretto", if the weights are symmetric
    guarantee: Guarantee  # its outcome names the law that holds

    def distance(self, law: str) -> float:
        """Total variation: the share of the visits that would have to move to match the law."""
        return float(np.abs(self.frequencies - self.laws[law]).sum() / 2)

    def likeliest(self, count: int) -> Integers:
        """The codes of the states, in order, or of so many of the likeliest."""
        shares = self.laws.get(self.guarantee.outcome or "", self.frequencies)
        if len(shares) <= count:
            return np.arange(len(shares))
        return np.sort(np.argpartition(-shares, count)[:count])


class Tally:
    """Counts a run's state after each sweep. The seed fixes the run, so it can go back too."""

    def __init__(
        self,
        network: Network,
        start: ArrayLike,
        dynamics: Dynamics,
        seed: int = 0,
        annealing: Annealing | None = None,
    ) -> None:
        state = checked_start(network, start, dynamics)
        self.visits = np.zeros(_counted_states(network))
        self.run = DiscreteRun(network, state, dynamics, SEED.checked(seed), annealing)
        self.beginning, self.sweeps = self.run.saved(), 0

    @property
    def frequencies(self) -> Floats:
        return self.visits / max(1, self.sweeps)

    @cached_property
    def laws(self) -> dict[str, Floats]:
        network = self.run.network
        symmetric = network.matrix.symmetric
        return {"gibbs": gibbs(network), "peretto": peretto(network)} if symmetric else {}

    def histogram(self) -> Histogram:
        network, dynamics = self.run.network, self.run.dynamics
        guaranteed = guarantee(network, dynamics)
        return Histogram(network, self.sweeps, self.frequencies, self.laws, guaranteed)

    def counting(self, sweeps: int) -> Work[Floats]:
        """Go on, or back, to this many sweeps."""
        run = self.run
        if sweeps < self.sweeps:
            run.restore(self.beginning)
            self.visits[:], self.sweeps = 0, 0
        most = math.ceil(run.ticks_in_a_slice() / run.ticks_per_sweep)
        while (more := min(most, sweeps - self.sweeps)) > 0:
            count_visits(run.net, run.schedule, run.arrays, more, self.visits)
            self.sweeps += more
            yield
        return self.frequencies


def visit_frequencies(
    network: Network, start: ArrayLike, dynamics: Dynamics, sweeps: int = 100_000, seed: int = 0
) -> Floats:
    """The share of the sweeps that end in each state, in the order of `gibbs`."""
    tally = Tally(network, start, dynamics, seed)
    return finished(tally.counting(SWEEPS.checked(sweeps)))
