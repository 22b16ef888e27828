"""Backpropagation against JAX and scikit-learn: the same weights, batches and order."""

import warnings
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import optax
from sklearn.datasets import load_digits, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import nnstudio as nn
from tests.benchmarks.harness import Row, race

# Sizes, batch, epochs, and the goal against JAX.
WORK = [
    ((2, 2, 1), 1, 250, 2),
    ((2, 8, 8, 1), 10, 20, 6),
    ((64, 32, 10), 32, 10, 2.5),
    ((100, 300, 300, 5), 50, 2, 1.6),
    ((784, 128, 10), 64, 2, 1.6),
    ((13, 50, 21, 3), 7, 5, None),
]
RATE = 0.1


def problem(sizes, batch, epochs):
    random = np.random.default_rng(0)
    if sizes == (2, 2, 1):
        x, labels = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    elif sizes[0] == 2:
        x, labels = make_moons(500, noise=0.1, random_state=0)
    elif sizes[0] == 64:
        x, labels = load_digits(return_X_y=True)
        x = x / 16
    else:
        x = random.normal(size=(10_000 if sizes[0] == 784 else 3000, sizes[0]))
        labels = (x @ random.normal(size=(sizes[0], sizes[-1]))).argmax(1)
    return SimpleNamespace(
        sizes=sizes,
        batch=batch,
        epochs=epochs,
        x=np.ascontiguousarray(x),
        labels=labels,
        d=labels[:, None].astype(float) if sizes[-1] == 1 else np.eye(sizes[-1])[labels],
        w=[random.normal(size=(k, m)) / np.sqrt(k) for k, m in pairwise(sizes)],
        b=[np.zeros(m) for m in sizes[1:]],
    )


def with_ours(p, trainer):
    output = "logistic" if p.sizes[-1] == 1 else "softmax"
    network = nn.LayeredNetwork([w.T for w in p.w], p.b, hidden="tanh", output=output)
    data = nn.Dataset(p.x, p.d)
    return lambda: nn.train(network, data, trainer, p.epochs).network.weights[0].T


def scikit_learn(p):
    warnings.simplefilter("ignore", ConvergenceWarning)
    network = MLPClassifier(
        p.sizes[1:-1],
        activation="tanh",
        solver="sgd",
        alpha=0.0,
        momentum=0.0,
        batch_size=p.batch,
        learning_rate_init=RATE,
        shuffle=False,
        max_iter=p.epochs,
        n_iter_no_change=10**9,
        warm_start=True,
    ).fit(p.x, p.labels)

    def run():
        network.coefs_, network.intercepts_ = [w.copy() for w in p.w], [b.copy() for b in p.b]
        return network.fit(p.x, p.labels).coefs_[0]

    return run


def with_jax(p, rule):
    """One compiled scan of scans, which also measures E after each epoch, as ours does."""
    import jax

    jax.config.update("jax_enable_x64", True)
    import jax.numpy as jnp

    def loss(layers, x, d):
        for w, b in layers[:-1]:
            x = jnp.tanh(x @ w + b)
        z = x @ layers[-1][0] + layers[-1][1]
        if p.sizes[-1] == 1:
            return jnp.mean(jax.nn.softplus(z) - d * z)
        return -jnp.mean(jnp.sum(d * jax.nn.log_softmax(z), axis=1))

    def update(state, batch):
        changes, moments = rule.update(jax.grad(loss)(state[0], *batch), state[1])
        return (optax.apply_updates(state[0], changes), moments), None

    @jax.jit
    def train(layers, body, tail, whole):
        def epoch(state, _):
            state, _ = jax.lax.scan(update, state, body)
            state, _ = update(state, tail) if len(tail[0]) else (state, None)
            return state, loss(state[0], *whole)

        (last, _), errors = jax.lax.scan(epoch, (layers, rule.init(layers)), length=p.epochs)
        return last, loss(layers, *whole), errors

    cut = len(p.x) // p.batch * p.batch
    body = tuple(a[:cut].reshape(-1, p.batch, a.shape[1]) for a in (p.x, p.d))
    layers = list(zip(p.w, p.b, strict=True))
    arguments = jax.device_put((layers, body, (p.x[cut:], p.d[cut:]), (p.x, p.d)))
    return lambda: np.asarray(jax.block_until_ready(train(*arguments))[0][0][0])


def measure():
    for sizes, batch, epochs, goal in WORK:
        p = problem(sizes, batch, epochs)
        descent = nn.Backprop(RATE, batch, loss="cross-entropy", reduction="mean", shuffle=False)
        rivals = {"JAX": with_jax(p, optax.sgd(RATE)), "scikit-learn": scikit_learn(p)}
        seconds, weights = race({"ours": with_ours(p, descent), **rivals})
        name = "Backpropagation " + "-".join(map(str, sizes))
        yield Row(name, 1000 * seconds["ours"], "ms")
        for rival in rivals:
            np.testing.assert_allclose(weights["ours"], weights[rival], atol=1e-8)
        yield Row(f"{name}, JAX", seconds["JAX"] / seconds["ours"], "×", goal)
        yield Row(f"{name}, scikit-learn", seconds["scikit-learn"] / seconds["ours"], "×")
