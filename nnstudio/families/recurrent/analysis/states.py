"""Every state of a discrete network: where it goes, and where it ends."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import InputError, Message, Plural
from nnstudio.core.noise import denoised
from nnstudio.core.work import finished, interruptibly
from nnstudio.families.recurrent.analysis import state_kernels as kernels
from nnstudio.families.recurrent.analysis.notation import fate_label, states_of
from nnstudio.families.recurrent.analysis.state_kernels import CHANCE, Moves
from nnstudio.families.recurrent.dynamics import Dynamics, check_dynamics, is_random
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.energy import energy_scale
from nnstudio.families.recurrent.simulation.guarantees import has_energy
from nnstudio.families.recurrent.simulation.limit_state import Regime

MAX_STATES = 2**20
MAX_MOVES = 2**25  # under a random schedule: the states times the groups that a tick can pick
_SLICE = 4096  # states
_MOST_PASSES = 10_000


def state_count(network: Network, limit: int = MAX_STATES) -> int:
    values = len(network.neuron_states)
    if values**network.size > limit:
        raise InputError(
            "This network has {values}^{size} states, and the limit is {limit}: use at most "
            "{most} neurons.",
            values=values,
            size=network.size,
            limit=limit,
            most=int(math.log(limit, values) + 1e-9),
        )
    return int(values**network.size)


@dataclass(frozen=True, eq=False)
class Attractor:
    """A fixed point, a cycle in the order of its visits, or a set among which chance wanders.

    Under a random schedule `basin_size` is the expected number of starts that end here, if every
    neuron or group is equally likely at each tick.
    """

    states: Floats
    basin_size: float
    energy: Floats | None  # of each state; None where the weights are not symmetric
    regime: Regime
    codes: Integers

    @property
    def label(self) -> Message:
        if self.regime == Regime.UNDECIDED:
            return Plural(
                "Moves at random in {n} state",
                "Moves at random among {n} states",
                n=len(self.states),
            )
        return fate_label(self.regime, len(self.states))


@dataclass(frozen=True, eq=False)
class Transition:
    """A row of the transition table."""

    state: Floats
    fields: Floats
    following: Floats  # a row for each tick of the sweep or, by chance, for each possible move
    energy: float | None
    fate: int


@dataclass(frozen=True, eq=False)
class StateSpace:
    """The arrays have an entry for each state, by its code. Larger basins come first."""

    network: Network
    dynamics: Dynamics
    moves: Moves  # the state after a sweep or, under a random schedule, after each possible tick
    energy: Floats | None
    fates: Integers  # a place in `attractors`, or CHANCE
    on_attractor: NDArray[np.bool_]
    basin_sizes: Floats | Integers
    _changes: NDArray[np.bool_]
    _members: Integers  # the attractors' states, attractor by attractor
    _offsets: Integers

    def __len__(self) -> int:
        return len(self.moves)

    @property
    def random(self) -> bool:
        return is_random(self.dynamics, self.network.size)

    @property
    def attractors(self) -> Sequence[Attractor]:
        return _Attractors(self)

    @property
    def lengths(self) -> Integers:
        """How many states each attractor has."""
        return np.diff(self._offsets)

    @property
    def fixed_points(self) -> int:
        return int((self.on_attractor & ~self._changes).sum())

    def attractor(self, number: int) -> Attractor:
        codes = self._members[self._offsets[number] : self._offsets[number + 1]].copy()
        regime = Regime.UNDECIDED if self.random else Regime.PERIODIC
        if not self._changes[codes[0]]:
            regime = Regime.STATIONARY
        if regime == Regime.PERIODIC:
            for place in range(1, len(codes)):
                codes[place] = self.moves[codes[place - 1], 0]
        energy = None if self.energy is None else self.energy[codes]
        basin = self.basin_sizes[number].item()
        return Attractor(states_of(self.network, codes), basin, energy, regime, codes)

    def transitions(self, most: int | None = None) -> list[Transition]:
        """The transition table, or its first rows."""
        network, rows = self.network, []
        states = states_of(network, np.arange(len(self))[:most])
        fields = states @ network.weights.T + network.bias
        run = DiscreteRun(network, states[0], self.dynamics)
        fields[np.abs(fields) <= run.net.slack] = 0
        ticks = np.arange(1, math.ceil(run.ticks_per_sweep) + 1)
        for code, state in enumerate(states):
            if run.random:
                targets = [target for target in dict.fromkeys(self.moves[code]) if target != code]
                following = states_of(network, targets or [code])
            else:
                run.place(state)
                following = run.record(run.tick + ticks)[0]
            energy = None if self.energy is None else float(self.energy[code])
            rows.append(Transition(state, fields[code], following, energy, int(self.fates[code])))
        return rows


class _Attractors(Sequence[Attractor]):
    """Each is built when asked for, since there may be a million."""

    def __init__(self, space: StateSpace) -> None:
        self.space = space

    def __len__(self) -> int:
        return len(self.space.basin_sizes)

    def __getitem__(self, place: Any) -> Any:
        chosen = range(len(self))[place]
        if isinstance(chosen, range):
            return [self.space.attractor(number) for number in chosen]
        return self.space.attractor(chosen)


def state_space(network: Network, dynamics: Dynamics) -> StateSpace:
    """Follow every state of a network of sign, step or level neurons to its attractor."""
    work = exploring(network, dynamics)
    return interruptibly(lambda: finished(work))


def exploring(
    network: Network, dynamics: Dynamics, most: int = MAX_STATES
) -> Generator[float, None, StateSpace]:
    """`state_space`, yielding its progress."""
    check_dynamics(network, dynamics)
    if not network.kind.has_ties:
        raise InputError("A state space needs sign, step or level neurons. Change the activation.")
    count, values = state_count(network, most), network.neuron_states
    run = DiscreteRun(network, states_of(network, 0), dynamics)
    groups = _possible_groups(run, count)
    moves = np.empty((count, len(groups) or 1), np.int32)
    energy, changes = np.empty(count), np.empty(count, bool)
    for first in range(0, count, _SLICE):
        part = slice(first, first + _SLICE)
        shared = run.arrays, values, first, moves[part], energy[part]
        if run.random:
            kernels.tick_states(run.net, groups, *shared)
            changes[part] = (np.arange(first, first + len(moves[part])) != moves[part].T).any(0)
        else:
            kernels.sweep_states(run.net, run.schedule, *shared, changes[part])
        yield 0.8 * first / count

    fates, order, limit = np.zeros((3, count), np.int32)
    found = kernels.find_fates(moves, np.zeros((5, count), np.int32), fates, order, limit)
    members = np.flatnonzero(limit)
    basins: Floats | Integers = np.bincount(fates[fates != CHANCE], minlength=found)
    if run.random:
        mass = np.where(fates == CHANCE, 1.0, 0.0)
        for _ in range(_MOST_PASSES):
            yield 0.9
            kernels.propagate_mass(moves, order, limit, mass)
            if mass.sum() - mass[members].sum() <= 1e-12 * count:
                break
        basins = basins + np.bincount(fates[members], mass[members], found)

    lowest = np.full(found, count)
    np.minimum.at(lowest, fates[members], members)
    ranking = np.lexsort((lowest, -basins.round(6)))
    ranks = np.append(np.argsort(ranking), CHANCE)[fates]
    return StateSpace(
        network,
        dynamics,
        moves,
        denoised(energy, energy_scale(network)) if has_energy(network) else None,
        ranks,
        limit > 0,
        basins[ranking],
        changes,
        members[np.argsort(ranks[members], kind="stable")],
        np.append(0, np.cumsum(np.bincount(ranks[members]))),
    )


def _possible_groups(run: DiscreteRun, count: int) -> Integers:
    size, group = run.network.size, int(run.schedule.group)
    if not run.random:
        return np.empty((0, 0), np.int64)
    if (total := count * math.comb(size, group)) > MAX_MOVES:
        raise InputError(
            "Random groups allow {count} moves here, and the limit is {limit}. Use blocks, or "
            "fewer neurons.",
            count=total,
            limit=MAX_MOVES,
        )
    return np.array(list(combinations(range(size), group)), np.int64)
