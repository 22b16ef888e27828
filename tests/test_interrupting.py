"""Ctrl+C ends work that would otherwise take hours."""

import signal
import subprocess
import sys
import time

import pytest

import nnstudio as nn
from nnstudio.content.learning_projects import xor_recipe
from nnstudio.families.layered.stop import Stop

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
PATIENCE = 120  # seconds: against hours, and long enough to compile

CALLS = """
import os, signal, threading
import numpy as np
import nnstudio as nn

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to it
weights = np.random.default_rng(0).normal(size=(100, 100))
net, start = nn.Network(weights, activation="tanh"), np.ones(100)
wide = nn.LayeredNetwork.random([1, 1400, 1400, 1])
rows = nn.Dataset(np.zeros(10**6), np.zeros(10**6))
for call in [
    lambda size: nn.simulate(net, start, nn.Sequential(), size**2, size**2),
    lambda size: nn.simulate(net, start, nn.ContinuousTime(), size**2, size**2),
    lambda size: nn.train(wide, rows.sample(size), nn.Backprop(batch="all"), size),
    lambda size: nn.gradient(wide, rows.sample(size), nn.Backprop()),
    lambda size: nn.firing_frequencies(np.zeros(size), draws=size),
]:
    call(1)  # compiles
    threading.Timer(0.4, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        call(10**6)
    except KeyboardInterrupt:
        print("stopped")
"""


def test_long_calls_stop():
    done = subprocess.run([sys.executable, "-c", CALLS], capture_output=True, timeout=PATIENCE)
    assert done.stdout.split() == [b"stopped"] * 5, done.stderr


@pytest.mark.parametrize("words", [["run"], ["report", "-o", "out.html"]], ids=["run", "report"])
def test_a_command_stops_without_a_traceback(words, tmp_path):
    endless = xor_recipe(1e-9).replace(stop=Stop(None, 10**9))
    nn.save(nn.Project(learning=endless, workspace="learning"), tmp_path / "lab.nnstudio")
    command = [sys.executable, "-m", "nnstudio", *words, "lab.nnstudio"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        time.sleep(2.5)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == -signal.SIGINT
    assert not (tmp_path / "out.html").exists()
