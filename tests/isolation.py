"""A home folder of their own for tests and benchmarks, on every system."""

import os
from pathlib import Path

import platformdirs

# Found before any home is moved, so that kernels stay cached.
_KERNELS = os.environ.get("NNSTUDIO_CACHE") or platformdirs.user_cache_dir("nnstudio", False)


def home_variables(home):
    """They send a process's settings, autosaves and logs to `home`."""
    places = {
        "HOME": home,  # macOS keeps logs by this alone
        "USERPROFILE": home,
        "XDG_CONFIG_HOME": home / "config",
        "XDG_DATA_HOME": home / "data",
        "XDG_STATE_HOME": home / "state",
        "WIN_PD_OVERRIDE_APPDATA": home / "roaming",  # platformdirs asks Windows, and not APPDATA
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": home / "local",
        "NNSTUDIO_SETTINGS": home,  # no variable moves the registry or macOS's preferences
        "NNSTUDIO_CACHE": _KERNELS,
    }
    return {name: str(place) for name, place in places.items()}


def move_home(home, set_variable=os.environ.__setitem__):
    """For this process, and those that it starts."""
    from nnstudio.ui.startup.desktop import place_settings

    Path(home).mkdir(parents=True, exist_ok=True)
    for name, value in home_variables(Path(home)).items():
        set_variable(name, value)
    place_settings()
