"""The application in a process of its own, from launch to exit status."""

import os
import platform
import subprocess
import sys

import pytest

import nnstudio as nn
from tests.projects import four_regimes, two_cycle

SCRIPT = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QLabel
from nnstudio.ui.application import launch

def shown(window):
    def look():
        texts = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
        if {until}:
            timer.stop()
            assert window.isMaximized()  # the offscreen platform's screen is a small one
            assert not window.windowIcon().pixmap(32, 32).isNull()
            window.close()
    timer = QTimer(window, interval=20, timeout=look)
    timer.start()
    {act}

sys.exit(launch(*sys.argv[1:], shown=shown))
"""


@pytest.fixture
def python(home):
    def run(script, *arguments, **variables):
        environment = {**os.environ, "LANGUAGE": "en", **variables}
        command = [sys.executable, "-X", "utf8", "-c", script, *map(str, arguments)]
        return subprocess.run(
            command, env=environment, capture_output=True, encoding="utf-8", timeout=120
        )

    return run


@pytest.mark.parametrize("how", ["argument", "event"])
def test_a_double_clicked_project_opens(python, tmp_path, how):
    path = tmp_path / "Żółta сеть.nnstudio"
    nn.save(two_cycle(), path)
    event = "QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(named))"
    act = event if how == "event" else "pass"
    script = SCRIPT.format(until="window.windowTitle().startswith('Żółta сеть')", act=act)
    done = python(f"named = {str(path)!a}\n{script}", *[path] * (how == "argument"))
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr


def test_the_first_launch_shows_progress_and_can_be_closed_meanwhile(python, tmp_path):
    until = "{'Preparing NN Studio for this computer…', 'Preparing in the background'} <= {*texts}"
    nn.save(four_regimes(), path := tmp_path / "tanh.nnstudio")
    done = python(SCRIPT.format(until=until, act="pass"), path, NNSTUDIO_CACHE=str(tmp_path))
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert not list(tmp_path.glob("*/watch-*"))  # no compiler outlived the window


def test_the_tour_repairs_its_letter_before_anything_is_compiled(python, tmp_path):
    until = "any('It is the stored pattern “T”' in text for text in texts)"
    act = "window.studio.playback.run()"
    done = python(SCRIPT.format(until=until, act=act), NNSTUDIO_CACHE=str(tmp_path))
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert not list(tmp_path.glob("*/seek_cycle-*"))


@pytest.mark.parametrize(
    ("damage", "platform", "cause"),
    [
        ("", "missing", 'platform plugin "missing"'),
        ("sys.modules['PySide6'] = None", "offscreen", "PySide6"),
        ("sys.modules['numba'] = None", "offscreen", "numba"),
    ],
)
def test_it_says_why_it_cannot_start(python, home, damage, platform, cause):
    script = f"import sys\n{damage}\nfrom nnstudio.cli import main\nsys.exit(main([]))"
    done = python(script, QT_QPA_PLATFORM=platform)
    (log,) = home.rglob("cannot-start.log")
    assert done.returncode == 1
    assert done.stderr.startswith("NN Studio cannot start: ")
    assert cause in done.stderr and str(log) in done.stderr
    assert cause in log.read_text("utf-8")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has these heaps")
def test_all_threads_share_one_heap(python, monkeypatch):
    monkeypatch.delenv("MALLOC_ARENA_MAX", raising=False)
    count = "import atexit, ctypes\natexit.register(ctypes.CDLL(None).malloc_stats)"
    done = python(count + SCRIPT.format(until="window.studio.snapshot", act="pass"))
    assert done.returncode == 0 and done.stderr.count("Arena ") == 1, done.stderr


def test_the_self_test_passes(python, tmp_path):
    script = "import sys\nfrom nnstudio.cli import main\nsys.exit(main(sys.argv[1:]))"
    done = python(script, "self-test", tmp_path / "результат")
    assert done.returncode == 0, done.stdout + done.stderr
    assert nn.load(tmp_path / "результат" / "Zażółć сеть.nnstudio").workspace == "learning"


def test_the_other_families_are_imported_only_once_the_window_is_up(python, tmp_path):
    nn.save(two_cycle(), path := tmp_path / "pair.nnstudio")
    others = "{f'nnstudio.families.{key}.ui.workspace' for key in ('layered', 'competitive')}"
    act = "assert 'nnstudio.families.layered.setup' not in sys.modules"
    done = python(SCRIPT.format(until=f"{others} <= sys.modules.keys()", act=act), path)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr


TWO_THREADS = """
import sys, threading, time
from concurrent.futures import ThreadPoolExecutor
from nnstudio.families import FAMILIES

family, inside = FAMILIES["learning"], threading.Event()

def hold_up(event, arguments):
    if event == "exec" and "problems" in (path := getattr(arguments[0], "co_filename", "")):
        if path.endswith("__init__.py"):
            inside.set()
            time.sleep(1)

sys.addaudithook(hold_up)
with ThreadPoolExecutor() as threads:
    engine = threads.submit(family.part, "engine")
    assert inside.wait(60)
    family.part("problems.table")
    engine.result()
"""


def test_two_threads_can_ask_for_a_family_s_modules_at_once(python):
    """As the window and the simulation do, when a project of another workspace is opened."""
    done = python(TWO_THREADS)
    assert done.returncode == 0, done.stderr
