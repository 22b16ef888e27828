"""The network, trainer and stop for a table of the user's own measurements or function values."""

from itertools import combinations_with_replacement

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.families.layered.defaults import (
    ENOUGH_TO_VALIDATE,
    classes_interleave,
    round_rate,
    suited_epochs,
)
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.problems.base import standardising
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers import Adam, LevenbergMarquardt, Trainer

_FEWEST_ROWS = 13  # a shorter table is an exercise, to be worked by plain descent
FEW_INPUTS, _MOST_CURVE_ROWS = 3, 20_000
_QUIET = 0.1  # the noise's share of the targets' variance, up to which the curve itself is the task
_EXACT = 1e-4  # a share that is only the error of measuring it
_BENT = 5  # times the noise: what a plane must miss, for the data to be a curve
_STRAIGHT = 1.1  # times what a cubic misses: a plane that misses less is as good
_PROBES = 64
_LONG_TAIL = 2.5  # skewness


def own_defaults(data: Dataset, known: Dataset, exact: bool) -> tuple[Layers, Trainer, Stop] | None:
    """None where plain descent's own settings serve. `exact` data is known to have no noise.

    Noise and shape are judged from the `known` rows.
    """
    rows, inputs, outputs = len(data), data.inputs.shape[1], data.targets.shape[1]
    if rows < _FEWEST_ROWS or classes_interleave(data):
        return None
    if data.binary and rows <= 256 and np.isin(data.inputs, (-1, 0, 1)).all():
        return None  # a truth table or a set of patterns, to be learnt by heart
    if not data.binary and max(inputs, outputs) <= FEW_INPUTS and rows <= _MOST_CURVE_ROWS:
        noise = 0.0 if exact else noise_share(known)
        plane = _missed_by_polynomial(known, 1)
        if noise < _EXACT or (noise < _QUIET and _BENT * noise < plane):
            return _for_curve(rows, noise)
        if plane < _STRAIGHT * _missed_by_polynomial(known, 3):  # a hidden layer would fit noise
            return Layers((), output="linear"), LevenbergMarquardt(), Stop(0.001, 100)
    if data.binary and rows < ENOUGH_TO_VALIDATE and inputs <= 2:
        return None
    design, trainer, stop = Adam.suited(data)
    # Each further input is more room to fit noise.
    trainer = trainer.replace(rate=0.005, decay=round_rate(min(max(0.05 * inputs, 0.3), 1.5)))
    if rows < ENOUGH_TO_VALIDATE and not data.binary:  # nothing else will stop it in time
        trainer = trainer.replace(decay=round_rate(min(0.3 * inputs, 3)))
    design = design.replace(hidden_sizes=(32 if rows >= ENOUGH_TO_VALIDATE else 8,))
    if not data.binary and _skewness(known.targets) > _LONG_TAIL:
        design = design.replace(hidden="relu")  # tanh levels off short of the few large values
    return design, trainer, stop.replace(epochs=min(1000, 2 * suited_epochs(data)))


def _for_curve(rows: int, noise: float) -> tuple[Layers, Trainer, Stop]:
    design = Layers((30 if rows >= ENOUGH_TO_VALIDATE else 12,), output="linear")
    trainer = LevenbergMarquardt(decay=round_rate(0.1 * noise) if noise >= _EXACT else 0.0)
    return design, trainer, Stop(0.001, 1000 if rows <= 2000 else 300)


def _skewness(values: Floats) -> float:
    return float(np.abs((standardising(values).applied(values) ** 3).mean(axis=0)).max())


def _terms(x: Floats, degree: int) -> Floats:
    """Of a polynomial, as columns. The constant comes first."""
    factors = np.column_stack([np.ones(len(x)), x])
    chosen = combinations_with_replacement(range(factors.shape[1]), degree)
    return np.column_stack([factors[:, list(term)].prod(axis=1) for term in chosen])


def _missed_by_polynomial(data: Dataset, degree: int) -> float:
    """The share of the targets' variance that the best one leaves, allowing for its terms."""
    x, d = (standardising(part).applied(part) for part in (data.inputs, data.targets))
    terms = _terms(x, degree)
    misses = terms @ np.linalg.lstsq(terms, d, rcond=None)[0] - d
    return float((misses**2).sum(axis=0).max() / max(1, len(x) - terms.shape[1]))


def noise_share(data: Dataset) -> float:
    """Of the targets' variance, from how far a quadratic through its neighbours misses a row."""
    x, d = (standardising(part).applied(part) for part in (data.inputs, data.targets))
    count, misses = min(2 * _terms(x[:1], 2).size, len(x) - 1), []
    for row in np.random.default_rng(0).permutation(len(x))[:_PROBES]:
        offsets = x - x[row]
        distances = (offsets**2).sum(axis=1)
        distances[row] = np.inf
        near = np.argpartition(distances, count - 1)[:count]
        misses.append(np.linalg.lstsq(_terms(offsets[near], 2), d[near], rcond=1e-9)[0][0] - d[row])
    # The median ignores kinks and ends. The factor makes it the variance of normal noise.
    return float(np.median(np.square(misses), axis=0).max() * 1.5)
