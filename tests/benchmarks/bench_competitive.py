"""Kohonen maps against JAX and MiniSom, and k-means against scikit-learn: the same starts."""

from types import SimpleNamespace

import numpy as np
from minisom import MiniSom
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris

import nnstudio as nn
from tests.benchmarks.harness import Row, race

# The grid, the epochs, and the goals against JAX and MiniSom.
MAPS = {"iris": ((10, 10), 20, 4, 45), "digits": ((20, 20), 2, 3, 10)}


def table(name):
    rng = np.random.default_rng(0)
    if name == "cloud":
        return rng.normal(size=(10_000, 2))
    x = load_iris().data if name == "iris" else load_digits().data / 16
    return rng.permutation(x + rng.normal(0, 1e-3, x.shape))  # with no ties


def problem(name, grid, epochs):
    x, rate, radius = table(name), (0.5, 0.02), (grid[0] / 2, 0.7)
    w = np.random.default_rng(1).uniform(x.min(0), x.max(0), (grid[0] * grid[1], x.shape[1]))
    rates, radii = (np.geomspace(*ends, epochs * len(x)) for ends in (rate, radius))
    return SimpleNamespace(**locals())


def ours(p):
    network, data = nn.Prototypes(p.w, p.grid), nn.Dataset(p.x)
    rule = nn.Kohonen(p.rate, p.radius, shuffle=False)
    return lambda: nn.train(network, data, rule, p.epochs).network.weights


def with_jax(p):
    """One compiled scan, which like ours measures the error at the start and after each epoch."""
    import jax

    jax.config.update("jax_enable_x64", True)
    import jax.numpy as jnp

    rows, columns = map(jnp.arange, p.grid)

    def step(w, now):
        x, rate, radius = now
        gap = x[:, None] - w
        row, column = jnp.divmod(jnp.argmin((gap * gap).sum(0)), p.grid[1])
        bells = (jnp.exp(-(d**2) / (2 * radius**2)) for d in (rows - row, columns - column))
        return w + rate * jnp.outer(*bells).ravel() * gap, None

    @jax.jit
    def train(w, x, schedule):
        def error(w):
            squares = ((w * w).sum(0) - 2 * x @ w).min(1) + (x * x).sum(1)
            return jnp.sqrt(jnp.maximum(squares, 0)).mean()

        def epoch(w, now):
            w, _ = jax.lax.scan(step, w, (x, *now))
            return w, error(w)

        return *jax.lax.scan(epoch, w, schedule), error(w)

    schedule = [each.reshape(p.epochs, -1) for each in (p.rates, p.radii)]
    arguments = jax.device_put((p.w.T.copy(), p.x, schedule))
    return lambda: np.asarray(jax.block_until_ready(train(*arguments))[0]).T


def with_minisom(p):
    som = MiniSom(*p.grid, p.x.shape[1])
    som._learning_rate_decay_function = lambda _, t, __: p.rates[t]
    som._sigma_decay_function = lambda _, t, __: p.radii[t]

    def run():
        som._weights = p.w.reshape(*p.grid, -1).copy()
        som.train(p.x, len(p.rates))
        return som.get_weights().reshape(p.w.shape)

    return run


def k_means_row(name, count):
    x = table(name)
    network, data, rival = (
        nn.Prototypes(x[:count]),
        nn.Dataset(x),
        KMeans(count, init=x[:count], tol=0),
    )
    times, results = race(
        {
            "ours": lambda: nn.train(network, data, nn.KMeans(), 300).network.weights,
            "rival": lambda: rival.fit(x).cluster_centers_,
        }
    )
    assert np.allclose(results["ours"], results["rival"])
    work = f"k-means, {count} centres on {name}, against scikit-learn"
    return Row(work, times["rival"] / times["ours"], "×", 2)


def measure():
    for name, (grid, epochs, *goals) in MAPS.items():
        p = problem(name, grid, epochs)
        times, results = race({"ours": ours(p), "JAX": with_jax(p), "MiniSom": with_minisom(p)})
        work = f"Kohonen, {grid[0]} x {grid[1]} on {name}"
        yield Row(work, 1000 * times["ours"], "ms")
        for rival, goal in zip(("JAX", "MiniSom"), goals, strict=True):
            assert np.allclose(results["ours"], results[rival])
            yield Row(f"{work}, against {rival}", times[rival] / times["ours"], "×", goal)
    for name, count in (("iris", 3), ("digits", 10), ("digits", 64), ("cloud", 16)):
        yield k_means_row(name, count)
