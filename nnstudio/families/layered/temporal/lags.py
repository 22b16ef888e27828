"""Which earlier values a window holds, typed as "1-5" or "5, 10, 15, 20"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Text

MAX_LAG = 1000
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_LONGEST_TEXT = 6 * MAX_LAG


@dataclass(frozen=True, eq=False, kw_only=True)
class Lags(Text):
    """It takes the text, or the numbers themselves. Empty text is no lags."""

    least: int

    def checked(self, value: Any) -> str:
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if isinstance(value, list | tuple | range):
            value = ",".join(map(str, value[: MAX_LAG + 2]))
        ranges = _ranges(str(value))
        if ranges is None:
            raise InputError(
                "{name}: type whole numbers or ranges, such as 1-5 or 5, 10, 15, 20.",
                name=self.label,
            )
        if any(first < self.least for first, _ in ranges):
            raise InputError("{name} must be at least {low:.12g}.", name=self.label, low=self.least)
        if any(last > MAX_LAG for _, last in ranges):
            raise InputError("The longest delay allowed is {limit}.", limit=MAX_LAG)
        return lag_text(lags_in(str(value)))


LAGS = Lags(
    Message("Lags"),
    Message(
        "Which earlier values of the series the network is given. 1-5 means the last five, and "
        "5, 10, 15, 20 means just those four."
    ),
    least=1,
)
INPUT_LAGS = Lags(
    Message("Input lags"),
    Message("Which values of the input x the network is given, such as 0-2. The present one is 0."),
    least=0,
)


@lru_cache(maxsize=256)
def lags_in(text: str) -> tuple[int, ...]:
    """Of text that has been checked, in rising order."""
    return tuple(sorted({k for first, last in _ranges(text) or () for k in range(first, last + 1)}))


def lag_text(lags: Iterable[int]) -> str:
    runs = [[k for _, k in run] for _, run in groupby(enumerate(lags), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _ranges(text: str) -> list[tuple[int, int]] | None:
    if len(text) > _LONGEST_TEXT:
        return None
    dashed = re.sub(r" ?(?:[-–−—:…]|\.\.\.?) ?", "-", " ".join(text.split()))
    matches = [_RANGE.fullmatch(part) for part in re.split(r"[ ,;]+", dashed) if part]
    ranges = [(int(match[1]), int(match[2] or match[1])) for match in matches if match]
    return ranges if len(ranges) == len(matches) and all(a <= b for a, b in ranges) else None
