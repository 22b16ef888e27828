"""The numbers behind the pictures of radial neurons, in the data's own units."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.families.layered.problems.table import TableProblem
from nnstudio.families.layered.radial.network import RadialNetwork

MOST_DRAWN = 100  # neurons
_SEGMENTS = 40  # of a circle


def _drawn(network: RadialNetwork) -> np.ndarray:
    present = np.flatnonzero(network.present)
    return present[:: max(1, -(-len(present) // MOST_DRAWN))]


def bumps(
    problem: TableProblem, network: RadialNetwork, x: Floats, axis: int, output: int
) -> tuple[Floats, float]:
    """A column of w φ for each neuron along one input, and the level that they are added to."""
    inputs = np.tile(problem.input_means, (len(x), 1))
    inputs[:, axis] = x
    parts = network.responses(problem.input_scale.applied(inputs)) * network.weights[1][output]
    centre, unit = problem.scaling(network).output_columns[:, output]
    return unit * parts[:, _drawn(network)], float(centre + unit * network.biases[1][output])


def circles(problem: TableProblem, network: RadialNetwork, axes: tuple[int, int]) -> Floats:
    """Pairs of points that outline the distance σ from each centre."""
    turns = np.repeat(np.linspace(0, 2 * np.pi, _SEGMENTS + 1), 2)[1:-1]
    drawn, ring = _drawn(network), np.column_stack([np.cos(turns), np.sin(turns)])
    points = network.centres[drawn][:, None, list(axes)] + network.widths[drawn, None, None] * ring
    centre, unit = problem.scaling(network).input_columns[:, list(axes)]
    return points.reshape(-1, 2) * unit + centre
