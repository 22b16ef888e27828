"""Adam against JAX with optax, Levenberg-Marquardt against MINPACK, and both at their limits."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import optax
from scipy.optimize import leastsq

import nnstudio as nn
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.stop import Stop
from tests.benchmarks.bench_learning import problem, with_jax, with_ours
from tests.benchmarks.harness import Row, race

RATE = 0.01
CURVE = nn.function_data("sin(t^2 - 2t + 3)", 0, 6, step=0.025)


def curve_runs(hidden, seed):
    """Both fit the curve from the same spread-out neurons until E is under one goal."""
    random, t, d = np.random.default_rng(seed), CURVE.inputs[:, 0], CURVE.targets[:, 0]
    x, goal = (t - t.mean()) / t.std(), 0.005 * len(t) / 2 * d.var()
    a = random.choice([-1, 1], hidden) * 0.35 * hidden
    b, c = -a * np.linspace(x[0], x[-1], hidden), random.uniform(-0.5, 0.5, hidden + 1)
    network = nn.LayeredNetwork([a[:, None], c[None, :-1]], [b, c[-1:]], "tanh", "linear")
    data = nn.Dataset(x, d)

    def ours():
        return nn.train(network, data, nn.LevenbergMarquardt(), goal=goal).errors[-1] < goal

    def hidden_outputs(v):
        return np.tanh(np.outer(x, v[:hidden]) + v[hidden : 2 * hidden])

    def misses(v):
        e = hidden_outputs(v) @ v[2 * hidden : -1] + v[-1] - d
        if e @ e / 2 < goal:
            raise StopIteration
        return e

    def jacobian(v):
        y = hidden_outputs(v)
        delta = (1 - y * y) * v[2 * hidden : -1]
        return np.column_stack([delta * x[:, None], delta, y, np.ones(len(y))])

    def minpack():
        try:
            leastsq(misses, np.concatenate([a, b, c]), Dfun=jacobian, maxfev=1000, full_output=True)
        except StopIteration:
            return True
        return False

    return ours, minpack


def large_setup():
    """1,981 weights, and 100,000 rows to train on."""
    x = np.random.default_rng(0).normal(size=(100_000, 20))
    data = nn.Dataset(x, np.sin(x[:, 0]) + x[:, 1] * x[:, 2])
    design, trainer = Layers((90,), output="linear"), nn.LevenbergMarquardt()
    return nn.LearningSetup(data, design, trainer, stop=Stop(None, None), source=None)


_LARGE_RUN = """
import resource, signal, nnstudio as nn
from tests.benchmarks.bench_trainers import large_setup
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
setup = large_setup()
nn.train_setup(setup.replace(stop=setup.stop.replace(epochs=1)))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, flush=True)
try:
    nn.train_setup(setup)
except KeyboardInterrupt:
    print("heard", flush=True)
"""


def large_rows():
    with subprocess.Popen([sys.executable, "-c", _LARGE_RUN], stdout=subprocess.PIPE) as child:
        peak = int(child.stdout.readline()) / (1e6 if sys.platform == "darwin" else 1e3)
        time.sleep(1.5)
        began = time.perf_counter()
        os.kill(child.pid, signal.SIGINT)
        assert child.stdout.readline().strip() == b"heard"
        waited = time.perf_counter() - began
    yield Row("Levenberg-Marquardt, 1,981 weights, 100,000 rows: memory", peak, "MB", 1000)
    yield Row("The same: Ctrl+C in mid-epoch", 1000 * waited, "ms", 500)


def typed_function_rows():
    setup = nn.suited_setup(CURVE, plain=True)
    setup = setup.replace(
        preparation=setup.preparation.replace(test_share=0.1, validation_share=0.2)
    )
    runs = []
    for seed in range(10):
        began = time.process_time()
        rmse = nn.train_setup(setup, seed).results.rmse(test=True)
        runs.append((rmse, time.process_time() - began))
    rmse, seconds = np.median(runs, axis=0)
    yield Row("sin(t² − 2t + 3), 30 hidden neurons: median test RMSE", rmse, "", 0.01)
    yield Row("The same: median time", seconds, "s", 1)


def measure():
    for sizes, batch, epochs, goal in [((2, 8, 8, 1), 10, 20, 4), ((64, 32, 10), 32, 10, 2)]:
        p, name = problem(sizes, batch, epochs), "Adam " + "-".join(map(str, sizes))
        adam = nn.Adam(RATE, batch, "cross-entropy", "mean", shuffle=False)
        runs = {"ours": with_ours(p, adam), "optax": with_jax(p, optax.adam(RATE))}
        seconds, weights = race(runs)
        np.testing.assert_allclose(weights["ours"], weights["optax"], atol=1e-7)
        yield Row(name, 1000 * seconds["ours"], "ms")
        yield Row(f"{name}, JAX with optax", seconds["optax"] / seconds["ours"], "×", goal)
    for hidden, goal in [(15, 10), (30, 40)]:
        ours = theirs = 0
        for seed in range(5):
            runs = dict(zip(("ours", "MINPACK"), curve_runs(hidden, seed), strict=True))
            seconds, reached = race(runs, rounds=2)
            assert reached["ours"]
            ours, theirs = ours + seconds["ours"], theirs + seconds["MINPACK"]
        name = f"Levenberg-Marquardt 1-{hidden}-1, five seeds"
        yield Row(name, 1000 * ours, "ms")
        yield Row(f"{name}, MINPACK", theirs / ours, "×", goal)
    yield from typed_function_rows()
    if sys.platform != "win32":
        yield from large_rows()
