"""The states at which a network of continuous neurons can rest, and their stability."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError, Message
from nnstudio.core.noise import denoised
from nnstudio.core.work import Work, finished
from nnstudio.families.recurrent.analysis.lane_kernels import WIDTH, linearised
from nnstudio.families.recurrent.dynamics import (
    Blocks,
    ContinuousTime,
    Dynamics,
    check_dynamics,
    checked_start,
    fixed_blocks,
)
from nnstudio.families.recurrent.network import Network

MAX_EQUILIBRIUM_NEURONS = 32
_GUESSES, _ITERATIONS = 600, 80
_MARGINAL = 1e-6
_MOST_CORNERS = 6  # neurons whose two sides are tried in every combination

KINDS = {
    "stable-node": Message("Stable node"),
    "stable-focus": Message("Stable focus"),
    "saddle": Message("Saddle"),
    "unstable-node": Message("Unstable node"),
    "unstable-focus": Message("Unstable focus"),
    "marginal": Message("Marginal"),
}


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """`eigenvalues` are those of one sweep's Jacobian or, in continuous time, of the flow's."""

    state: Floats
    eigenvalues: NDArray[np.complex128]  # the least stable first
    kind: str  # a key of KINDS

    @property
    def label(self) -> Message:
        return KINDS[self.kind]

    @property
    def stable(self) -> bool:
        return self.kind.startswith("stable")


def equilibria(
    network: Network, dynamics: Dynamics, start: ArrayLike | None = None
) -> list[Equilibrium]:
    """Those that Newton's method finds from several hundred guesses.

    Neurons that never update keep their values from `start`.
    """
    return finished(finding_equilibria(network, dynamics, start))


def checked_blocks(network: Network, dynamics: Dynamics) -> Blocks:
    """The ticks of a sweep, or none in continuous time, for a network that has a Jacobian."""
    check_dynamics(network, dynamics)
    if network.kind.discrete:
        raise InputError(
            "This needs a continuous activation, such as tanh. For discrete neurons, see the "
            "state space."
        )
    if network.size > MAX_EQUILIBRIUM_NEURONS:
        raise InputError(
            "Equilibria are sought for at most {limit} neurons, and this network has {size}.",
            limit=MAX_EQUILIBRIUM_NEURONS,
            size=network.size,
        )
    blocks = () if isinstance(dynamics, ContinuousTime) else fixed_blocks(dynamics, network.size)
    if blocks is None:
        raise InputError(
            "Each state must have just one next state: choose continuous time, synchronous "
            "dynamics, blocks or the cyclic order."
        )
    return blocks


def outputs_and_slopes(network: Network, fields: Floats) -> tuple[Floats, Floats]:
    """f(g u), and its derivative by u."""
    count = fields.size
    gains, flat, ones, outputs, slopes = np.ones((5, count + WIDTH))
    gains[:], flat[:count] = network.gain, fields.ravel()
    linearised(network.kind.code, gains, flat, ones, outputs, slopes, count)
    return outputs[:count].reshape(fields.shape), slopes[:count].reshape(fields.shape)


def finding_equilibria(
    network: Network, dynamics: Dynamics, start: ArrayLike | None = None, guesses: int = _GUESSES
) -> Work[list[Equilibrium]]:
    """`equilibria`, a few milliseconds at a time."""
    blocks = checked_blocks(network, dynamics)
    state = checked_start(network, 0.0 if start is None else start, dynamics)
    moving = np.unique(np.concatenate(blocks)) if blocks else np.arange(network.size)
    idle = np.setdiff1d(np.arange(network.size), moving)
    weights = network.weights[moving]
    part = network.replace(
        weights=weights[:, moving],
        bias=network.bias[moving] + weights[:, idle] @ state[idle],
        tau=network.tau[moving],
    )
    ticks = [np.searchsorted(moving, block) for block in blocks]
    found = []
    for fields in (yield from _equilibrium_fields(part, guesses)):
        outputs, slopes = outputs_and_slopes(part, fields)
        if part.activation == "saturating":
            slopes = _least_stable_slopes(part, ticks, fields, slopes)
        whole = state.copy()
        whole[moving] = outputs if blocks else fields
        found.append(Equilibrium(whole, *_stability(part, ticks, slopes)))
    return found


def _equilibrium_fields(network: Network, guesses: int) -> Work[Floats]:
    """The solutions of u = W f(g u) + b, sorted."""
    size, weights, kind = network.size, network.weights, network.kind
    reach = np.abs(weights).sum(axis=1) + np.abs(network.bias) + 1e-9
    rng, shape = np.random.default_rng(0), (guesses, size)
    fields = rng.uniform(kind.low, kind.high, shape) @ weights.T + network.bias
    # Unstable points hide where f is steep, which at a high gain few such guesses would reach.
    steep = rng.random(shape) < np.linspace(-0.3, 1.1, guesses)[:, None]
    fields[steep] = rng.normal(size=steep.sum()) / network.gain
    solutions = [np.empty((0, size))]
    for _ in range(_ITERATIONS):
        outputs, slopes = outputs_and_slopes(network, fields)
        excess = outputs @ weights.T + network.bias - fields
        # The tiny addition keeps the matrix invertible at a bifurcation.
        matrices = (1 + 1e-13) * np.eye(size) - weights * slopes[:, None, :]
        try:
            steps = np.linalg.solve(matrices, excess[..., None])[..., 0]
        except np.linalg.LinAlgError:
            steps = (np.linalg.pinv(matrices) @ excess[..., None])[..., 0]
        solved = ((np.abs(excess) <= 1e-10 * reach) & (np.abs(steps) <= 1e-7 * reach)).all(axis=1)
        fields = np.clip(fields + steps, -reach, reach)
        solutions.append(fields[solved])
        if not len(fields := fields[~solved]):
            break
        yield
    left, distinct = np.concatenate(solutions), []
    near = np.minimum(1e-4 * reach, 1e-2 / network.gain)
    while len(left):
        distinct.append(np.where(np.abs(left[0]) < 1e-12 * reach, 0.0, left[0]))
        left = left[(np.abs(left - left[0]) > near).any(axis=1)]
    return np.array(sorted(distinct, key=lambda fields: fields.round(6).tolist()))


def _least_stable_slopes(
    network: Network, ticks: list[np.ndarray], fields: Floats, slopes: Floats
) -> Floats:
    """At a corner of f a neuron has two slopes, and a disturbance meets the one on its side."""
    corners = np.flatnonzero(np.abs(np.abs(network.gain * fields) - 1) < _MARGINAL)
    if not len(corners):
        return slopes
    sides = [[False] * len(corners), [True] * len(corners)]
    if len(corners) <= _MOST_CORNERS:
        sides = [list(side) for side in product((False, True), repeat=len(corners))]
    options = np.tile(slopes, (len(sides), 1))
    options[:, corners] = network.gain * np.array(sides)
    worst, fastest = options[0], -np.inf
    for option, inside in zip(options, sides, strict=True):
        values, vectors = np.linalg.eig(_jacobian(network, ticks, option))
        moves = (network.weights @ vectors if ticks else vectors).real[corners].T
        moves *= np.sign(fields[corners]) * np.where(inside, -1, 1)
        # A disturbance keeps these slopes only if it neither turns nor changes its sign.
        lasting = (values.imag == 0) & ((values.real >= 0) | (not ticks))
        lasting &= (moves > -_MARGINAL).all(axis=1) | (moves < _MARGINAL).all(axis=1)
        if (growth := values.real[lasting].max(initial=-np.inf)) > fastest:
            worst, fastest = option, growth
    return worst


def _jacobian(network: Network, ticks: list[np.ndarray], slopes: Floats) -> Floats:
    jacobian = np.eye(network.size)
    for active in ticks:
        jacobian[active] = slopes[active, None] * (network.weights[active] @ jacobian)
    if not ticks:
        jacobian = (network.weights * slopes - jacobian) / network.tau[:, None]
    return np.nan_to_num(jacobian)


def _stability(
    network: Network, ticks: list[np.ndarray], slopes: Floats
) -> tuple[NDArray[np.complex128], str]:
    found = np.linalg.eigvals(_jacobian(network, ticks, slopes))
    scale = np.abs(found).max()
    eigenvalues = denoised(found.real, scale) + 1j * denoised(found.imag, scale)
    growth = np.abs(eigenvalues) - 1 if ticks else eigenvalues.real * network.tau.max()
    eigenvalues = eigenvalues[np.lexsort((-eigenvalues.imag, -growth.round(9)))]
    shape = "focus" if abs(eigenvalues[0].imag) > 1e-7 * abs(eigenvalues[0]) else "node"
    if growth.max() < -_MARGINAL:
        return eigenvalues, f"stable-{shape}"
    if growth.max() <= _MARGINAL:
        return eigenvalues, "marginal"
    return eigenvalues, "saddle" if growth.min() < -_MARGINAL else f"unstable-{shape}"
