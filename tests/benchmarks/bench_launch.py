"""From starting the process to the first paint and to a moving picture, by the clock."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nnstudio
from tests.benchmarks.harness import Row
from tests.isolation import home_variables

PROBE = """
import json, os, sys, time
from nnstudio.ui.application import launch

def watch(window):
    from PySide6.QtCore import QEvent, QObject, QTimer
    times, ticks = {}, []

    class Paints(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, lambda: times.setdefault("paint", time.time()))
            return False

    def look():
        ticks.append(time.time())
        snapshot = window.studio.snapshot
        if snapshot and snapshot.position:
            times.setdefault("moves", time.time())
        if len(times) == 2 and ticks[-1] > times["moves"] + 1.5:  # the rest is imported meanwhile
            later = [tick for tick in ticks if tick > times["paint"]]
            stall = max(b - a for a, b in zip(later, later[1:]))
            print(json.dumps({**times, "stall": stall}))
            timer.stop()
            window.close()

    window.installEventFilter(Paints(window))
    window.studio.playback.run()
    timer = QTimer(window, interval=10, timeout=look)
    timer.start()

sys.exit(launch(shown=watch))
"""


def _launch(folder, **variables):
    own = home_variables(Path(folder)) | variables
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, **own}
    began = time.time()
    done = subprocess.run(
        [sys.executable, "-c", PROBE], env=environment, stdout=subprocess.PIPE, check=True
    )
    times = json.loads(done.stdout)
    return {name: value - began * (name != "stall") for name, value in times.items()}


def measure():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    for words in (["compileall", "-q", *nnstudio.__path__], ["nnstudio.runtime.warm_up"]):
        subprocess.run([sys.executable, "-m", *words], check=True)
    with tempfile.TemporaryDirectory() as folder:
        first = _launch(folder, NNSTUDIO_CACHE=folder)
        yield Row("Very first launch: first paint", first["paint"], "s", 1)
        yield Row("Very first launch: the tour moves", first["moves"], "s", 4)
        yield Row("Very first launch: longest stall of the window", 1000 * first["stall"], "ms")
        later = min((_launch(folder) for _ in range(3)), key=lambda times: times["paint"])
        yield Row("Later launch: first paint", later["paint"], "s", 1)
        yield Row("Later launch: the opening example moves", later["moves"], "s")
        yield Row("Later launch: longest stall of the window", 1000 * later["stall"], "ms", 50)
