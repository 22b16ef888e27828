"""How states and fates are numbered and written."""

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.grids import exact
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.limit_state import REGIME_LABELS, Regime

REGIMES = tuple(Regime)  # a regime's code is its place here
STATIONARY, PERIODIC, QUASI_PERIODIC, CHAOTIC, FLUCTUATING, UNDECIDED = range(len(REGIMES))


def states_of(network: Network, codes: ArrayLike) -> Floats:
    """The states with these codes, one a row. Codes count from all low to all high."""
    values = network.neuron_states
    places = len(values) ** np.arange(network.size)[::-1]
    return values[np.asarray(codes, np.int64)[..., None] // places % len(values)]


def code_of(network: Network, state: Floats) -> int:
    values = network.neuron_states
    digits = np.abs(state[:, None] - values).argmin(axis=1)
    return int(digits @ len(values) ** np.arange(network.size)[::-1])


def state_text(network: Network, state: Floats) -> str:
    """As students write it: +−+ or 101, and otherwise the numbers."""
    if network.kind.two_state:
        low, high = ("0", "1") if network.activation == "step" else ("−", "+")
        return "".join(high if output > 0 else low for output in state)
    return "(" + ", ".join(exact(output, 3) for output in state) + ")"


def fate_label(regime: Regime, period: float | None) -> Message:
    if regime == Regime.PERIODIC:
        return Message("Period {period:.4g}", period=period)
    return REGIME_LABELS[regime]
