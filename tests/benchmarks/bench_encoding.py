"""Autoencoders and Sanger's rule on the built-in picture and on a colour photograph's size."""

import time
import tracemalloc

import numpy as np

import nnstudio as nn
from nnstudio.content.learning_projects import READY
from nnstudio.families.layered.edits import suited_setup
from nnstudio.families.layered.methods import METHODS
from tests.benchmarks.bench_learning_window import endless
from tests.benchmarks.harness import Row
from tests.benchmarks.window_harness import frame_rows, window_on


def photograph():
    """1024 × 768 pixels, from the built-in picture turned and repeated."""
    grey = nn.picture_of(nn.built_in_data("lighthouse"))[..., 0]
    return nn.picture_data(np.tile(np.dstack([grey, grey // 2 + grey.T // 2, grey.T]), (3, 4, 1)))


def measure():
    for name, data in (("256 × 256", nn.built_in_data("lighthouse")), ("colour", photograph())):
        for method in ("autoencoder", "hebbian"):
            setup = suited_setup(data, method=METHODS[method])
            nn.train_setup(setup.replace(stop=setup.stop.replace(epochs=1)))
            began = time.process_time()
            results = nn.train_setup(setup).results
            yield Row(f"{method}, {name}: the whole run", time.process_time() - began, "s")
            yield Row(f"{method}, {name}: PSNR", results.psnr(), "dB")
            tracemalloc.start()
            nn.train_setup(setup.replace(stop=setup.stop.replace(epochs=2))).results.psnr()
            yield Row(f"{method}, {name}: memory", tracemalloc.get_traced_memory()[1] / 1e6, "MB")
            tracemalloc.stop()
    setups = {key: READY[key].setup() for key in ("autoencoder", "oja", "sanger")}
    for key, setup in (setups | {"a photograph": suited_setup(photograph())}).items():
        with window_on(endless(setup)) as window:
            yield from frame_rows(key, window)
