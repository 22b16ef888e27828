"""The vector kernels' own tests, again at the widths that this processor may not choose."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TESTS = [
    "tests/families/layered/test_product_kernels.py",
    "tests/families/recurrent/analysis/test_lane_kernels.py",
]
AS_SHIPPED = """
import os, runpy
if not runpy.run_path("packaging/launcher.py")["choose_processor"]():
    os.environ["NUMBA_CPU_NAME"] = "generic"  # the same width, on a processor without AVX2
from nnstudio.jit.vectors import LANES
assert LANES == 4
"""
# LLVM splits vectors that are too wide for the processor.
WIDE = """
from nnstudio.jit import vectors
vectors.AVX512, vectors.LANES = True, 8
"""


def check_kernels(preparation, **variables):
    code = f"{preparation}\nimport sys, pytest; sys.exit(pytest.main(sys.argv[1:]))"
    command = [sys.executable, "-c", code, "--noconftest", "-p", "no:cacheprovider", *TESTS]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **variables}
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_kernels_are_right_at_the_four_lanes_that_installers_ship():
    check_kernels(AS_SHIPPED)


def test_the_kernels_are_right_at_the_eight_lanes_of_avx512(tmp_path):
    check_kernels(WIDE, NNSTUDIO_CACHE=str(tmp_path))  # the cache cannot see this change of width
