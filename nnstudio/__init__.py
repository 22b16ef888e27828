"""NN Studio from Python: ``import nnstudio as nn``.

Each package lists its public names in `PUBLIC`, by module. A name loads its module on first use,
so that ``nnstudio --version`` answers at once.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOME = {
    name: f"nnstudio.{module}"
    for package in ("model", "dynamics", "learning", "analysis", "files")
    for module, names in import_module(f"nnstudio.{package}").PUBLIC.items()
    for name in names
}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'nnstudio' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOME[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
