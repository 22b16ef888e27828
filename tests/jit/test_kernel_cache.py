"""A cache that is missing, unwritable, damaged or foreign costs time and nothing else."""

import ast
import json
import os
import shutil
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import pytest

import nnstudio
from nnstudio.jit import kernel_cache
from nnstudio.jit.decorators import Kernel

PACKAGE = Path(nnstudio.__file__).parent
TANH = """
import json, sys
from nnstudio.jit.elementary_kernels import tanh
from nnstudio.jit.compile_server import CompileServer, kernel_cache
if sys.argv[1:]:
    kernel_cache.is_full = lambda: True  # leave the other kernels alone
    compilers = CompileServer("nnstudio.runtime.warm_up")
print(json.dumps([tanh(0.5), len(tanh.stats.cache_misses)]))
"""


def compiles(cache, *arguments, cwd=None, **variables):
    """Whether a new process has to compile the kernel itself. Its answer must be right."""
    environment = {**os.environ, "NNSTUDIO_CACHE": str(cache), **variables}
    command = [sys.executable, "-c", TANH, *arguments]
    done = subprocess.run(command, env=environment, cwd=cwd, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    value, misses = json.loads(done.stdout)
    assert value == pytest.approx(0.46211715726000974, abs=1e-15)
    return bool(misses)


def test_the_cache_is_made_reused_and_mended(tmp_path):
    cache = tmp_path / "Żółć и кэш"
    assert compiles(cache)
    assert not compiles(cache, cwd=tmp_path)
    for entry in cache.glob("*/*"):
        damaged = bytearray(entry.read_bytes())
        damaged[len(damaged) // 10] ^= 0x10
        entry.write_bytes(damaged)
    assert compiles(cache)
    assert not compiles(cache)
    assert compiles(cache, NUMBA_CPU_NAME="generic")


def test_another_process_compiles_even_where_nothing_can_be_written(tmp_path):
    (tmp_path / "a file").touch()
    assert not compiles(tmp_path / "a file" / "cache", "elsewhere")


def test_only_the_entry_that_was_written_is_read(tmp_path, monkeypatch):
    monkeypatch.setenv("NNSTUDIO_CACHE", str(tmp_path))
    assert kernel_cache.write("one", b"machine code")
    assert kernel_cache.read("one") == b"machine code"
    folder = kernel_cache.cache_folder()
    whole = (folder / "one").read_bytes()
    (folder / "other").write_bytes(whole)
    assert kernel_cache.read("other") is None
    for length in range(len(whole)):
        (folder / "one").write_bytes(whole[:length])
        assert kernel_cache.read("one") is None


def test_folders_unused_for_a_month_are_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("NNSTUDIO_CACHE", str(tmp_path))
    ours, recent = kernel_cache.cache_folder().name, "kernels-" + "a" * 16
    for name, days in {
        ours: 90,
        recent: 20,
        "kernels-" + "b" * 16: 40,
        "kernels-notes": 90,
    }.items():
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (time.time() - days * 86400,) * 2)
    kernel_cache.forget_unused_folders()
    assert {folder.name for folder in tmp_path.iterdir()} == {ours, recent, "kernels-notes"}


NESTED = {
    "outer/inner/sum_kernels.py": (
        "from nnstudio.jit.decorators import kernel\n"
        "from nnstudio.outer.inner import middle\n"
        "@kernel\n"
        "def plus(x):\n"
        "    return x + middle.STEP\n"
    ),
    "outer/inner/middle.py": "if True:\n    from ..constants import STEP\n",
    "outer/constants/__init__.py": "from nnstudio.outer.constants.steps import STEP\n",
}


def test_a_constant_that_a_nested_kernel_imports_through_others_renews_the_cache(tmp_path):
    package = tmp_path / "nnstudio"
    shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns("ui", "__pycache__"))
    for name, text in NESTED.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(text)
    code = "from nnstudio.outer.inner.sum_kernels import plus; print(plus(1))"
    environment = {**os.environ, "NNSTUDIO_CACHE": str(tmp_path / "cache")}
    for step in (10, 20):
        (package / "outer/constants/steps.py").write_text(f"STEP = {step}")
        command = [sys.executable, "-B", "-c", code]
        assert int(subprocess.check_output(command, env=environment, cwd=tmp_path)) == 1 + step


def _imported(source):
    return import_module(".".join(source.relative_to(PACKAGE.parent).with_suffix("").parts))


def kernels_that_python_calls():
    for source in set(PACKAGE.rglob("*.py")) - set(kernel_cache.kernel_sources()):
        text = source.read_text("utf-8")
        if "_kernels" in text:
            names = vars(_imported(source))
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Name):
                    yield names.get(node.id)
                elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                    yield getattr(names.get(node.value.id), node.attr, None)


WARM_UP = """
import json
from tests.projects import EXAMPLES
from nnstudio.content.learning_projects import READY
from nnstudio.jit.decorators import Kernel
from nnstudio.families import FAMILIES
from nnstudio.runtime.warm_up import warm_ups

asked = []
def compile(kernel, types, really=Kernel.compile):
    asked.append([kernel.__module__, kernel.__name__])
    return really(kernel, types)
Kernel.compile = compile

for warm_up in warm_ups():
    warm_up()
warmed = len(asked)
for make in [*EXAMPLES.values(), *(ready.project for ready in READY.values())]:
    project = make()
    engine = FAMILIES[project.workspace].engine_type(project.setup, project.seed)
    for steps in (1, 1, 1, 20):
        engine.advance(steps), engine.judge(), engine.frame()
print(json.dumps([asked[:warmed], asked[warmed:]]))
"""


def test_the_warm_up_calls_every_kernel_with_the_types_that_the_examples_use():
    done = subprocess.run([sys.executable, "-c", WARM_UP], stdout=subprocess.PIPE, check=True)
    warmed, left_for_later = json.loads(done.stdout)
    kernels = {kernel for kernel in kernels_that_python_calls() if isinstance(kernel, Kernel)}
    assert len(kernels) > 25
    wanted = {(kernel.__module__, kernel.__name__) for kernel in kernels}
    assert wanted - set(map(tuple, warmed)) == set(), "add a run to the family's warm_up.py"
    assert left_for_later == []
    assert all(kernel.targetoptions["nogil"] for kernel in kernels)
