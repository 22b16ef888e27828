"""A report of 200 items through the command line: processor time, and all processes' memory."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import nnstudio as nn
from nnstudio.content.learning_projects import READY
from nnstudio.core.blocks import Picture
from nnstudio.core.grids import excerpt
from nnstudio.core.table import Table
from nnstudio.project.report import Entry, Report
from tests.benchmarks.harness import Row


def items():
    """The main views of three projects, and a matrix of 35 x 35."""
    from PySide6.QtWidgets import QApplication

    from nnstudio.content.examples import four_regimes
    from nnstudio.ui.reports.headless import main_entries

    _ = QApplication.instance() or QApplication(["", "-platform", "offscreen"])
    projects = four_regimes(), READY["xor"].project(), READY["iris"].project()
    weights = np.random.default_rng(0).integers(-3, 4, (35, 35))
    found = [entry for project in projects for entry in main_entries(project)[1:]]
    return [*found, Entry("Matrix", excerpt(Table((), weights)))]


def distinct(entry, number, vectors):
    """Equal figures would be written only once."""

    def changed(part):
        if not isinstance(part, Picture):
            return part
        png, pdf = (
            np.append(a, np.full(number, 32)) if a is not None else a for a in (part.png, part.pdf)
        )
        return part.replace(png=png, pdf=pdf if vectors else None)

    comment = f"Item {number}, where $u_i = \\sum_j w_{{ij}} x_j$. " + "Some words. " * 30
    return entry.replace(content=tuple(map(changed, entry.content)), comment=comment, scene=None)


def exporting(source, target):
    command = [sys.executable, "-m", "nnstudio", "report", source, "-o", target]
    before, process, most = psutil.Process().cpu_times(), subprocess.Popen(command), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            ours = psutil.Process(process.pid)
            most = max(most, sum(p.memory_info().rss for p in (ours, *ours.children(True))))
        time.sleep(0.02)
    assert process.returncode == 0
    return sum(psutil.Process().cpu_times()[2:4]) - sum(before[2:4]), most / 1e6


def measure():
    kinds = items()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "lab.nnstudio")
        for vectors, suffixes in ((True, ("pdf", "docx", "html")), (False, ("pdf",))):
            entries = [distinct(kinds[k % len(kinds)], k, vectors) for k in range(200)]
            nn.save(nn.Project(report=Report(entries=entries)), source)
            for suffix in suffixes:
                seconds, memory = exporting(source, Path(folder, f"lab.{suffix}"))
                work = f"200 items as .{suffix}" + ", with pixels as in format 1" * (not vectors)
                yield Row(work, seconds, "s", 10)
                yield Row(f"{work}: memory", memory, "MB", 500)
