"""A run in continuous time, from its start to its end."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work, quietly
from nnstudio.families.recurrent.analysis.recording import recording, runner
from nnstudio.families.recurrent.dynamics import Dynamics
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.settling import settling

_SAMPLES = 1500
_UNSETTLED = 60  # inertias, for a run that neither rests nor repeats


def trail(network: Network, start: Floats, dynamics: Dynamics) -> Work[Floats]:
    """To rest, or once round its cycle. The states lie closest in time early, where it is fast."""
    limit = yield from settling(network, start, dynamics)
    inertia = float(network.tau.max())
    end = _UNSETTLED * inertia if limit.transient is None else limit.transient + (limit.period or 0)
    times = inertia * np.sinh(np.linspace(0, np.arcsinh(end / inertia), _SAMPLES))
    if limit.regime != "stationary":
        times = np.linspace(0, end, int(np.clip(20 * end / inertia, _SAMPLES, 20_000)))
    return (yield from quietly(recording(runner(network, start, dynamics), times)))
