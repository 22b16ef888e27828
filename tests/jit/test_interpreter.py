"""A first launch runs small networks in Python, and must get the numbers of machine code."""

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.families.recurrent.orders import ORDERS
from nnstudio.jit.decorators import Kernel
from nnstudio.jit.interpreter import Interpreter

DYNAMICS = [
    nn.Synchronous(),
    nn.Parallel(share=0.3),
    nn.Parallel(((0, 1, 2), tuple(range(2, 12)))),
    *map(nn.Sequential, ORDERS),
]


def refuse(*_):
    raise AssertionError("machine code was wanted")


@pytest.mark.parametrize("activation", ["sign", "step"])
@pytest.mark.parametrize("dynamics", DYNAMICS, ids=str)
def test_python_gives_the_numbers_of_machine_code(activation, dynamics, monkeypatch):
    rng = np.random.default_rng(3)
    upper = np.triu(rng.integers(-2, 3, (12, 12)), 1) / 10  # tenths tie, but not exactly
    network, start = nn.Network(upper + upper.T, activation=activation), rng.integers(2, size=12)

    def results():
        run = nn.simulate(network, start, dynamics, 4, every=1 / 12, seed=5)
        limit = nn.settle(network, start, dynamics, seed=5)
        return run.states, run.energy, limit.orbit, limit.transient

    compiled = results()
    monkeypatch.setattr(Interpreter, "allowance", 60.0)
    monkeypatch.setattr(Kernel, "__call__", refuse)
    for ours, theirs in zip(results(), compiled, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_long_work_goes_back_to_machine_code(monkeypatch):
    monkeypatch.setattr(Interpreter, "allowance", 1e-9)
    monkeypatch.setattr(Kernel, "__call__", refuse)
    with pytest.raises(AssertionError, match="machine code"):
        nn.simulate(nn.Network(np.ones((100, 100))), np.ones(100), nn.Sequential(), 2)
