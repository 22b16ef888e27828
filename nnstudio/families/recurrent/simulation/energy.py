"""Outputs and energies of many states at once."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation import neuron_kernels
from nnstudio.families.recurrent.simulation.kernel_inputs import network_arrays
from nnstudio.jit.activation_kernels import activate_all

_WORK = 200_000_000  # multiplications in one call of a kernel: Ctrl+C is heard between calls


def outputs_of(network: Network, potentials: Floats) -> Floats:
    """y = f(g u) of continuous neurons, for an array of any shape."""
    outputs = np.empty(potentials.shape)
    flat = np.require(potentials, np.float64, ["C", "W"]).ravel()
    for first in range(0, len(flat), _WORK // 20):
        part = slice(first, first + _WORK // 20)
        activate_all(network.kind.code, network.gain, flat[part], outputs.ravel()[part])
    return outputs


def energy_of(network: Network, outputs: Floats) -> Floats:
    """E = -x.W.x / 2 - b.x + L(x) for each row. `guarantee` says whether it must descend."""
    energies = np.empty(len(outputs))
    rows = np.require(outputs, np.float64, ["C", "W"])
    net, fields, step = (
        network_arrays(network),
        np.empty(network.size),
        1 + _WORK // network.size**2,
    )
    for first in range(0, len(rows), step):
        part = slice(first, first + step)
        neuron_kernels.energies(net, rows[part], fields, energies[part])
    return energies


def energy_scale(network: Network) -> float:
    """How large the terms of E can be, which sets the size of its rounding errors."""
    own = 0 if network.kind.two_state else network.size / network.gain
    return float(network.matrix.row_scale.sum() + np.abs(network.bias).sum() + own)
