"""A whole run, recorded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.limits import MAX_RECORDED_NUMBERS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Number
from nnstudio.families.recurrent.dynamics import Annealing, ContinuousTime, Dynamics, checked_start
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.energy import energy_of, outputs_of
from nnstudio.families.recurrent.simulation.flow import Flow

_DURATION = Number(
    Message("Duration"), Message("How long to run, in sweeps or time units."), low=0, high=1e12
)
_EVERY = Number(
    Message("Recording interval"),
    Message("The sweeps or time units between recorded states."),
    positive=True,
)
_SLICES = 50  # in one call of a kernel: Ctrl+C is heard between calls
_STEPS_PER_RECORD = 20_000_000  # beyond this the equations are too stiff for the method


@dataclass(frozen=True, eq=False)
class Run:
    """A row for the start, then one for each interval. In continuous time a state is u."""

    network: Network
    times: Floats
    states: Floats
    _energies: Floats | None = field(default=None, repr=False)

    @cached_property
    def outputs(self) -> Floats:
        return outputs_of(self.network, self.states) if self._energies is None else self.states

    @cached_property
    def energy(self) -> Floats:
        if self._energies is None:
            return energy_of(self.network, self.outputs)
        return self._energies[:, 0]

    @property
    def pair_energy(self) -> Floats | None:
        """Of each state with the one a tick earlier, if synchronous; the start has NaN."""
        if self._energies is None or np.isnan(self._energies[1:, 1]).any():
            return None
        return self._energies[:, 1]


def simulate(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    duration: float = 100,
    every: float = 1,
    seed: int = 0,
    annealing: Annealing | None = None,
) -> Run:
    """Run for `duration` sweeps or time units. `every=1 / N` keeps each sequential tick."""
    state = checked_start(network, start, dynamics)
    _DURATION.checked(duration)
    _EVERY.checked(every)
    seed = SEED.checked(seed)
    intervals = duration / every * (1 + 1e-12)
    if (intervals + 1) * network.size > MAX_RECORDED_NUMBERS:
        raise InputError(
            "This run would record more than {limit} numbers. Record less often.",
            limit=MAX_RECORDED_NUMBERS,
        )
    times = np.arange(int(intervals) + 1, dtype=np.float64) * float(every)
    if isinstance(dynamics, ContinuousTime):
        return Run(network, times, _integrate(Flow(network, state, dynamics.tolerance), times))
    run = DiscreteRun(network, state, dynamics, seed, annealing)
    ticks = (times * run.ticks_per_sweep + 0.5).astype(np.int64)
    parts = [run.record_some(ticks, _SLICES)]
    done = len(parts[0][0])
    while done < len(ticks):
        parts.append(run.record_some(ticks[done:], _SLICES))
        done += len(parts[-1][0])
    return Run(network, times, *map(_joined, zip(*parts, strict=True)))


def _integrate(flow: Flow, times: Floats) -> Floats:
    parts, done, unrecorded, steps = [], 0, 0, _SLICES * flow.steps_in_a_slice()
    while done < len(times):
        parts.append(flow.sample(times[done:], steps))
        done, unrecorded = done + len(parts[-1]), 0 if len(parts[-1]) else unrecorded + steps
        if unrecorded >= _STEPS_PER_RECORD:
            raise InputError(
                "The integrator needs too many steps. Record more often, lower the gain "
                "or raise the smallest inertia."
            )
    return _joined(parts)


def _joined(parts: Sequence[Floats]) -> Floats:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
