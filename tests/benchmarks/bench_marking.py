"""Marking 200 files through Python and the command line, and refusing an absurd zip."""

import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nnstudio as nn
from nnstudio.core.answers import Condition, Goal
from nnstudio.core.work import finished
from nnstudio.project.assignment import Response
from nnstudio.teaching.marking import marking
from nnstudio.teaching.variants import Variants
from tests.benchmarks.harness import Row
from tests.teaching.hand_ins import answered, hebb_project, made


def measure():
    goal = Goal([Condition("error", "<", 0.001)], ["data"])
    classes = {
        "four questions on a memory": (hebb_project(), Variants(20, "own")),
        "with a training run each": (nn.Project(workspace="learning"), Variants(20, goal=goal)),
    }
    for title, (project, plan) in classes.items():
        with tempfile.TemporaryDirectory() as name:
            yield from _class(Path(name), title, *made(project, plan))


def _class(folder, title, key, students):
    for k in range(200):
        work = answered(students[k % len(students)], key, f"Student {k}")
        if work.assignment.questions[-1].blank.goal:
            setup = work.setup.replace(stop=work.setup.stop.replace(goal=0.0009))
            work = work.replace(assignment=work.assignment.answering(-1, Response(setup=setup)))
        (own := folder / "in" / f"Student {k}_{k}_assignsubmission_file").mkdir(parents=True)
        nn.save(work, own / "work.nnstudio")
    nn.save(key, folder / "key.nnstudio")
    download = Path(shutil.make_archive(folder / "all", "zip", folder / "in"))
    began = time.process_time()
    marks = finished(marking(key.answer_key, download))
    yield Row(f"Mark a zip of 200, {title}", time.process_time() - began, "s", 10)
    assert len(marks.works) == 200 and marks.right_count(0) == 200
    command = [sys.executable, "-m", "nnstudio", "mark", "key.nnstudio", "in", "-o", "marks.csv"]
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    yield Row("  the folder, by nnstudio mark", time.perf_counter() - began, "s", 10)
    with zipfile.ZipFile(download, "w") as archive:
        for k in range(200_000):
            archive.writestr(str(k), b"")
    began = time.process_time()
    try:
        finished(marking(key.answer_key, download))
    except nn.InputError:
        yield Row("  refuse a zip of 200,000 files", time.process_time() - began, "s", 1)
