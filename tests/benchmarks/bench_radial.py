"""Radial networks from Python, against SciPy's interpolator, and in the window."""

import numpy as np
from scipy.interpolate import RBFInterpolator

import nnstudio as nn
from nnstudio.content.learning_projects import built_in
from nnstudio.core.messages import Message
from nnstudio.core.values import replace_at
from nnstudio.families.layered.edits import with_trainer
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers.radial_rules import RadialWidrowHoff
from tests.benchmarks.harness import Row, race
from tests.benchmarks.window_harness import frame_rows, gesture, settle, window_on


def surface(rows):
    x = np.random.default_rng(0).uniform(-3, 3, (rows, 2))
    return nn.Dataset(x, np.sin(x[:, 0]) * x[:, 1])


def measure():
    small, long = surface(1000), surface(100_000)
    times, _ = race(
        {
            "exact": lambda: nn.fit_radial(small, small.inputs, 0.1, bias=False),
            "scipy": lambda: RBFInterpolator(
                small.inputs, small.targets, kernel="gaussian", degree=-1, epsilon=7.07
            ),
            "small": lambda: nn.fit_radial(small, 30, None),
            "long": lambda: nn.fit_radial(long, 100, None),
        },
        rounds=2,
    )
    yield Row("Exact interpolation of 1,000 patterns", 1000 * times["exact"], "ms")
    yield Row("The same, against SciPy", times["scipy"] / times["exact"], "×")
    yield Row("k-means and least squares, 1,000 rows, 30 neurons", 1000 * times["small"], "ms")
    yield Row("k-means and least squares, 100,000 rows, 100 neurons", 1000 * times["long"], "ms")
    for key in ("curve", "spirals"):
        setup = built_in(key, "radial")
        endless = with_trainer(setup, RadialWidrowHoff).replace(stop=Stop(None, None))
        with window_on(nn.Project(learning=endless, workspace="learning")) as window:
            yield from frame_rows(f"radial, {key}", window)
        with window_on(nn.Project(learning=setup, workspace="learning")) as window:
            studio = window.studio
            studio.playback.run()
            settle(window)
            longest, whole = gesture(window, lambda studio=studio: widen(studio))
            yield Row(f"A new width, {key}: the window is held", longest, "ms", 50)
            yield Row(f"A new width, {key}: fitted, drawn and judged", whole, "ms")


def widen(studio):
    studio.edit_setup(Message("Width"), lambda setup: replace_at(setup, "design.width", 0.5))
