"""NN Studio from Python: ``import nnstudio as nn``.

The shared names are listed here, and each family lists its own in `PUBLIC`, by module. A name loads
its module on first use, so that ``nnstudio --version`` answers at once.
"""

from importlib import import_module
from typing import Any

from nnstudio.families import FAMILIES

__version__ = "0.2.0"

_SHARED = {
    "core.messages": ["InputError"],
    "core.dataset": ["Dataset", "Series"],
    "core.compression": ["picture_data", "picture_of", "psnr"],
    "files.picture_import": ["read_picture"],
    "content.datasets": ["built_in_data"],
    "content.formula_data": ["function_data", "truth_table"],
    "files.matrices": ["read_matrix", "parse_matrix"],
    "files.patterns": ["read_patterns"],
    "files.datasets": ["read_dataset", "read_series"],
    "files.export": ["write_matrix"],
    "project.project": ["Project"],
    "project.file": ["save", "load"],
    "runtime.any_network": ["train", "predict"],
    "runtime.experiments": ["Experiment"],
}
_HOME = {
    name: f"{package}.{module}"
    for package, public in [
        *((each.package, import_module(each.package).PUBLIC) for each in FAMILIES.values()),
        (__name__, _SHARED),  # last, since it chooses among the families that share a name
    ]
    for module, names in public.items()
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
