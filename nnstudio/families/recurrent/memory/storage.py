"""Storing patterns in a recurrent network's weights."""

import math
from collections.abc import Generator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.messages import InputError
from nnstudio.core.noise import NOISE, denoised
from nnstudio.core.pixels import bipolar
from nnstudio.core.work import finished, interruptibly
from nnstudio.families.recurrent.memory.patterns import Storage, stacked
from nnstudio.families.recurrent.memory.storage_kernels import correct_in_turn
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup

Errors = tuple[float, ...]
_LONG_EIGH = 800  # patterns
_BAND = 64  # rows that are worked on together, in the cache
_LEARNT = 1e-7  # Widrow-Hoff stops at this mean squared error of a pixel


def store(
    patterns: ArrayLike, rule: str = "projection", *, scaled: bool = True, activation: str = "sign"
) -> Network:
    """A network that remembers the patterns, given one a row as -1/+1 or 0/1."""
    return finished(remembering(bipolar(patterns), Storage(rule, scaled), activation))


def remembering(
    patterns: Floats, storage: Storage, activation: str = "sign"
) -> Generator[Errors, None, Network]:
    """`store`, an epoch at a time, for patterns that are known to be -1/+1."""
    weights, _ = yield from _weights(patterns, storage)
    return _holding(Network([[0]], activation=activation), weights)


def storing(setup: RecurrentSetup) -> Generator[Errors, None, RecurrentSetup]:
    """Build the weights afresh from the stored patterns. Yields Widrow-Hoff's errors so far."""
    memory = setup.memory
    weights, errors = yield from _weights(
        stacked(memory.stored, setup.network.size), memory.storage
    )
    return setup.replace(
        network=_holding(setup.network, weights),
        memory=memory.replace(weights_from="patterns", errors=errors),
    )


def stored(setup: RecurrentSetup) -> RecurrentSetup:
    """The setup with any pending storage done."""
    return finished(storing(setup)) if setup.memory.weights_from == "pending" else setup


def _holding(network: Network, weights: Floats) -> Network:
    bias = None
    if network.kind.low == 0:  # W (2x - 1) = 2W x - W 1
        scale = np.sqrt(np.einsum("ij,ij->i", weights, weights) * len(weights))  # ≥ Σ |w|
        weights, bias = 2 * weights, denoised(-weights.sum(axis=1), scale)
    tau = network.tau if network.size == len(weights) else 1.0
    return network.replace(weights=frozen(weights), bias=bias, tau=tau)


def _weights(patterns: Floats, storage: Storage) -> Generator[Errors, None, tuple[Floats, Errors]]:
    size = patterns.shape[1]
    errors: Errors = ()
    if not len(patterns):
        return np.zeros((size, size)), errors
    if storage.rule == "hebb":
        weights = patterns.T @ patterns
        weights /= size if storage.scaled else 1
    elif storage.rule == "projection":
        weights = _projection(patterns)
    elif storage.rule == "storkey":
        weights = _storkey(patterns)
    else:
        weights, errors = yield from _widrow_hoff(patterns, storage.epochs)
    np.fill_diagonal(weights, 0)
    return weights, errors


def _projection(patterns: Floats) -> Floats:
    """pinv(X) X, as B'B for an orthonormal basis B of the patterns: that is exactly symmetric."""
    basis = patterns
    for _ in range(2):  # a tenth of the time of an SVD; the second round wins back its accuracy
        squares, directions = _eigh(basis @ basis.T)
        kept = squares > 1e-13 * squares[-1]
        basis = (directions[:, kept] / np.sqrt(squares[kept])).T @ basis
    if len(basis) == basis.shape[1]:  # every state is kept, and only the diagonal would be left
        return np.eye(len(basis))
    return _unlinked(basis.T @ basis)


def _unlinked(weights: Floats) -> Floats:
    """Rounding must not link neurons that the rule leaves apart."""
    for first in range(0, len(weights), _BAND):
        rows = weights[first : first + _BAND]
        rows[np.abs(rows) < NOISE] = 0
    return weights


def _eigh(gram: Floats) -> Any:
    call = partial(np.linalg.eigh, gram)
    return interruptibly(call) if len(gram) > _LONG_EIGH else call()


def _fields(states: Floats, patterns: Floats, partners: Floats, products: Floats) -> Floats:
    """W x for each state, where W is the sum over patterns of (x a' + a x'), less its diagonal.

    The incremental rules only ever add such terms, so a pattern costs P N and not N N.
    `products` are those of each state with each pattern.
    """
    diagonal = 2 * np.einsum("ki,ki->i", patterns, partners)
    return (states @ partners.T) @ patterns + products @ partners - states * diagonal


def _symmetric_sum(patterns: Floats, partners: Floats) -> Floats:
    half = patterns.T @ partners
    return half + half.T


def _corrections(patterns: Floats, misses: Floats, rate: float) -> Floats:
    """Each pattern's partner a: `rate` times what the earlier partners have left of its miss."""
    partners = misses.copy()
    for first in range(0, len(patterns), _BAND):
        band = slice(first, first + _BAND)
        x, a = patterns[band].copy(), partners[band]  # the kernel is compiled for writable rows
        if first:
            a -= _fields(x, patterns[:first], partners[:first], x @ patterns[:first].T)
        correct_in_turn(x, a, rate, np.zeros(x.shape[1]))
    return partners


def _storkey(patterns: Floats) -> Floats:
    """dw_ij = (x_i x_j - x_i h_ji - h_ij x_j) / N, where h_ij = u_i - w_ij x_j."""
    count, size = patterns.shape
    growth = 1 + 2 / size  # the two w_ij terms multiply every earlier weight alike
    if count * math.log10(growth) > 80:
        raise InputError("Storkey's rule overflows with so many patterns for so few neurons.")
    scales = growth ** np.arange(count)
    partners = _corrections(patterns, patterns / 2 / scales[:, None], 1 / size / growth)
    return _unlinked(growth**count * _symmetric_sum(patterns, partners))


def _widrow_hoff(patterns: Floats, epochs: int) -> Generator[Errors, None, tuple[Floats, Errors]]:
    """dw_ij = rate x_j (x_i - u_i), pattern by pattern, averaged with its mirror."""
    rate, partners, misses = 1 / patterns.shape[1], np.zeros(patterns.shape), patterns
    errors, products = [patterns.size / 2], patterns @ patterns.T
    while len(errors) <= epochs and errors[-1] > _LEARNT * patterns.size:
        partners += _corrections(patterns, misses, rate / 2)
        misses = patterns - _fields(patterns, patterns, partners, products)
        errors.append(float(np.vdot(misses, misses) / 2))
        yield tuple(errors)
    return _unlinked(_symmetric_sum(patterns, partners)), tuple(errors)
