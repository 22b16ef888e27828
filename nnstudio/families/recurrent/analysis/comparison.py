"""Synchronous, parallel and sequential runs from one start."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError
from nnstudio.core.parameters import SEED
from nnstudio.core.work import finished, quietly
from nnstudio.families.recurrent.analysis.recording import recording
from nnstudio.families.recurrent.analysis.settings import DURATION
from nnstudio.families.recurrent.dynamics import (
    Dynamics,
    Parallel,
    Sequential,
    Synchronous,
    checked_start,
    equal_blocks,
)
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.energy import energy_of
from nnstudio.families.recurrent.simulation.guarantees import Guarantee, guarantee, has_energy
from nnstudio.families.recurrent.simulation.limit_state import Limit
from nnstudio.families.recurrent.simulation.settling import settling

_MOST_STATES, _MOST_NUMBERS = 2000, 400_000  # kept of one run


@dataclass(frozen=True, eq=False)
class Contender:
    dynamics: Dynamics
    guarantee: Guarantee
    times: Floats  # in sweeps: every tick of a small network
    states: Floats
    energy: Floats | None  # None where E means nothing
    limit: Limit | None = None  # None only while it is being sought


def compare_dynamics(
    network: Network,
    start: ArrayLike,
    parallel: Parallel | None = None,
    sequential: Sequential | None = None,
    duration: int = 12,
    seed: int = 0,
) -> list[Contender]:
    """By default the parallel run has two equal blocks, and the sequential one is cyclic."""
    return finished(comparing(network, start, parallel, sequential, duration, seed))


def comparing(
    network: Network,
    start: ArrayLike,
    parallel: Parallel | None = None,
    sequential: Sequential | None = None,
    duration: int = 12,
    seed: int = 0,
) -> Generator[list[Contender] | None, None, list[Contender]]:
    """`compare_dynamics`: first the three runs, then each one's limit."""
    state, seed = checked_start(network, start, Synchronous()), SEED.checked(seed)
    if not isinstance(parallel, Parallel | None) or not isinstance(sequential, Sequential | None):
        raise InputError("Expected a Parallel dynamics and a Sequential one, in that order.")
    halves = equal_blocks(network.size, math.ceil(network.size / 2))
    duration, contenders = DURATION.checked(duration), []
    for dynamics in (Synchronous(), parallel or halves, sequential or Sequential()):
        guaranteed, run = guarantee(network, dynamics), DiscreteRun(network, state, dynamics, seed)
        ticks = round(duration * run.ticks_per_sweep)
        kept = min(ticks, _MOST_STATES, _MOST_NUMBERS // network.size)
        times = np.linspace(0, ticks, kept + 1).round() / run.ticks_per_sweep
        states = yield from quietly(recording(run, times))
        energy = energy_of(network, states) if has_energy(network) else None
        contenders.append(Contender(dynamics, guaranteed, times, states, energy))
    for place, contender in enumerate(contenders):
        yield list(contenders)
        found = yield from settling(network, state, contender.dynamics, seed)
        contenders[place] = replace(contender, limit=found)
    return contenders
