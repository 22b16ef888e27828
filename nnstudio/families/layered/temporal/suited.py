"""Settings that forecast a series at the first try. They are read from its beginning alone, which
the usual split trains on."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.families.layered.defaults import ENOUGH_TO_SPLIT
from nnstudio.families.layered.problems.base import TEST_SHARE, standardising

_LONGEST = 30  # lags
_MOST_READ = 2000  # values
_DRIVE_LAGS = 8
_FEATURES = 40


@dataclass(frozen=True)
class SeriesTraits:
    order: int  # the earlier values that help a linear forecast
    input_order: int  # the values of the input that do, the present one included
    noise: float  # the part of the variance that seems beyond any forecast
    drifts: bool  # whether its level wanders, which bounded neurons cannot follow
    smooth: bool  # whether each value is close to the one before


def series_traits(series: Series) -> SeriesTraits:
    count = len(series)
    count = int((1 - TEST_SHARE) * count) if count >= ENOUGH_TO_SPLIT else count
    stride = max(1, count // _MOST_READ)
    d = standardising(series.values[:count]).applied(series.values[:count])
    longest = max(1, min(_LONGEST, count // 6))
    times = np.arange(longest, count, stride)
    earlier = d[times[:, None] - np.arange(1, longest + 1)]
    driving = earlier[:, :0]
    if series.drive is not None:
        x = standardising(series.drive[:count]).applied(series.drive[:count])
        driving = x[times[:, None] - np.arange(min(_DRIVE_LAGS, longest))]
    order, _ = _best_order(driving, earlier, d[times])
    input_order, noise = _best_order(earlier[:, :order], driving, d[times])
    nearest = np.hstack([earlier[:, : min(order, 4)], driving[:, : min(input_order, 3)]])
    noise = min(noise, _curved_noise(nearest, d[times]))
    quarters = [part.mean() for part in np.array_split(d, min(4, count))]
    smooth = bool(np.mean((d[times] - earlier[:, 0]) ** 2) < 0.1)
    return SeriesTraits(order, max(1, input_order), noise, bool(np.var(quarters) > 0.25), smooth)


def _best_order(given: Floats, more: Floats, targets: Floats) -> tuple[int, float]:
    """By Akaike's criterion, how many of the columns of `more` to add; and the variance left."""
    count, first = len(targets), 1 + given.shape[1]
    # The last column of R holds what each further column explains of the targets.
    columns = np.column_stack([np.ones(count), given, more, targets])
    r = np.asarray(np.linalg.qr(columns, mode="r"))[:, -1]
    left = np.append(np.cumsum(r[::-1] ** 2)[::-1], np.zeros(first + more.shape[1] + 1))
    used = first + np.arange(more.shape[1] + 1)
    variance = np.maximum(left[used] / np.maximum(count - used, 1), 1e-14)
    scores = count * np.log(variance) + 2 * used
    best = int(scores[1:].argmin()) + 1 if more.shape[1] else 0
    return best, float(variance[best])


def _curved_noise(inputs: Floats, targets: Floats) -> float:
    """The variance that a fit by fixed, random tanh neurons leaves."""
    if len(targets) < 2 * _FEATURES:
        return np.inf
    weights = np.random.default_rng(0).normal(size=(inputs.shape[1] + 1, _FEATURES))
    features = np.tanh(inputs @ weights[1:] / np.sqrt(inputs.shape[1]) + weights[0])
    return _best_order(features, features[:, :0], targets)[1]
