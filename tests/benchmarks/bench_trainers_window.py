"""The window under every trainer, and in the middle of one very long epoch."""

import time

import nnstudio as nn
from nnstudio.families.layered.edits import with_trainer
from nnstudio.families.layered.trainers import GRADIENT_TRAINERS
from nnstudio.ui.task import join_cancelled_jobs
from tests.benchmarks.bench_learning_window import endless
from tests.benchmarks.bench_trainers import large_setup
from tests.benchmarks.harness import Row
from tests.benchmarks.window_harness import frame_rows, wait, window_on


def delay(act, done):
    began = time.perf_counter()
    act()
    wait(30, done)
    return 1000 * (time.perf_counter() - began)


def stopping_rows():
    name = "Levenberg-Marquardt, 100,000 rows, in mid-epoch"
    with window_on(endless(large_setup())) as window:
        studio, playback = window.studio, window.studio.playback
        studio.arrange(speed=None)

        def into_the_epoch():
            playback.run()
            wait(2)
            assert studio.snapshot.running and studio.snapshot.frame.epoch == 0

        def decayed(setup):
            return setup.replace(trainer=setup.trainer.replace(decay=0.1))

        into_the_epoch()
        paused = delay(playback.pause, lambda: not studio.snapshot.running)
        yield Row(f"{name}: pause", paused, "ms", 500)
        into_the_epoch()
        edited = delay(
            lambda: studio.edit_setup(nn.LevenbergMarquardt.label, decayed),
            lambda: studio.snapshot.frame.setup.trainer.decay,
        )
        yield Row(f"{name}: edit", edited, "ms", 500)
        into_the_epoch()
        began = time.perf_counter()
        playback.close()
        join_cancelled_jobs()
        yield Row(f"{name}: quit", 1000 * (time.perf_counter() - began), "ms", 500)


def measure():
    # Too hard a curve for any trainer to finish while the frames are timed.
    curve = nn.suited_setup(nn.function_data("sin(t^2)", 0, 12, step=0.01), plain=True)
    for kind in GRADIENT_TRAINERS[1:]:
        with window_on(endless(with_trainer(curve, kind))) as window:
            window.studio.arrange(front=("trainer-steps",))
            yield from frame_rows(str(kind.label), window)
    yield from stopping_rows()
