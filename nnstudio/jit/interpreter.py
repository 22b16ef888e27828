"""Running kernels as plain Python, so that a first launch moves before any has been compiled."""

import time
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, ClassVar, TypeVar

import numpy as np

from nnstudio.jit.decorators import Kernel

Result = TypeVar("Result")


class Interpreter:
    """For small work whose numbers do not depend on how a compiler rounds."""

    # The seconds that Python may still spend. Longer work had better wait for machine code.
    allowance: ClassVar[float] = 0.0

    @classmethod
    def call(cls, kernel: Callable[..., Result], *arguments: Any) -> Result:
        if cls.allowance <= 0:
            return kernel(*arguments)
        began = time.thread_time()
        with np.errstate(over="ignore"):  # random numbers wrap round on purpose
            result: Result = _in_python(kernel)(*arguments)
        cls.allowance -= time.thread_time() - began
        return result


@cache
def _in_python(kernel: Any) -> Any:
    """The kernel's source, calling the source of other kernels."""
    source = getattr(kernel, "py_func", kernel)
    names = dict(source.__globals__)
    for name in source.__code__.co_names:
        if isinstance(names.get(name), Kernel):
            names[name] = _in_python(names[name])
    return FunctionType(source.__code__, names)
