"""Vector instructions, for the few loops that the compiler does not vectorise well by itself.

Nothing here computes. It runs while a kernel is being compiled, and writes the kernel's code.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config
from numba.core import cgutils

AVX512 = not config.CPU_NAME and bool(binding.get_host_cpu_features().get("avx512f"))
LANES = 8 if AVX512 else 4  # the numbers in one of the processor's registers

_REAL, _BITS, _INDEX = ir.DoubleType(), ir.IntType(64), ir.IntType(32)


def _type(element: Any, width: int) -> Any:
    """One number stays a scalar, so that the compiler can still vectorise a loop over it."""
    return element if width == 1 else ir.VectorType(element, width)


class Vector:
    """Numbers in the code being written. Its operators act on every lane, and may be fused."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value
        self.width: int = getattr(value.type, "count", 1)

    @classmethod
    def load(cls, builder: Any, pointer: Any, width: int) -> "Vector":
        whole = builder.bitcast(pointer, _type(_REAL, width).as_pointer())
        return cls(builder, builder.load(whole, align=8))

    @classmethod
    def broadcast(cls, builder: Any, number: Any, width: int) -> "Vector":
        if width == 1:
            return cls(builder, number)
        first = builder.insert_element(_type(_REAL, width)(None), number, _INDEX(0))
        return cls(builder, builder.shuffle_vector(first, first, _type(_INDEX, width)(None)))

    def store(self, pointer: Any) -> None:
        whole = self.builder.bitcast(pointer, self.value.type.as_pointer())
        self.builder.store(self.value, whole, align=8)

    def _operand(self, other: "Vector | float") -> Any:
        return other.value if isinstance(other, Vector) else self.value.type(float(other))

    def _arithmetic(self, instruction: Callable[..., Any], other: "Vector | float") -> "Vector":
        value = instruction(self.value, self._operand(other), flags=["contract"])
        return Vector(self.builder, value)

    def _call(self, name: str, *others: "Vector") -> "Vector":
        values = [self.value, *(other.value for other in others)]
        kind = ir.FunctionType(self.value.type, [self.value.type] * len(values))
        suffix = "f64" if self.width == 1 else f"v{self.width}f64"
        function = cgutils.get_or_insert_function(
            self.builder.module, kind, f"llvm.{name}.{suffix}"
        )
        return Vector(self.builder, self.builder.call(function, values))

    def __add__(self, other: "Vector | float") -> "Vector":
        return self._arithmetic(self.builder.fadd, other)

    def __sub__(self, other: "Vector | float") -> "Vector":
        return self._arithmetic(self.builder.fsub, other)

    def __mul__(self, other: "Vector | float") -> "Vector":
        return self._arithmetic(self.builder.fmul, other)

    def __truediv__(self, other: "Vector | float") -> "Vector":
        return self._arithmetic(self.builder.fdiv, other)

    def __rtruediv__(self, other: float) -> "Vector":
        return Vector(self.builder, self._operand(other)) / self

    __radd__, __rmul__ = __add__, __mul__

    def __abs__(self) -> "Vector":
        return self._call("fabs")

    def multiply_add(self, factor: "Vector", term: "Vector") -> "Vector":
        """self * factor + term, where it matters which product is fused with the sum."""
        return self._call("fmuladd", factor, term)

    def with_sign_of(self, other: "Vector") -> "Vector":
        return self._call("copysign", other)

    def at_least(self, limit: float) -> "Vector":
        """NaN stays NaN."""
        below = self.builder.fcmp_ordered("<", self.value, self._operand(limit))
        return Vector(self.builder, self.builder.select(below, self._operand(limit), self.value))

    def choose(self, if_not_negative: float, otherwise: "Vector") -> "Vector":
        """By each lane's sign. NaN takes `otherwise`."""
        holds = self.builder.fcmp_ordered(">=", self.value, self._operand(0))
        chosen = self.builder.select(holds, self._operand(if_not_negative), otherwise.value)
        return Vector(self.builder, chosen)

    def low_bits_as_exponent(self) -> "Vector":
        """2**k, for the whole number k that the lowest bits of each lane hold."""
        bits = _type(_BITS, self.width)
        biased = self.builder.add(self.builder.bitcast(self.value, bits), bits(1023))
        power = self.builder.bitcast(self.builder.shl(biased, bits(52)), self.value.type)
        return Vector(self.builder, power)


class Sum:
    """A vector that a loop adds products to. It stays in registers."""

    def __init__(self, start: Vector) -> None:
        self._builder = start.builder
        self._slot = cgutils.alloca_once_value(start.builder, start.value)

    @property
    def total(self) -> Vector:
        return Vector(self._builder, self._builder.load(self._slot))

    def add_product(self, first: Vector, second: Vector) -> None:
        self._builder.store(first.multiply_add(second, self.total).value, self._slot)


def array_of(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """An array argument's fields: `data`, `strides`, `nitems` and so on."""
    return context.make_array(kind)(context, builder, value)
