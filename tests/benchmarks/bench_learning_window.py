"""The Learning window at 1366 x 768 while it trains flat out."""

import time

import numpy as np

import nnstudio as nn
from nnstudio.content.learning_projects import READY
from nnstudio.families.layered.edits import suited_setup, with_hidden
from nnstudio.families.layered.stop import Stop
from tests.benchmarks.harness import Row
from tests.benchmarks.window_harness import frame_rows, frame_times, settle, window_on


def endless(setup):
    return nn.Project(learning=setup.replace(stop=Stop(None, None)), workspace="learning")


def wide():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(5000, 784))
    labels = (inputs @ random.normal(size=(784, 10))).argmax(axis=1)
    return with_hidden(suited_setup(nn.Dataset(inputs, np.eye(10)[labels])), [128])


def measure():
    for key in (
        "xor",
        "spirals",
        "digits",
        "stochastic-and",
        "sunspots",
        "elman",
        "noise-cancelling",
    ):
        with window_on(endless(READY[key].setup())) as window:
            yield from frame_rows(key, window)
    with window_on(endless(wide())) as window:
        yield from frame_rows("784-128-10", window)
    with window_on(endless(READY["spirals"].setup())) as window:
        for key in ("weights", "error-surface", "operating-points", "outputs", "gradients"):
            window.studio.arrange(front=(key,))
            slowest = np.percentile(frame_times(window, 1), 99)
            yield Row(f"Frame, spirals, with {key}: 99th percentile", slowest, "ms", 16.7)
    yield long_table()


def long_table():
    """Verdicts and views each pass over all the rows, and must leave training most of the time."""
    x = np.random.default_rng(0).normal(size=(100_000, 10))
    setup = suited_setup(nn.Dataset(x, np.sin(x[:, 0]) + x[:, 1] * x[:, 2]))
    with window_on(nn.Project(learning=setup, workspace="learning")) as window:
        window.studio.arrange(speed=None)
        began = time.perf_counter()
        nn.train_setup(setup)
        alone = time.perf_counter() - began
        window.studio.playback.run()
        settle(window)
        ratio = (time.perf_counter() - began - alone) / alone
    return Row("Training on 100,000 rows: the window's time over Python's", ratio, "×")
