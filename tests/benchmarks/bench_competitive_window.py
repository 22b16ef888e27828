"""The Self-organisation window at 1366 x 768 while it trains flat out."""

import resource
import sys

import numpy as np

import nnstudio as nn
from nnstudio.families.competitive.edits import suited, with_layer
from nnstudio.families.competitive.examples import EXAMPLES
from nnstudio.families.competitive.setup import MAX_EPOCHS
from tests.benchmarks.harness import Row
from tests.benchmarks.window_harness import frame_rows, window_on


def large_map(inputs):
    rows = np.random.default_rng(0).uniform(size=(10_000, inputs))
    return with_layer(suited(nn.Dataset(rows)), rows=40, columns=40)


def measure():
    setups = {f"40 x 40 on 10,000 rows of {count}": large_map(count) for count in (2, 16)}
    setups |= {key: EXAMPLES[key].setup() for key in ("square", "colours", "digits", "codebook")}
    for work, setup in setups.items():
        with window_on(nn.Project().with_setup(setup.replace(epochs=MAX_EPOCHS))) as window:
            yield from frame_rows(work, window)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    yield Row("Peak memory", peak / (2**20 if sys.platform == "darwin" else 2**10), "MB", 500)
