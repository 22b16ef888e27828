"""Putting a finished file in the place of another."""

import sys
import time
from contextlib import suppress
from pathlib import Path

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)  # seconds between tries


def replace_patiently(new: Path, target: Path) -> None:
    """Windows refuses for as long as a virus scanner or OneDrive has either file open."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            new.replace(target)
            return
        time.sleep(pause)
    new.replace(target)
