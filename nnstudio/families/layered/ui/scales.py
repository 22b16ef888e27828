"""Axes for curves that grow with the epochs, and fall through powers of ten."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.symbols import short
from nnstudio.families.layered.number_text import power_text
from nnstudio.ui.widgets.plot import Plot


def round_up(count: float) -> float:
    """The end of a growing axis, which moves seldom, since moving it costs more than a curve."""
    power = 10 ** np.floor(np.log10(max(count, 10)))
    return float(next(m * power for m in (1, 1.5, 2, 3, 4, 5, 7, 10) if m * power >= count))


def logarithm(values: Floats) -> Floats:
    return np.log10(np.clip(values, 1e-30, 1e300))


def place_of_zero(values: Floats) -> float | None:
    """Zero has no logarithm, so it is drawn well under the other values. None if it is absent."""
    if not (values == 0).any():
        return None
    logs = logarithm(values[values > 0])
    return float(logs.min() - max(0.5, np.ptp(logs) / 4)) if logs.size else -1.0


def fit_logarithmic(plot: Plot, logs: Floats | None, zero: float | None = None) -> None:
    """Range and ticks of the upright axis, for values given as logarithms. None makes it plain."""
    ticks = None
    if logs is not None:
        logs = logs[np.isfinite(logs)]
        low, high = (logs.min(), logs.max()) if logs.size else (-1, 0)
        low, high = np.floor(4 * low - 0.2) / 4, np.ceil(4 * high + 0.2) / 4
        plot.set_range(y=(low, high))
        multiples = (
            (1,) if high - low > 2 else (1, 2, 5) if high - low > 0.7 else (1, 1.5, 2, 3, 5, 7)
        )
        stride = int(np.ceil((high - low) / 5))
        powers = range(int(np.floor(low / stride)) * stride, int(high) + 1, stride)
        ticks = [(p + np.log10(m), _power(m, p)) for p in powers for m in multiples]
        if zero is not None:
            clear = zero + (high - low) / 8
            ticks = [(zero, "0"), *(tick for tick in ticks if tick[0] > clear)]
    plot.set_left_ticks(ticks)


def _power(multiple: float, power: int) -> str:
    if -3 <= power <= 3:
        return short(multiple * 10.0**power)
    return power_text(multiple, power)
