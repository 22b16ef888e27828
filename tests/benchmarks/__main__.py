"""Run every benchmark, or those named: python -m tests.benchmarks [recurrent window ...]"""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

# One thread for both sides. This must come before NumPy and JAX load.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"

RACES = ("analysis", "competitive", "learning", "recurrent", "trainers")

modules = sorted(Path(__file__).parent.glob("bench_*.py"))
names = sys.argv[1:] or [path.stem.removeprefix("bench_") for path in modules]
if len(names) > 1:  # a process each, so that a rival's memory and garbage are not counted as ours
    for name in names:
        subprocess.run([sys.executable, "-m", "tests.benchmarks", name], check=True)
else:
    if names[0] in RACES and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # the races are for one core
    print(f"\n{names[0]}")
    for row in import_module(f"tests.benchmarks.bench_{names[0]}").measure():
        print(f"  {row}", flush=True)
