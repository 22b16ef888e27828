"""Everything else that a user waits for: lessons, views, experiments, files, the command line."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import nnstudio as nn
from nnstudio.content.examples import four_regimes
from nnstudio.content.learning_projects import READY
from nnstudio.runtime.warm_up import fill_cache
from nnstudio.teaching.gallery import LESSONS
from tests import projects
from tests.benchmarks.bench_window import memory
from tests.benchmarks.harness import Row
from tests.benchmarks.window_harness import gesture, held, held_until_built, settle, wait, window_on

# isort: split
from PySide6.QtWidgets import QDialog

from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.startup.preloading import Preloading
from tests.driver import Driver
from tests.journeys.dialogs import pick, shown

EXPERIMENTS = {
    "experiments": (projects.recall, ("recall", "capacity", "block-size")),
    "training-experiments": (READY["xor"].project, ("rate", "hidden")),
}


def measure():
    fill_cache()
    yield from lessons()
    yield from views()
    yield from experiments()
    with tempfile.TemporaryDirectory() as folder:
        yield from exports(Path(folder))
        yield from large_files(Path(folder))
        yield from command_line(Path(folder))


def worst(work, times, goal):
    name = max(times, key=times.get)
    return Row(f"{work}: worst of {len(times)} ({name})", times[name], "ms", goal)


def timed(work, window, act):
    longest, total = gesture(window, act)
    return Row(f"{work} ({total:.0f} ms): window held", longest, "ms", 50)


def lessons():
    with window_on(four_regimes()) as window:
        preloading = Preloading(window)  # as the application does, once it is up
        wait(30, lambda: not preloading.busy)
        feature, opening, turning = window.feature(Lessons), {}, {}
        for key in LESSONS:
            opening[key] = held_until_built(window, lambda key=key: feature.open(key))
            for step in range(1, len(window.studio.project.lesson.steps)):
                go = partial(feature.go_to, step)
                turning[f"{key} {step + 1}"] = held_until_built(window, go)
        yield Row("Opening a lesson: median", np.median([*opening.values()]), "ms")
        yield worst("Opening a lesson", opening, 300)
        yield Row("Going to a step: median", np.median([*turning.values()]), "ms")
        yield worst("Going to a step", turning, 50)


def views():
    holds, totals = {}, {}
    makers = [four_regimes, projects.by_hand, projects.recall, projects.two_attractors]
    for make in [*makers, *(READY[key].project for key in ("spirals", "digits", "sunspots"))]:
        with window_on(make()) as window:
            for kind in window.page.workspace.views:
                if "experiments" not in kind.key:
                    hold, total = gesture(window, lambda key=kind.key: window.page.show_view(key))
                    holds[kind.key] = max(hold, holds.get(kind.key, 0))
                    totals[kind.key] = max(total, totals.get(kind.key, 0))
    yield Row("Opening a view, window held: median", np.median([*holds.values()]), "ms")
    yield worst("Opening a view, window held", holds, 50)
    yield worst("Opening a view, until complete", totals, None)


def experiments():
    more = [(projects.magnet, "experiments", "magnetisation")]
    more.append((READY["sunspots"].project, "training-experiments", "delays"))
    listed = [(make, key, kind) for key, (make, kinds) in EXPERIMENTS.items() for kind in kinds]
    for make, key, kind in [*listed, *more]:
        with window_on(make()) as window:
            window.studio.arrange(options={key: {"kind": kind}})
            yield timed(f"Experiment: {kind}", window, lambda key=key: window.page.show_view(key))


def exports(folder):
    with window_on(four_regimes()) as window:
        user = Driver(window, None)
        window.studio.playback.seek(200)
        settle(window)
        for name, entry in [
            ("PNG", "Save picture as PNG"),
            ("SVG", "Save picture as SVG"),
            ("CSV", "Save numbers"),
            ("GIF", "Save the run"),
        ]:
            drawing = held(lambda entry=entry: user.menu("file", "Export", "Phase portrait", entry))
            yield Row(f"Export {name}, up to its file dialog: window held", drawing, "ms", 50)
            yield timed(f"Export {name}", window, lambda name=name: pick(user, folder / name))
            assert list(folder.glob(f"{name}.*"))


def large_files(folder):
    rows = np.random.default_rng(0).normal(size=(100_000, 5)).round(3)
    np.savetxt(folder / "rows.csv", rows, "%g", ",", header="a,b,c,d,y", comments="")
    with window_on(memory(4096, 100)) as window:
        files, document = window.feature(FileMenu), window.studio.document
        document.path = path = folder / "large.nnstudio"
        yield timed("Save 4,096 neurons", window, files.save)
        yield timed("Open 4,096 neurons", window, lambda: files.open(path))
        yield timed("Preview 100,000 rows", window, lambda: files.open(folder / "rows.csv"))
        yield timed("Import 100,000 rows", window, shown(Driver(window, None), QDialog).accept)
        assert len(window.studio.project.learning.data.inputs) == 100_000


def command_line(folder):
    nn.save(four_regimes(), small := folder / "small.nnstudio")
    for name, words in {
        "--version": ["--version"],
        "run, 4 neurons": ["run", small],
        "run, 4,096 neurons": ["run", folder / "large.nnstudio"],
        "report, 4 neurons": ["report", small, "-o", folder / "report.html"],
    }.items():
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "nnstudio", *words], check=True, capture_output=True)
        yield Row(f"nnstudio {name}", time.perf_counter() - began, "s")
