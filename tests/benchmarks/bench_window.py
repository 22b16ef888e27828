"""The Dynamics window at 1366 x 768: frames, gestures on large networks, idling and memory."""

import os
import time

import numpy as np
import psutil

import nnstudio as nn
from nnstudio.content.examples import four_regimes
from nnstudio.core.messages import Message
from nnstudio.core.values import replace_at
from nnstudio.families.recurrent import edits as recurrent_edits
from nnstudio.families.recurrent.fill import Fill
from nnstudio.families.recurrent.memory import edits as pattern_edits
from nnstudio.families.recurrent.memory.patterns import RULES, Pattern
from tests.benchmarks.harness import Row
from tests.benchmarks.window_harness import (
    frame_rows,
    frame_times,
    gesture,
    settle,
    wait,
    window_on,
)

EDIT = Message("Edit")
MINUTES = float(os.environ.get("NNSTUDIO_BENCH_MINUTES", 0.2))


def memory(size, count, activation="sign"):
    pixels = np.random.default_rng(0).choice([-1.0, 1.0], (count, size))
    patterns = [Pattern(str(k), row) for k, row in enumerate(pixels)]
    setup = pattern_edits.add_patterns(nn.Project().recurrent, patterns)
    return nn.Project(recurrent_edits.set_neurons(setup, activation=activation, gain=2))


def measure():
    with window_on(memory(1024, 20, "stochastic")) as window:
        yield from frame_rows("1,024 neurons", window)
        for key in ("matrix", "patterns", "raster", "energy", "overlap", "portrait"):
            yield view_row("1,024 neurons", window, key)
        yield from long_run(window)
    with window_on(four_regimes()) as window:
        yield from frame_rows("4 neurons", window)
        for key in ("matrix", "schedule", "raster", "energy", "states"):
            yield view_row("4 neurons", window, key)
        window.studio.arrange(front=())
        yield from sliders(window)
        settle(window)
        idle(3)  # the last edit is still being saved for recovery
        began = time.process_time()
        idle(3)
        yield Row("Processor use while paused", (time.process_time() - began) / 3 * 100, "%", 0.1)
    yield from large_edits()


def idle(seconds):
    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def view_row(work, window, key):
    window.studio.arrange(front=(key,))
    return Row(f"Frame, {work}, with {key}: median", np.median(frame_times(window, 0.6)), "ms", 8)


def long_run(window):
    window.studio.arrange(front=())
    window.studio.playback.run()
    sizes = []
    for _ in range(10):
        idle(6 * MINUTES)
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    yield Row(f"Memory, 1,024 neurons flat out for {MINUTES:g} min", max(sizes), "MB", 500)
    yield Row("Its growth over the second half", sizes[-1] - sizes[4], "MB")


def sliders(window):
    studio, delays, verdicts = window.studio, [], []
    for gain in np.linspace(0.3, 2, 18):
        began = time.perf_counter()
        studio.edit(EDIT, lambda project, g=gain: replace_at(project, "recurrent.network.gain", g))
        wait(5, lambda: studio.playback.current)
        delays.append(1000 * (time.perf_counter() - began))
        wait(5, lambda: studio.snapshot.frame.limit)
        verdicts.append(1000 * (time.perf_counter() - began))
    yield Row("From the gain slider to the picture: median", np.median(delays), "ms", 33)
    yield Row("From the gain slider to the verdict: median", np.median(verdicts), "ms")


def large_edits():
    with window_on(memory(4096, 100)) as window:
        studio = window.studio

        def fill(project):
            weights = Fill(size=4096).weights(np.random.default_rng(0))
            return project.replace(recurrent=recurrent_edits.set_matrix(project.recurrent, weights))

        def edit(change, **arguments):
            return lambda: studio.edit_setup(EDIT, lambda setup: change(setup, **arguments))

        gestures = {
            "show Patterns": lambda: window.page.show_view("patterns"),
            **{
                f"store 100 patterns, {rule}": edit(pattern_edits.store_again, rule=rule)
                for rule in RULES
            },
            "show Matrix": lambda: window.page.show_view("matrix"),
            "set a weight": edit(recurrent_edits.set_weights, entries={(5, 9): 0.5}),
            "undo": studio.document.undo,
            "redo": studio.document.redo,
            "one sweep": studio.playback.finish_round,
            "step back": lambda: studio.playback.step(-1),
            "fill at random": lambda: studio.edit_slowly(EDIT, fill),
        }
        for name, act in gestures.items():
            held, total = gesture(window, act)
            yield Row(f"4,096 neurons, {name} ({total:.0f} ms): window held", held, "ms", 50)
