"""Numbers in sentences and on axes, without the programmer's 4.5e+02."""

import numpy as np

from nnstudio.core.symbols import with_power


def number_text(value: float, digits: int = 4) -> str:
    if value == 0 or 1e-6 <= abs(value) < 1e7:
        digits = max(digits, len(str(int(abs(value)))))
        text = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
        return text.replace("-", "−")
    multiple, power = f"{value:.1e}".split("e")
    return power_text(float(multiple), int(power))


def power_text(multiple: float, power: int) -> str:
    return with_power(f"{number_text(multiple)}e{power}").removeprefix("1×")
