"""The states at which a network of continuous neurons can rest, and their stability."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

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
_FRESH_GUESSES, _FEW_ITERATIONS, _MOST_FOLLOWED = 40, 12, 100  # along a branch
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
    network: Network, dynamics: Dynamics, start: ArrayLike | None = None
) -> Work[list[Equilibrium]]:
    """`equilibria`, a few milliseconds at a time."""
    part = _MovingPart.of(network, dynamics, start)
    guesses = _random_fields(part.network, _GUESSES, np.random.default_rng(0))
    return part.equilibria((yield from _solved(part.network, guesses, _ITERATIONS)))


def following_equilibria(
    networks: Iterable[Network], dynamics: Dynamics, start: ArrayLike
) -> Work[list[list[Equilibrium]]]:
    """For each of a row of networks that differ little.

    Each one's solutions are its neighbours' guesses, so a branch that is met once is found whole.
    """
    rng, parts, found = np.random.default_rng(0), [], []
    known: list[Floats] = []  # g u, which changes less than u does
    for network in networks:
        parts.append(part := _MovingPart.of(network, dynamics, start))
        guesses = _random_fields(part.network, _FRESH_GUESSES, rng)
        near = [each[:_MOST_FOLLOWED] / network.gain for each in known[-1:]]
        guesses = np.vstack([*near, guesses])
        known.append(network.gain * (yield from _solved(part.network, guesses, _FEW_ITERATIONS)))
    later = known[-1]
    for part, own in zip(parts[::-1], known[::-1], strict=True):
        # Without biases, the negative of an equilibrium is often another.
        guesses = np.vstack([later[:_MOST_FOLLOWED], own, -own]) / part.network.gain
        fields = yield from _solved(part.network, guesses, _FEW_ITERATIONS)
        later = part.network.gain * fields
        found.append(part.equilibria(fields))
        yield
    return found[::-1]


class _MovingPart(NamedTuple):
    """The neurons that update. The others' outputs are in their biases."""

    network: Network
    ticks: list[np.ndarray]
    neurons: np.ndarray
    start: Floats  # of the whole network

    @classmethod
    def of(cls, network: Network, dynamics: Dynamics, start: ArrayLike | None) -> "_MovingPart":
        blocks = checked_blocks(network, dynamics)
        state = checked_start(network, 0.0 if start is None else start, dynamics)
        moving = np.unique(np.concatenate(blocks)) if blocks else np.arange(network.size)
        if len(moving) < network.size:
            idle, weights = np.setdiff1d(np.arange(network.size), moving), network.weights[moving]
            network = network.replace(
                weights=weights[:, moving],
                bias=network.bias[moving] + weights[:, idle] @ state[idle],
                tau=network.tau[moving],
            )
        return cls(network, [np.searchsorted(moving, block) for block in blocks], moving, state)

    def equilibria(self, solutions: Floats) -> list[Equilibrium]:
        network, ticks = self.network, self.ticks
        outputs, slopes = outputs_and_slopes(network, solutions)
        if network.activation == "saturating":
            for fields, row in zip(solutions, slopes, strict=True):
                row[:] = _least_stable_slopes(network, ticks, fields, row)
        states = np.tile(self.start, (len(solutions), 1))
        states[:, self.neurons] = outputs if ticks else solutions
        return list(map(Equilibrium, states, *_stability(network, ticks, slopes)))


def _random_fields(network: Network, count: int, rng: np.random.Generator) -> Floats:
    kind, shape = network.kind, (count, network.size)
    fields = rng.uniform(kind.low, kind.high, shape) @ network.weights.T + network.bias
    # Unstable points hide where f is steep, which at a high gain few such guesses would reach.
    steep = rng.random(shape) < np.linspace(-0.3, 1.1, count)[:, None]
    fields[steep] = rng.normal(size=steep.sum()) / network.gain
    return fields


def _solved(network: Network, fields: Floats, iterations: int) -> Work[Floats]:
    """The solutions of u = W f(g u) + b that these guesses lead to, sorted."""
    size, weights = network.size, network.weights
    reach = np.abs(weights).sum(axis=1) + np.abs(network.bias) + 1e-9
    solutions = [np.empty((0, size))]
    for _ in range(iterations):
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
    found = np.concatenate(solutions)
    near = np.minimum(1e-4 * reach, 1e-2 / network.gain)
    alike = np.tri(len(found), k=-1, dtype=bool)
    for column, distance in zip(found.T, near, strict=True):
        alike &= np.abs(column[:, None] - column) <= distance
    found = np.where(np.abs(found) < 1e-12 * reach, 0.0, found)[~alike.any(axis=1)]
    return found[np.lexsort(found.round(6).T[::-1])]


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
    """One, or one for each row of slopes."""
    jacobian = np.tile(np.eye(network.size), (*slopes.shape[:-1], 1, 1))
    for active in ticks:
        jacobian[..., active, :] = slopes[..., active, None] * (network.weights[active] @ jacobian)
    if not ticks:
        jacobian = (network.weights * slopes[..., None, :] - jacobian) / network.tau[:, None]
    return np.nan_to_num(jacobian)


def _stability(
    network: Network, ticks: list[np.ndarray], slopes: Floats
) -> tuple[NDArray[np.complex128], list[str]]:
    """The eigenvalues and the kind, for each row of slopes."""
    found = np.linalg.eigvals(_jacobian(network, ticks, slopes))
    scale = np.abs(found).max(axis=1, keepdims=True)
    eigenvalues = denoised(found.real, scale) + 1j * denoised(found.imag, scale)
    growth = np.abs(eigenvalues) - 1 if ticks else eigenvalues.real * network.tau.max()
    order = np.lexsort((-eigenvalues.imag, -growth.round(9)))
    eigenvalues = np.take_along_axis(eigenvalues, order, axis=1)
    return eigenvalues, list(map(_kind, eigenvalues[:, 0], growth.min(axis=1), growth.max(axis=1)))


def _kind(leading: complex, slowest: float, fastest: float) -> str:
    shape = "focus" if abs(leading.imag) > 1e-7 * abs(leading) else "node"
    if fastest < -_MARGINAL:
        return f"stable-{shape}"
    if fastest <= _MARGINAL:
        return "marginal"
    return "saddle" if slowest < -_MARGINAL else f"unstable-{shape}"
