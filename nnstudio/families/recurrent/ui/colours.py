"""One fixed colour for each regime."""

from nnstudio.ui.theme import BLUE, GREEN, OCHRE, PURPLE, UNDECIDED, VERMILION

REGIME_COLOURS = {
    "stationary": GREEN,
    "periodic": BLUE,
    "quasi-periodic": PURPLE,
    "chaotic": VERMILION,
    "fluctuating": OCHRE,
}


def regime_colour(regime: str) -> str:
    return REGIME_COLOURS.get(regime, UNDECIDED)
