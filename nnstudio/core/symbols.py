"""Names such as x₁, and numbers such as −0.012, in plain text."""

import math
from fractions import Fraction

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def lowered(number: int) -> str:
    return str(number).translate(_LOWERED)


def raised(number: int) -> str:
    return str(number).translate(_RAISED)


def indexed(letter: str, index: int) -> str:
    """`index` counts from 0, and is shown counting from 1."""
    return letter + lowered(index + 1)


def numbered(letter: str, count: int) -> tuple[str, ...]:
    return (letter,) if count == 1 else tuple(indexed(letter, i) for i in range(count))


def weight_symbol(i: int, j: int) -> str:
    """Of the weight from j to i."""
    return indexed("w", i) + indexed("," if max(i, j) > 8 else "", j)


def exponent_text(exponent: float) -> str:
    """A Lyapunov exponent, always with its sign."""
    return f"{round(exponent, 3) + 0.0:+.3f}".replace("-", "−").replace("inf", "∞")


def short(value: float, digits: int = 4) -> str:
    """A number for the screen, with a true minus sign."""
    text = str(value) if isinstance(value, int) else f"{value + 0.0:.{digits}g}"
    return written_out(text, value).replace("-", "−")


def written_out(text: str, value: float) -> str:
    """450 for the text 4.5e+02, unless the number is too long for that."""
    return f"{value:.0f}" if "e+" in text and abs(value) < 1e7 else text


def printed(value: float, digits: int) -> str:
    """`short`, with a power of ten as a textbook prints it: 3×10⁻⁹."""
    return with_power(short(value, digits))


def with_power(text: str) -> str:
    mantissa, _, power = text.partition("e")
    return f"{mantissa}×10{raised(int(power.replace('−', '-')))}" if power else mantissa


def as_fraction(value: float, largest_denominator: int) -> Fraction | None:
    """The fraction that a number is but for rounding, if it is one."""
    if not math.isfinite(value) or abs(value) > 1e4:
        return None
    found = Fraction(value).limit_denominator(largest_denominator)
    return found if abs(found - value) <= 1e-13 * abs(value) else None


def fraction_text(value: float, largest_denominator: int) -> str | None:
    """Such as −1/3, for a fraction that no decimal gives exactly."""
    found = as_fraction(value, largest_denominator)
    if found is None or 10**20 % found.denominator == 0:
        return None
    return str(found).replace("-", "−")
