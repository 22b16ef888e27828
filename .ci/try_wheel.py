"""Run by CI on the installed wheel, away from the checkout and from the test dependencies."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import nnstudio as nn
from nnstudio.content.examples import four_regimes
from nnstudio.families import FAMILIES

assert "site-packages" in nn.__file__
assert not find_spec("scipy")
command = Path(sys.executable).with_name("nnstudio")

# A process for each family, so that every core compiles.
script = "from {}.warm_up import WARM_UPS\nfor warm_up in WARM_UPS: warm_up()"
compilers = [
    subprocess.Popen([sys.executable, "-c", script.format(family.package)])
    for family in FAMILIES.values()
]
assert not any(compiler.wait() for compiler in compilers)
subprocess.run([sys.executable, "-m", "nnstudio.runtime.warm_up"], check=True)
nn.save(four_regimes(), "example.nnstudio")
verdict = subprocess.check_output([command, "run", "example.nnstudio"], text=True)
assert verdict.startswith("Chaotic"), verdict
subprocess.run([command, "report", "example.nnstudio", "-o", "report.html"], check=True)
subprocess.run([command, "self-test", "pictures"], check=True)
