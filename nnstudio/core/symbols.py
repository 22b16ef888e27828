"""Names such as x₁, and numbers such as −0.012, in plain text."""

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
    if "e+" in text and abs(value) < 1e7:
        text = f"{value:.0f}"
    return text.replace("-", "−")
