"""A parameter is declared once, as `Annotated[float, Number(...)]` on a value's field.

Validation, the window's forms and the project file all follow from that declaration.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any, get_type_hints

import numpy as np

from nnstudio.core.messages import InputError, Message


@dataclass(frozen=True, eq=False)
class Parameter:
    label: Message
    help: Message
    _: KW_ONLY
    symbol: str | Callable[[Any], str] = ""
    applies: Callable[[Any], bool] = lambda owner: True  # a form hides it otherwise
    rare: bool = False  # the settings column folds it away

    def symbol_for(self, owner: Any) -> str:
        return self.symbol if isinstance(self.symbol, str) else self.symbol(owner)

    def checked(self, value: Any) -> Any:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Parameter):
    low: float = -math.inf
    high: float = math.inf
    positive: bool = False
    whole: bool = False
    slider: tuple[float, float] | None = None  # the useful range; typing may go beyond it
    logarithmic: bool = False
    blank: Message | None = None  # allows None, and says what it means

    def checked(self, value: Any) -> Any:
        """An int if `whole` and otherwise a float, or None where `blank` allows it."""
        if value is None and self.blank is not None:
            return None
        name, value = self.label, value.item() if isinstance(value, np.generic) else value
        is_number = isinstance(value, (float, int, Real)) and not isinstance(value, bool)
        if not is_number or not abs(value) < 1e308:
            raise InputError("{name}: {value!r:.40} is not a number.", name=name, value=value)
        if self.whole and not isinstance(value, (int, Integral)) and value != int(value):
            raise InputError("{name} must be a whole number, not {value}.", name=name, value=value)
        if self.positive and value <= 0:
            raise InputError("{name} must be above zero.", name=name)
        if value < self.low:
            raise InputError("{name} must be at least {low:.12g}.", name=name, low=self.low)
        if value > self.high:
            raise InputError("{name} must be at most {high:.12g}.", name=name, high=self.high)
        return int(value) if self.whole else float(value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Parameter):
    options: Mapping[str, Message]

    def checked(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise InputError(
                "{name}: {value!r:.40} is not one of {options}.",
                name=self.label,
                value=value,
                options=", ".join(self.options),
            )
        return str(value)


@dataclass(frozen=True, eq=False)
class Flag(Parameter):
    def checked(self, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise InputError("{name} must be true or false.", name=self.label)
        return bool(value)


@dataclass(frozen=True, eq=False)
class Text(Parameter):
    """Typed on one line. A subclass checks it, and gives its normal form."""


@cache
def parameters(owner: type) -> dict[str, Parameter]:
    """The parameters declared on a class, by field name, in order."""
    return {
        name: note
        for name, hint in get_type_hints(owner, include_extras=True).items()
        for note in getattr(hint, "__metadata__", ())
        if isinstance(note, Parameter)
    }


SEED = Number(
    Message("Seed"),
    Message("The same seed gives the same random choices, and so the same run."),
    low=0,
    high=2**63 - 1,
    whole=True,
)


RESTARTS = Flag(
    Message("A change restarts the run"),
    Message("Otherwise the run goes on from where it is, and the timeline gets a mark."),
    rare=True,
)


def group_size(share: float, size: int) -> int:
    """How many neurons a share of them is: at least one."""
    return max(1, int(share * size + 0.5))
