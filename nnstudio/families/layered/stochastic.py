"""What is particular to the Widrow-Hoff rule and to stochastic neurons."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, checked_array
from nnstudio.core.messages import Message
from nnstudio.core.parameters import SEED, Number
from nnstudio.families.layered.layer_kernels import count_firings
from nnstudio.families.layered.network import GAIN
from nnstudio.families.layered.objective import SAMPLE_STREAM
from nnstudio.jit.random_kernels import stream_key

DRAWS = Number(
    Message("Draws"),
    Message("How many times the neuron's output is drawn at each weighted sum."),
    low=1,
    high=1_000_000,
    whole=True,
)
_LARGEST_EXACT = 1000  # inputs, for the eigenvalues of X'X


@dataclass(frozen=True, eq=False)
class Firing:
    """A row for each beta and a column for each field."""

    fields: Floats
    betas: Floats
    probability: Floats  # of +1, by the formula
    frequency: Floats  # of +1, as drawn
    draws: int


def firing_chance(fields: Floats, beta: float | Floats) -> Floats:
    return (1 + np.tanh(beta * fields)) / 2


def firing_frequencies(
    fields: ArrayLike, betas: ArrayLike = (0.5, 1, 2), draws: int = 1000, seed: int = 0
) -> Firing:
    """Draw a stochastic neuron's output again and again at each field u and each beta."""
    u = checked_array(fields, Message("Weighted sums u"), 1).copy()
    gains = checked_array(np.atleast_1d(betas), Message("Gain"), 1)
    draws, seed = DRAWS.checked(draws), SEED.checked(seed)
    counts = np.empty((len(gains), len(u)))
    for row, beta in enumerate(gains):
        GAIN.checked(beta)
        key = stream_key(seed, 100 + row)
        counts[row] = [
            count_firings(field, beta, k * draws, draws, key) for k, field in enumerate(u)
        ]
    return Firing(u, gains, firing_chance(u, gains[:, None]), counts / draws, draws)


def sampled_errors(
    fields: Floats, targets: Floats, beta: float, seed: int, epoch: int
) -> tuple[float, float]:
    """E for one draw of every output, and the cross-entropy that the rule really descends."""
    draws = np.random.default_rng([seed, SAMPLE_STREAM, epoch]).random(fields.shape)
    outputs = np.where(firing_chance(fields, beta) > draws, 1.0, -1.0)
    return float(((targets - outputs) ** 2).sum() / 2), cross_entropy(beta * fields, targets)


def cross_entropy(z: Floats, targets: Floats) -> float:
    """Of the mean outputs tanh z. For d = ±1 it is Σ ln(1 + exp(−2dz))."""
    return float((np.logaddexp(z, -z) - targets * z).sum())


def stable_rate(inputs: Floats, batch: int | None, biases: bool = True) -> tuple[float, bool]:
    """Adaline's bound on the rate, and whether it is exact rather than just sufficient."""
    x = np.column_stack([inputs, np.ones(len(inputs))]) if biases else inputs
    if batch is None or batch >= len(x):
        gram = x.T @ x if x.shape[1] <= len(x) else x @ x.T
        if len(gram) <= _LARGEST_EXACT:
            return 2 / max(float(np.linalg.eigvalsh(gram)[-1]), 1e-300), True
    # No batch's X'X has an eigenvalue over the sum of its patterns' squared lengths.
    longest = np.sort((x**2).sum(axis=1))[-(batch or len(x)) :]
    return 2 / max(float(longest.sum()), 1e-300), False
