"""How kernels are compiled and cached. Every kernel lives in a module named `*_kernels.py`.

Kernels release the GIL, so that the window never waits for them. They use neither `@` nor
`np.linalg`, which would need SciPy at run time.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop, keeping the order of its floating-point operations."""
    return _compiled(function, fastmath={"contract"})


def summing_kernel(function: Function) -> Function:
    """Compile a loop whose sums may be reordered, so that they vectorise."""
    return _compiled(function, fastmath={"contract", "reassoc", "nsz"})


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so counts no references to its many arrays."""
    return _compiled(function, fastmath={"contract"}, _nrt=False, forceinline=False)


def lean_sum(function: Function) -> Function:
    """A lean, summing loop that is compiled into each kernel that calls it."""
    flags = {"contract", "reassoc", "nsz"}
    return _compiled(function, fastmath=flags, _nrt=False, forceinline=True)


def lean_inlined(function: Function) -> Function:
    """Part of a lean kernel, compiled into it."""
    return _compiled(function, fastmath={"contract"}, _nrt=False, forceinline=True)


def inlined(function: Function) -> Function:
    """Compile a formula into each kernel that calls it."""
    return _compiled(function, fastmath={"contract"}, forceinline=True)


@cache
def cache_folder() -> Path:
    """Named by all the kernels' sources, since Numba misses a change to a kernel's callee."""
    package = Path(__file__).parents[1]
    sources = [Path(__file__), package / "model/activations.py"]
    digest = hashlib.sha256(numba.__version__.encode())
    for source in [*sources, *sorted(package.rglob("*_kernels.py"))]:
        digest.update(source.read_bytes())
    root = os.environ.get("NNSTUDIO_CACHE") or platformdirs.user_cache_dir("nnstudio", False)
    return Path(root) / f"kernels-{digest.hexdigest()[:16]}"


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any], source: str) -> None:
        self._py_file = source

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_source_stamp(self) -> str:
        return cache_folder().name

    def get_disambiguator(self) -> str:
        return "0"

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator":
        return cls(function, source)


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _ForgivingCache(caching.FunctionCache):
    """A cache that cannot be read or written costs time and nothing else."""

    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def _compiled(function: Function, **options: Any) -> Function:
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", **options)
    dispatcher._cache = _ForgivingCache(function)
    return cast(Function, dispatcher)
