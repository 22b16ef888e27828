"""Numbers as people type them."""

import math
import re
import unicodedata

from nnstudio.core.messages import InputError

# Dashes that word processors put for a minus, and marks that do not show.
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒－", "-"),
        **dict.fromkeys("\u00a0\u2007\u2009\u202f", " "),
        **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", ""),
        **{chr(0xFF10 + digit): str(digit) for digit in range(10)},  # full-width
        "．": ".",
        "⁄": "/",
    }
)
_DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_NUMBER = re.compile(
    rf"""(?P<sign>[-+]?)\ ?
    (?:(?P<whole>[0-9]+)\ (?=[0-9]+/[0-9]+$))?
    (?P<digits>{_DECIMAL})
    (?:(?:[eEdDеЕ]|\ ?[×·*xх]\ ?10\^)\{{?(?P<exponent>[-+]?[0-9]+)\}}?)?
    (?:\ ?/\ ?(?P<divisor>[-+]?{_DECIMAL}))?
    (?P<percent>\ ?%)?""",
    re.VERBOSE,
)
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[ '’][0-9]{3})+(?:\.[0-9]*)?")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_RAISED = re.compile("(?<=10)[⁻⁺]?[⁰¹²³⁴-⁹]+")
_LONGEST = 400  # the largest float64, written out in full, has 309 digits


def parse_number(text: str) -> float:
    """Read 0.5, 0,5, 1/3, 1e-3, −2, ½, 50% or 1 000. A comma is always the decimal mark."""
    value = number_or_none(text.replace(",", "."))
    if value is None or not math.isfinite(value):
        if not text.strip():
            raise InputError("Type a number, such as 0.5 or 1/3.")
        raise InputError("“{text:.40}” is not a number.", text=" ".join(text.split()))
    return value


def number_or_none(text: str) -> float | None:
    """The value of `text`, whose decimal mark is a point. Too large a value is not finite."""
    if len(text) > _LONGEST:
        return None
    if not text.isascii():
        text = _VULGAR.sub(lambda found: " " + unicodedata.normalize("NFKC", found[0]), text)
        text = _RAISED.sub(lambda found: "^" + unicodedata.normalize("NFKC", found[0]), text)
        text = text.translate(_PLAIN)
    text = " ".join(text.split())
    if _SPACED_THOUSANDS.fullmatch(text):
        text = re.sub("[ '’]", "", text)
    found = _NUMBER.fullmatch(text)
    if not found:
        return None
    value = float(f"{found['digits']}e{found['exponent'] or 0}")
    if found["divisor"]:
        divisor = float(found["divisor"])
        value = value / divisor if divisor else math.nan
    if found["whole"]:
        value += float(found["whole"])
    if found["percent"]:
        value /= 100
    return -value if found["sign"] == "-" else value
