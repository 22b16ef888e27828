"""Names such as x₁, in plain text."""

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def indexed(letter: str, index: int) -> str:
    """`index` counts from 0, and is shown counting from 1."""
    return letter + str(index + 1).translate(_LOWERED)
