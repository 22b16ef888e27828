"""The attractors that random starts reach, where the states are too many to list."""

from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Number
from nnstudio.core.work import finished
from nnstudio.families.recurrent.dynamics import Dynamics, check_dynamics
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.limit_state import Limit, Regime
from nnstudio.families.recurrent.simulation.settling import settling
from nnstudio.runtime.experiments import wilson_end

STARTS = Number(
    Message("Random starts"),
    Message("How many random states are followed to their attractors."),
    low=1,
    high=100_000,
    whole=True,
)


@dataclass(frozen=True, eq=False)
class SampledAttractor:
    state: Floats  # one of its states
    period: int  # in sweeps, and 0 for a fixed point
    count: int  # of the starts that reached it
    starts: int

    @property
    def share(self) -> float:
        return self.count / self.starts

    @property
    def interval(self) -> tuple[float, float]:
        """Holds its share of all the states with a confidence of 95%."""
        low, high = (float(wilson_end(self.share, self.starts, side)) for side in (-1, 1))
        return low, high


@dataclass(frozen=True, eq=False)
class AttractorSample:
    attractors: list[SampledAttractor]  # the commonest first
    starts: int
    progress: float

    @property
    def undecided(self) -> int:
        return self.starts - sum(attractor.count for attractor in self.attractors)


def sample_attractors(
    network: Network, dynamics: Dynamics, starts: int = 1000, seed: int = 0
) -> AttractorSample:
    return finished(sampling_attractors(network, dynamics, starts, seed))


def sampling_attractors(
    network: Network, dynamics: Dynamics, starts: int, seed: int
) -> Generator[AttractorSample | None, None, AttractorSample]:
    check_dynamics(network, dynamics)
    if not network.kind.discrete or network.activation == "stochastic":
        raise InputError("Attractors are sampled for sign, step and many-level neurons only.")
    starts, rng = STARTS.checked(starts), np.random.default_rng(SEED.checked(seed))
    counts, found, shown = Counter[bytes](), dict[bytes, tuple[Floats, int]](), 8

    def sample(done: int) -> AttractorSample:
        listed = [SampledAttractor(*found[key], n, done) for key, n in counts.most_common()]
        return AttractorSample(listed, done, done / starts)

    for done in range(1, starts + 1):
        start = rng.choice(network.neuron_states, network.size)
        limit = yield from settling(network, start, dynamics, int(rng.integers(2**62)))
        whole_cycle = limit.regime == Regime.PERIODIC and len(limit.orbit) == limit.period
        if whole_cycle or limit.regime == Regime.STATIONARY:
            counts[key := _identity(limit)] += 1
            period = int(limit.period or 0) if limit.regime == Regime.PERIODIC else 0
            found.setdefault(key, (limit.state, period))
        if done == shown:
            shown += min(shown, max(200, done // 4))
            yield sample(done)
        yield None
    return sample(starts)


def _identity(limit: Limit) -> bytes:
    """The same wherever a cycle is entered."""
    states = limit.orbit if limit.regime == Regime.PERIODIC else limit.state[None]
    return min((state + 0.0).astype(np.float32).tobytes() for state in states)
