"""Filling an empty kernel cache, which a first launch does in the background."""

import os
import subprocess
import sys
import tempfile
import time

from tests.benchmarks.harness import Row


def measure():
    with tempfile.TemporaryDirectory() as folder:
        command, began = [sys.executable, "-m", "nnstudio.runtime.warm_up"], time.perf_counter()
        subprocess.run(command, env=os.environ | {"NNSTUDIO_CACHE": folder}, check=True)
        yield Row("Compiling every kernel", time.perf_counter() - began, "s")
