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


def recording(run: Runner, times: Floats) -> Generator[float, None, Floats]:
    """The states at these ascending times, in sweeps or time units. Yields the progress."""
    parts, done = [], 0
    while done < len(times):
        if isinstance(run, Flow):
            parts.append(run.sample(times[done:], run.steps_in_a_slice()))
            now = run.time
        else:
            ticks = (times[done:] * run.ticks_per_sweep + 0.5).astype(np.int64)
            parts.append(run.record_some(ticks)[0])
            now = run.tick / run.ticks_per_sweep
        done += len(parts[-1])
        yield min(1.0, now / (times[-1] or 1))
    return np.concatenate(parts)
