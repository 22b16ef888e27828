"""Reading and saving against NumPy's own functions, and how quickly absurd input is refused."""

import tempfile
import time
from pathlib import Path

import numpy as np

import nnstudio as nn
from tests.benchmarks.harness import Row, race


def measure():
    with tempfile.TemporaryDirectory() as name:
        yield from _text(Path(name))
        yield from _largest(Path(name))
        yield from _refusals(Path(name) / "absurd")


def _seconds(run):
    began = time.process_time()
    run()
    return time.process_time() - began


def _text(folder):
    rng, path = np.random.default_rng(0), folder / "table.csv"
    for size in 100, 1024:
        weights = rng.normal(size=(size, size))
        runs = {
            "ours": lambda weights=weights: nn.write_matrix(weights, path),
            "numpy": lambda weights=weights: np.savetxt(folder / "n.csv", weights, delimiter=","),
        }
        best, _ = race(runs, rounds=2)
        yield Row(
            f"Write {size} × {size} CSV, against savetxt", best["numpy"] / best["ours"], "×", 2
        )
        runs = {
            "ours": lambda: nn.read_matrix(path),
            "numpy": lambda: np.loadtxt(path, delimiter=","),
        }
        best, results = race(runs, rounds=2)
        assert np.array_equal(results["ours"], results["numpy"])
        yield Row(f"Read {size} × {size} CSV, against loadtxt", best["numpy"] / best["ours"], "×")
    for rows in 100_000, 1_000_000:
        lines = (
            f"{a:.2f};{b:.2f};{a * b:.3f};klasa {int(a > b)}\n" for a, b in rng.random((rows, 2))
        )
        path.write_text("a;b;c;Gatunek\n" + "".join(lines).replace(".", ","))
        seconds = _seconds(lambda: nn.read_dataset(path))
        yield Row(f"Read {rows:,} rows with decimal commas and class names", seconds, "s")


def _largest(folder):
    half = np.triu(np.random.default_rng(0).normal(size=(4096, 4096)), 1)
    project = nn.Project(nn.RecurrentSetup(nn.Network(half + half.T), np.ones(4096)))
    yield Row("Save 4,096 neurons", _seconds(lambda: nn.save(project, folder / "p")), "s", 1)
    yield Row("Open 4,096 neurons", _seconds(lambda: nn.load(folder / "p")), "s", 1)
    nn.write_matrix(project.recurrent.network.weights, folder / "W.csv")
    yield Row("Read 4096 × 4096 CSV", _seconds(lambda: nn.read_matrix(folder / "W.csv")), "s")


def _refusals(path):
    from tests.files.test_hostile_input import ABSURD

    def refuse():
        try:
            nn.read_matrix(path)
        except nn.InputError:
            return
        raise AssertionError("accepted")

    slowest = 0
    for make, _ in ABSURD.values():
        path.write_bytes(make())
        slowest = max(slowest, _seconds(refuse))
    yield Row(f"Slowest refusal of {len(ABSURD)} absurd files", slowest, "s", 2)
