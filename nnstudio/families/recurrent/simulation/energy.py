"""Outputs and energies of many states at once."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation import neuron_kernels
from nnstudio.families.recurrent.simulation.kernel_inputs import network_arrays
from nnstudio.jit.activation_kernels import activate_all


def outputs_of(network: Network, potentials: Floats) -> Floats:
    """y = f(g u) of continuous neurons, for an array of any shape."""
    outputs = np.empty(potentials.shape)
    flat = np.require(potentials, np.float64, ["C", "W"]).ravel()
    activate_all(network.kind.code, network.gain, flat, outputs.ravel())
    return outputs


def energy_of(network: Network, outputs: Floats) -> Floats:
    """E = -x.W.x / 2 - b.x + L(x) for each row. `guarantee` says whether it must descend."""
    energies = np.empty(len(outputs))
    rows = np.require(outputs, np.float64, ["C", "W"])
    neuron_kernels.energies(network_arrays(network), rows, np.empty(network.size), energies)
    return energies
