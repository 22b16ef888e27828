"""A Windows Python under Wine, to build and try the Windows packages on Linux.

Every repair here is for Wine 8. None of them is in the packages.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from commands import BUILD, fresh, output, run, screen

PYTHON_VERSION = "3.12"
_DOWNLOADS = BUILD / "wine"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    python = _DOWNLOADS / "python/python.exe"

    def __init__(self, prefix: Path, display: str, user: str) -> None:
        self.prefix, self.display = prefix, display
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("PYTHON")},
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",
            "USER": user,
            "WINEPREFIX": str(prefix),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            # With _wmi, importing Numba hangs.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe,_wmi.pyd="
            ";ucrtbase=n,b",
        }

    def run(self, *command: str | Path, check: bool = True, **variables: str) -> str:
        """Through a pipe, since a Windows Python cannot write to a Unix file."""
        words = [windows_path(word) if isinstance(word, Path) else word for word in command]
        options = {"env": self.environment | variables, "stderr": subprocess.STDOUT}
        try:
            return output("wine", *words, check=check, **options)
        except subprocess.CalledProcessError as error:
            print(error.stdout)
            raise

    def run_python(self, *arguments: str | Path) -> None:
        folders = self.python.parent, self.python.parent / "Library/bin"
        print(self.run(self.python, *arguments, WINEPATH=";".join(map(windows_path, folders))))

    def boot(self) -> None:
        self.run("wineboot", "--init")
        self.run("winecfg", "-v", "win10")
        self.wait()
        system = self.prefix / "drive_c/windows/system32"
        (system / "ucrtbase.dll").unlink()  # NumPy needs crealf, which Wine's lacks
        shutil.copy(self.python.with_name("ucrtbase.dll"), system)
        for profile in system.glob("spool/drivers/color/*.icm"):
            profile.unlink()  # given one, Qt calls a function that Wine lacks
        # Qt wants Windows' own icuuc.dll: forward its names to a library that has versioned ones.
        icu = _DOWNLOADS / "icu/Library/bin"
        for library in ("icuuc78.dll", "icudt78.dll"):
            shutil.copy(icu / library, system)
        table = output("objdump", "-p", icu / "icuuc78.dll")
        names = re.findall(r"\] ((?:ucnv|UCNV)_\w+)_78$", table, re.M)
        self._forward(system / "icuuc.dll", {name: f"icuuc78.{name}_78" for name in names})
        # The workbook reader's source of random numbers.
        self._forward(
            system / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"}
        )

    def _forward(self, library: Path, functions: dict[str, str]) -> None:
        exports = "".join(f"{name} = {target}\n" for name, target in functions.items())
        definition = self.prefix / "forward.def"
        definition.write_text(f"LIBRARY {library.name}\nEXPORTS\n{exports}")
        run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, definition)

    def start(self, file: Path) -> None:
        """As a double-click does. Unlike Windows, Wine overlooks a user's own file types."""
        for kind in (".nnstudio", "NNStudio.Project"):
            self.run("reg", "copy", rf"HKCU\Software\Classes\{kind}", rf"HKCR\{kind}", "/s", "/f")
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        run("wine", "start", "/unix", file, env=self.environment, timeout=60, **quiet)

    def stop(self) -> None:
        """End the programs of this Windows, and of no other."""
        run("wineserver", "--kill", env=self.environment, check=False)
        self.wait()

    def wait(self) -> None:
        run("wineserver", "--wait", env=self.environment)


@contextmanager
def session(prefix: Path, user: str = "builder") -> Iterator[Wine]:
    """A newly made Windows with a screen of its own."""
    for folder, package in {"python": f"python={PYTHON_VERSION}", "icu": "icu=78"}.items():
        if not (_DOWNLOADS / folder).exists():
            options = ["--quiet", "--yes", "--platform", "win-64", "-c", "conda-forge"]
            environment = {**os.environ, "CONDA_OVERRIDE_WIN": "10"}
            place = ["-p", _DOWNLOADS / folder]
            run("micromamba", "create", *options, *place, package, env=environment)
    with screen() as display:
        wine = Wine(fresh(prefix), display, user)
        try:
            wine.boot()
            yield wine
        finally:
            wine.stop()
