"""The colours, keys and words of regimes in the analysis views."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QColor

from nnstudio.core.messages import tr
from nnstudio.core.symbols import exponent_text
from nnstudio.families.recurrent.analysis.notation import PERIODIC, REGIMES, fate_label
from nnstudio.families.recurrent.simulation.limit_state import REGIME_LABELS, Regime
from nnstudio.families.recurrent.ui.colours import regime_colour
from nnstudio.ui.colour_arrays import Colours, channels_of, gradient
from nnstudio.ui.widgets.chart import Key, mixed

# Periods from 2 to 32 go from pale to deep, through the colour of the periodic regime.
_PERIOD_SHADES = ("#a9d8f5", regime_colour("periodic"), "#0b2a5b")


def period_colours(periods: ArrayLike) -> Colours:
    return gradient(channels_of(*_PERIOD_SHADES), (np.log2(np.maximum(periods, 2)) - 1) / 4)


def regime_colours(
    codes: np.ndarray, periods: ArrayLike | None = None, share: float = 1
) -> Colours:
    table = np.array([mixed(regime_colour(name), share).rgba() for name in REGIMES], np.uint32)
    colours = table[codes]
    if periods is not None:
        colours[codes == PERIODIC] = period_colours(np.asarray(periods)[codes == PERIODIC])
    return colours


def regime_keys(codes: np.ndarray, shaded: bool = False, share: float = 1) -> list[Key]:
    keys = []
    for code in np.flatnonzero(np.bincount(codes.ravel())):
        regime = REGIMES[code]
        if shaded and code == PERIODIC:
            names = [fate_label(regime, 2).translated(), "4", "8", "16", "32+"]
            shades = (QColor(int(shade)).name() for shade in period_colours([2, 4, 8, 16, 32]))
            keys += [("■", shade, name) for shade, name in zip(shades, names, strict=True)]
        else:
            colour = mixed(regime_colour(regime), share).name()
            keys.append(("■", colour, REGIME_LABELS[regime].translated()))
    return keys


def fate_text(regime: Regime, period: float | None, exponent: float | None) -> str:
    fate = fate_label(regime, period)
    if exponent is None:
        return fate.translated()
    return tr("{fate}, largest exponent {exponent}", fate=fate, exponent=exponent_text(exponent))
