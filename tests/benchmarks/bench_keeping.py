"""Saving and reopening a long run, and what a kill during training loses."""

import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nnstudio as nn
from nnstudio.content.learning_projects import READY
from nnstudio.core.values import replace_at
from nnstudio.runtime.player import Player
from nnstudio.ui.files.autosave import recovery_folder
from tests.benchmarks.bench_learning_window import endless, wide
from tests.benchmarks.harness import Row
from tests.benchmarks.window_harness import wait, window_on

KILLS = int(os.environ.get("NNSTUDIO_BENCH_KILLS", "20"))


def saving():
    player = Player(endless(wide()))
    for stage in range(1, 6):
        player.go_to(10 * stage * player.engine.pace + 300)
        player.edit(replace_at(player.project, "learning.trainer.rate", 0.002 / stage))
    with tempfile.TemporaryDirectory() as folder:
        path, began = Path(folder) / "run.nnstudio", time.perf_counter()
        nn.save(player.project.replace(runs={"learning": player.recorded().for_saving()}), path)
        saved = time.perf_counter()
        project = nn.load(path)
        Player(project, project.runs["learning"]).snapshot()
        yield Row("Saving 50 epochs of 784-128-10, with 5 changes", saved - began, "s", 1)
        yield Row("Reopening it", time.perf_counter() - saved, "s", 1)
        run_bytes = path.stat().st_size - project.learning.data.size * 8
        yield Row("Its run, beside the data", run_bytes / 1e6, "MB", 32)


def train_until_killed():
    """Tells where its recovery copy goes, and then how far it is, ten times a second."""
    with window_on(endless(READY["spirals"].setup())) as window:
        print(recovery_folder(), flush=True)
        window.studio.playback.run()
        while True:
            wait(0.1)
            print(time.time(), window.studio.snapshot.position, flush=True)


def seconds_lost(seed):
    with tempfile.TemporaryDirectory() as scratch:
        command, environment = [sys.executable, "-m", __name__], {**os.environ, "TMPDIR": scratch}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as child:
            folder = Path(child.stdout.readline().strip())
            time.sleep(random.Random(seed).uniform(2, 6))
            child.kill()
            killed = time.time()
            seen = [tuple(map(float, line.split())) for line in child.stdout]
        (copy,) = folder.glob("*.nnstudio")
        kept = nn.load(copy).runs["learning"].position
    return killed - max(when for when, position in seen if position <= kept)


def measure():
    yield from saving()
    with ThreadPoolExecutor(4) as pool:
        lost = max(pool.map(seconds_lost, range(KILLS)))
    yield Row(f"The most training lost in {KILLS} kills", lost, "s", 3)


if __name__ == "__main__":
    train_until_killed()
