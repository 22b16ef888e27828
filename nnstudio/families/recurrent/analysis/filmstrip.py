"""A recall picture by picture, synchronously and asynchronously."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work, quietly
from nnstudio.families.recurrent.analysis.recording import recording
from nnstudio.families.recurrent.dynamics import Dynamics, Sequential, Synchronous
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.limit_state import Limit, Regime
from nnstudio.families.recurrent.simulation.settling import settling

MOST_SWEEPS, MOST_CHANGES = 12, 200


@dataclass(frozen=True, eq=False)
class Filmstrip:
    dynamics: Dynamics
    ticks: list[int]  # that had passed at each picture
    ticks_per_sweep: int
    states: Floats
    limit: Limit
    complete: bool  # whether the pictures reach the resting state, or go once round the cycle


def filming(
    network: Network, cue: Floats, sequential: Sequential, seed: int, each_change: bool = False
) -> Work[list[Filmstrip]]:
    strips = []
    for dynamics in (Synchronous(), sequential):
        limit = yield from settling(network, cue, dynamics, seed)
        ends = limit.regime in (Regime.STATIONARY, Regime.PERIODIC)
        cycle = limit.period if limit.regime == Regime.PERIODIC else 0
        sweeps = int(np.ceil((limit.transient or 0) + (cycle or 0))) if ends else MOST_SWEEPS + 1
        run = DiscreteRun(network, cue, dynamics, seed)
        per_sweep = round(run.ticks_per_sweep)
        ticks, states, complete = [0], [cue], sweeps <= MOST_SWEEPS
        for sweep in range(min(sweeps, MOST_SWEEPS)):
            wanted = sweep * per_sweep + np.arange(1 if each_change else per_sweep, per_sweep + 1)
            recorded = yield from quietly(recording(run, wanted / per_sweep))
            for tick, state in zip(wanted.tolist(), recorded, strict=True):
                if not each_change or (state != states[-1]).any():
                    ticks.append(tick)
                    states.append(state.copy())
            if len(states) > MOST_CHANGES + 1:
                del ticks[MOST_CHANGES + 1 :], states[MOST_CHANGES + 1 :]
                complete = False
                break
        strips.append(Filmstrip(dynamics, ticks, per_sweep, np.array(states), limit, complete))
    return strips
