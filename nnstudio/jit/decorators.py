"""How kernels are compiled. Every kernel lives in a module named `*_kernels.py`.

Kernels release the GIL, so that the window never waits for them. They use neither `@` nor
`np.linalg`, which would need SciPy at run time.
"""

import hashlib
import pickle
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar, cast

import numba
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from nnstudio.jit import kernel_cache

Function = TypeVar("Function", bound=Callable[..., Any])
Signature = tuple[Any, ...]  # Numba's types of the arguments


def kernel(function: Function) -> Function:
    """Compile a loop, keeping the order of its floating-point operations."""
    return _compiled(function, fastmath={"contract"})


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


class Kernel(CPUDispatcher):
    """A kernel as Python calls it.

    Other kernels call its `callee`, which lacks the code that unpacks Python's arguments. That
    code takes longer to compile than most kernels do.
    """

    # Given a module, a name and a signature, it answers with `machine_code` from another process.
    compile_elsewhere: ClassVar[Callable[[str, str, Signature], bytes | None] | None] = None

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
        self.callee = numba.njit(function, no_cpython_wrapper=True, **options)
        self.callee._cache = _Cache(function, "callee")
        super().__init__(function, targetoptions={"nopython": True, **options})
        self._cache = _Cache(function, "entry")

    @property
    def _numba_type_(self) -> Any:
        return self.callee._numba_type_

    def compile(self, signature: Signature) -> Any:
        # Before Numba takes its lock, so that other threads can load their kernels meanwhile.
        if Kernel.compile_elsewhere and not self._cache.read(signature):
            code = Kernel.compile_elsewhere(self.__module__, self.__name__, signature)
            self._cache.received[signature] = code
        return super().compile(signature)

    def machine_code(self, signature: Signature) -> bytes:
        self.compile(signature)
        return self._cache.read(signature) or _packed(self.overloads[signature])


class _Cache(caching.NullCache):
    def __init__(self, function: Callable[..., Any], role: str) -> None:
        self._function, self._role = function, role
        self.received: dict[Signature, bytes | None] = {}  # the disk may refuse to keep it

    def read(self, signature: Signature) -> bytes | None:
        return self.received.get(signature) or kernel_cache.read(self._name(signature))

    def load_overload(self, signature: Signature, context: Any) -> Any:
        if not (code := self.read(signature)):
            return None
        rtsys.initialize(context)  # all that loading needs; Numba would import its whole compiler
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Signature, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # addresses that hold in this process alone
            kernel_cache.write(self._name(signature), _packed(result))

    def _name(self, signature: Signature) -> str:
        module = self._function.__module__
        sources = kernel_cache.fingerprint(module)
        key = repr((module, sources, [str(kind) for kind in signature])).encode()
        return f"{self._function.__name__}-{hashlib.sha256(key).hexdigest()[:16]}.{self._role}"


def _packed(result: Any) -> bytes:
    return serialize.dumps(result._reduce())


def _compiled(function: Function, **options: Any) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    return cast(Function, Kernel(function, options))
