"""Backpropagation against JAX and scikit-learn: the same weights, batches and order."""

import warnings
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
from sklearn.datasets import load_digits, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import nnstudio as nn
from tests.benchmarks.harness import Row, race

# Sizes, batch, epochs, and the goals against JAX and scikit-learn.
WORK = [
    ((2, 8, 8, 1), 10, 20, 2, 40),
    ((64, 32, 10), 32, 10, 1.5, 7),
    ((784, 128, 10), 64, 2, 1, 1.5),
    ((2, 2, 1), 1, 4, None, None),
    ((13, 50, 21, 3), 7, 5, None, None),
    ((100, 300, 300, 5), 200, 2, None, None),
]
RATE = 0.1


def problem(sizes, batch, epochs):
    random = np.random.default_rng(0)
    if sizes[0] == 2:
        x, labels = make_moons(500, noise=0.1, random_state=0)
    elif sizes[0] == 64:
        x, labels = load_digits(return_X_y=True)
        x = x / 16
    else:
        x = random.normal(size=(10_000 if sizes[0] == 784 else 2000, sizes[0]))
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


def ours(p, every):
    output = "logistic" if p.sizes[-1] == 1 else "softmax"
    network = nn.LayeredNetwork([w.T for w in p.w], p.b, hidden="tanh", output=output)
    data = nn.Dataset(p.x, p.d)
    trainer = nn.Backprop(RATE, p.batch, loss="cross-entropy", reduction="mean", shuffle=False)
    return lambda: nn.train(network, data, trainer, p.epochs, every).network.weights[0].T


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


def jitted_jax(p):
    """The whole run is one compiled scan of scans."""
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

    def update(layers, batch):
        return jax.tree.map(lambda w, g: w - RATE * g, layers, jax.grad(loss)(layers, *batch)), None

    @jax.jit
    def train(layers, body, tail):
        def epoch(layers, _):
            layers, _ = jax.lax.scan(update, layers, body)
            return update(layers, tail) if len(tail[0]) else (layers, None)

        return jax.lax.scan(epoch, layers, length=p.epochs)[0]

    cut = len(p.x) // p.batch * p.batch
    body = tuple(a[:cut].reshape(-1, p.batch, a.shape[1]) for a in (p.x, p.d))
    arguments = jax.device_put((list(zip(p.w, p.b, strict=True)), body, (p.x[cut:], p.d[cut:])))
    return lambda: np.asarray(train(*arguments)[0][0])


def measure():
    for sizes, batch, epochs, *goals in WORK:
        p = problem(sizes, batch, epochs)
        rivals = {"JAX": jitted_jax(p), "scikit-learn": scikit_learn(p)}
        seconds, weights = race({"ours": ours(p, epochs), "watched": ours(p, 1), **rivals})
        name = "Backpropagation " + "-".join(map(str, sizes))
        yield Row(name, 1000 * seconds["ours"], "ms")
        for rival, goal in zip(rivals, goals, strict=True):
            np.testing.assert_allclose(weights["ours"], weights[rival], atol=1e-8)
            yield Row(f"{name}, {rival}", seconds[rival] / seconds["ours"], "×", goal)
        yield Row(
            f"{name}, JAX, with our E after each epoch", seconds["JAX"] / seconds["watched"], "×"
        )
