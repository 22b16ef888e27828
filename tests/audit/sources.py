"""Data whose law is known, so that unseen data can be drawn and the noise measured."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

import nnstudio as nn


@dataclass(frozen=True)
class Drawn:
    data: nn.Dataset | nn.Series
    ideal: np.ndarray  # the law's own answers, which only the noise keeps from the targets
    unseen: nn.Dataset | nn.Series


Source = Callable[[np.random.Generator], Drawn]


def table(inputs, targets):
    """A whole table has no other patterns, so it is its own unseen data."""
    data = nn.Dataset(inputs, targets)
    same = (data.inputs[:, None] == data.inputs).all(axis=2)
    return lambda rng: Drawn(data, same @ data.targets / same.sum(axis=1, keepdims=True), data)


def logic(bits, rule):
    rows = np.array(list(product((0, 1), repeat=bits)))
    return table(rows, [int(rule(row)) for row in rows])


def sampled(count, draw):
    def source(rng):
        x, d, ideal = draw(rng, count)
        return Drawn(nn.Dataset(x, d), ideal.reshape(count, -1), nn.Dataset(*draw(rng, 2000)[:2]))

    return source


def function(law, count, inputs=1, noise=0.0, unit=1.0, repeated=False):
    def draw(rng, n):
        x = rng.uniform(-2, 2, (n, inputs))
        y = law(*x.T)
        x = np.column_stack([x, 2 * x[:, 0]]) if repeated else x
        return unit * x, y + noise * rng.normal(size=n), y

    return sampled(count, draw)


def classes(border, count, inputs=2, blur=0.0, flipped=0.0, gap=0.0, unit=1.0):
    """On where `border` is positive. `blur` mixes the classes near it, and `flipped` anywhere."""

    def draw(rng, n):
        x = rng.uniform(-2, 2, (4 * n, inputs))
        x = x[np.abs(border(*x.T)) >= gap][:n]
        chance = (1 + np.tanh(border(*x.T) / (blur or 1e-9))) / 2
        chance = flipped + (1 - 2 * flipped) * chance
        return unit * x, (rng.random(n) < chance).astype(float), chance

    return sampled(count, draw)


def clusters(centres, count, spread):
    centres = np.array(centres, float)

    def draw(rng, n):
        labels = np.arange(n) % len(centres)
        x = centres[labels] + spread * rng.normal(size=(n, centres.shape[1]))
        near = np.exp(-((x[:, None] - centres) ** 2).sum(axis=2) / (2 * spread**2))
        return x, np.eye(len(centres))[labels], near / near.sum(axis=1, keepdims=True)

    return sampled(count, draw)


def process(feedback, count, drive=0.0, shocks=0.0, noise=0.0, f=lambda u: u, unit=1.0):
    """`shocks` enter the system, and `noise` only its measurement."""

    def draw(rng, n):
        x, y, ideal = rng.uniform(-1, 1, n), np.zeros(n), np.zeros(n)
        for t in range(len(feedback), n):
            ideal[t] = f(drive * x[t] + sum(c * y[t - k] for k, c in enumerate(feedback, 1)))
            y[t] = ideal[t] + shocks * rng.normal()
        values = unit * (y + noise * rng.normal(size=n))
        return nn.Series(values, drive=x if drive else None), unit * ideal[:, None]

    return lambda rng: Drawn(*draw(rng, count), draw(rng, 1500)[0])
