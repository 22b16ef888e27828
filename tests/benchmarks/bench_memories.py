"""The memories of two layers, from Python and in the window."""

import numpy as np

import nnstudio as nn
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.setup import MemorySetup
from tests.benchmarks.harness import Row, race
from tests.benchmarks.window_harness import frame_rows, window_on


def measure():
    rng = np.random.default_rng(0)
    large, pictures = rng.choice([-1, 1], (500, 1024)), rng.choice([-1, 1], (20, 100))
    xor, trainer = (
        nn.Dataset([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]),
        nn.ContrastiveDivergence(),
    )
    small, wide = nn.BoltzmannMachine.random(3, 4), nn.BoltzmannMachine.random(100, 32)
    seconds, _ = race(
        {
            "Store and recall 500 pairs of 1,024 pixels": lambda: nn.recall(
                nn.store_pairs(large, large[::-1]), large[0]
            ),
            "Store and recall 500 x 1,024 by Hamming, from a random cue": lambda: nn.recall(
                nn.store_hamming(large[1:]), large[0]
            ),
            "Boltzmann 3-4, 1,000 epochs with the divergence of each": lambda: nn.train(
                small, xor, trainer, 1000
            ),
            "Boltzmann 100-32, 20 patterns, 100 epochs": lambda: nn.train(
                wide, nn.Dataset(pictures), trainer, 100
            ),
        },
        rounds=2,
    )
    for name, taken in seconds.items():
        yield Row(name, 1000 * taken, "ms")
    machine = edits.with_network(MemorySetup.default(), "boltzmann")
    for example in ("xor", "digits"):
        setup = edits.with_example(machine, example).replace(epochs=10**7)
        with window_on(nn.Project().with_setup(setup)) as window:
            yield from frame_rows(f"Boltzmann machine, {example}", window)
