"""`simulate`, a few milliseconds at a time."""

from collections.abc import Generator

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.dynamics import ContinuousTime, Dynamics
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.flow import Flow

Runner = DiscreteRun | Flow


def runner(network: Network, start: Floats, dynamics: Dynamics, seed: int = 0) -> Runner:
    if isinstance(dynamics, ContinuousTime):
        return Flow(network, start, dynamics.tolerance)
    return DiscreteRun(network, start, dynamics, seed)


def ticks_in_a_slice(run: DiscreteRun) -> int:
    size = run.network.size
    return max(1, int(4e6 * run.ticks_per_sweep / len(run.schedule.members) / (size + 100)))


def recording(run: Runner, times: Floats) -> Generator[float, None, Floats]:
    """The states at these ascending times, in sweeps or time units. Yields the progress."""
    parts, done = [], 0
    while done < len(times):
        if isinstance(run, Flow):
            parts.append(run.sample(times[done:], run.steps_in_a_slice()))
            now = run.time
        else:
            ticks, most = (times[done:] * run.ticks_per_sweep + 0.5), ticks_in_a_slice(run)
            reached = ticks[ticks < run.tick + most + 1][: 1 + 4_000_000 // run.network.size**2]
            parts.append(run.record(reached.astype(np.int64))[0])
            if not len(reached):
                run.advance(most)
            now = run.tick / run.ticks_per_sweep
        done += len(parts[-1])
        yield min(1.0, now / (times[-1] or 1))
    return np.concatenate(parts)
