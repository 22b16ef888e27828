"""A run's limit state, and the rules that name it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import Message


class Regime(StrEnum):
    STATIONARY = "stationary"
    PERIODIC = "periodic"
    QUASI_PERIODIC = "quasi-periodic"
    CHAOTIC = "chaotic"
    FLUCTUATING = "fluctuating"
    UNDECIDED = "undecided"


REGIME_LABELS = {
    Regime.STATIONARY: Message("Stationary"),
    Regime.PERIODIC: Message("Periodic"),
    Regime.QUASI_PERIODIC: Message("Quasi-periodic"),
    Regime.CHAOTIC: Message("Chaotic"),
    Regime.FLUCTUATING: Message("Fluctuating"),
    Regime.UNDECIDED: Message("Undecided"),
}

# A state this close to an earlier one closes a cycle.
CLOSED = 1e-12
# Slow alternating decay closes a multiple of the period first, so the period is the first return
# within this looser distance. A neuron that moves less than this does not cycle.
SAME = 1e-7
# The transient ends this close to the limit state.
ARRIVED = 1e-6
LONGEST_PERIOD = 4096  # of continuous states, in sweeps
# Largest exponents, per sweep, above which a run is chaotic and below which it is neutral.
CHAOS = 0.003
NEUTRAL = 0.0005
WHOLE_SPECTRUM_UP_TO = 32  # neurons
LARGEST_LOG_GROWTH = 750  # takes the smallest disturbance that a float can hold up to 1
_LONGEST_REPELLING = 12  # sweeps
EARLY_RETURNS = 128
_SHRUNK = 0.1
STRETCHES = 10  # of a measurement; their scatter gives the exponent's standard error


@dataclass(frozen=True, eq=False)
class Limit:
    """Periods, transients and exponents are in sweeps, or in time units in continuous time."""

    regime: Regime
    state: Floats
    orbit: Floats  # states on the limit set, one a row
    period: float | None = None
    transient: float | None = None
    lyapunov: Floats | None = None  # descending
    cycling: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    examined: float = 0  # how long the run was followed
    shrinking: bool = False  # whether an undecided run's oscillation was getting smaller


def aperiodic_signs(
    exponents: Floats, stretch: float, recurs: Any, unit: float = 1
) -> tuple[Any, Any]:
    """Whether runs that closed no cycle are chaotic, and whether they are quasi-periodic.

    `exponents` has a row for each equal stretch of time, and may have a column for each run. A slow
    approach to rest has an exponent near zero too, so quasi-periodic also needs `recurs`.
    """
    with np.errstate(invalid="ignore"):  # an infinite exponent shows neither
        mean = exponents.mean(axis=0)
        doubt = 4 * exponents.std(axis=0, ddof=1) / np.sqrt(len(exponents))
    outgrew_any_bound = mean * stretch * len(exponents) > 15
    chaotic = (mean > np.maximum(CHAOS * unit, doubt)) & outgrew_any_bound
    return chaotic, (np.abs(mean) < NEUTRAL * unit) & recurs


def aperiodic_regime(exponents: Floats, stretch: float, recurs: bool, unit: float = 1) -> Regime:
    chaotic, quasi_periodic = aperiodic_signs(exponents, stretch, recurs, unit)
    if chaotic:
        return Regime.CHAOTIC
    return Regime.QUASI_PERIODIC if quasi_periodic else Regime.UNDECIDED


def made_by_rounding(period: Any, exponent: Any) -> Any:
    """Saturated neurons round to the same few floats, so chaos can repeat itself exactly.

    A run stays on a short cycle that repels through a symmetry, but on a long one only thus.
    """
    return (period > _LONGEST_REPELLING) & (exponent > CHAOS)


def has_shrunk(farthest_early: Any, farthest_late: Any, nearest_late: Any) -> Any:
    """Whether an orbit has got smaller, judging by its distances from one of its early states.

    A spiral loses about as much of its width as it misses that state by. A closed curve misses it
    only because of the gaps between samples, and those hardly change its width.
    """
    return farthest_early - farthest_late > _SHRUNK * nearest_late


def is_shrinking(distances: Floats) -> bool:
    early, late = distances[: len(distances) // 5], distances[len(distances) // 2 :]
    return bool(len(early) and has_shrunk(early.max(), late.max(), late.min()))


def is_dying_down(regime: Regime, exponent: float, distances: Floats) -> bool:
    return regime == Regime.UNDECIDED and exponent < NEUTRAL and is_shrinking(distances)


def keeps_returning(distances: Floats) -> bool:
    """Whether a run keeps its size, and comes back closer to a state late than it does soon."""
    soon = distances[: min(EARLY_RETURNS, len(distances) // 8)]
    closer = bool(len(soon) and distances[len(distances) // 2 :].min() < soon.min())
    return closer and not is_shrinking(distances)


def first_tangents(size: int, count: int) -> Floats:
    """Orthonormal rows in general position."""
    generic = np.random.default_rng(0).normal(size=(size, count))
    return np.ascontiguousarray(np.linalg.qr(generic)[0].T)


def tangent_count(size: int) -> int:
    return size if size <= WHOLE_SPECTRUM_UP_TO else 1


def spectrum(growth: Floats, duration: float, renormalisations: float) -> Floats:
    """Exponents from `renormalise`'s sums. A direction that is lost as a rule has -inf."""
    exponents = np.where(growth[1] > renormalisations / 2, -np.inf, growth[0] / duration)
    return np.sort(exponents)[::-1]


def orbit_length(size: int) -> int:
    return min(3000, max(16, 200_000 // size))
