"""Timing shared by the benchmarks. Each `bench_*.py` module has `measure()`, which yields rows."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    value: float
    unit: str  # "×" for a rival's time over ours, where more is better; otherwise less is better
    goal: float | None = None

    def __str__(self):
        line = f"{self.work:<66} {self.value:>9.4g} {self.unit:<3}"
        if self.goal is None:
            return line
        met = self.value >= self.goal if self.unit == "×" else self.value <= self.goal
        return f"{line} goal {self.goal:<6g} {'met' if met else 'MISSED'}"


def race(runs, rounds=5, least=0.03):
    """Interleave callables after a warm-up: each one's best processor seconds, and its result."""
    results, repeats, best = {}, {}, {}
    for name, run in runs.items():
        results[name] = run()
        best[name] = max(_seconds(run, 1), 1e-6)
        repeats[name] = max(1, int(least / best[name]))
    for _ in range(rounds):
        for name, run in runs.items():
            best[name] = min(best[name], _seconds(run, repeats[name]))
    return best, results


def _seconds(run, repeats):
    began = time.process_time()
    for _ in range(repeats):
        run()
    return (time.process_time() - began) / repeats
