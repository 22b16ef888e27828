"""Places and commands that the builds and the trials share."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = Path(os.environ.get("NNSTUDIO_BUILD", ROOT / "build")).absolute()
DIST = ROOT / "dist"
VERSION = re.findall(r'__version__ = "(.+)"', (ROOT / "nnstudio/__init__.py").read_text("utf-8"))[0]


def run(*command: str | Path, **options: Any) -> subprocess.CompletedProcess:
    if not shutil.which(str(command[0])):
        sys.exit(f"{command[0]} is not installed. docs/packaging.md lists what is needed.")
    return subprocess.run(command, **{"check": True, "stdin": subprocess.DEVNULL, **options})


def run_patiently(*command: str | Path, tries: int = 5) -> None:
    """For a command that fails now and then through no fault of ours."""
    for attempt in range(1, tries):
        with suppress(subprocess.CalledProcessError):
            run(*command)
            return
        time.sleep(5 * attempt)
    run(*command)


def output(*command: str | Path, **options: Any) -> str:
    return run(*command, stdout=subprocess.PIPE, errors="replace", **options).stdout


def fresh(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


@contextmanager
def screen() -> Iterator[str]:
    """An X display of its own. Gives its name."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()
