"""The patterns that each network opens with, and others to choose."""

from functools import cache
from typing import NamedTuple

import numpy as np

from nnstudio.core.dot_font import DOT_FONT, DOT_GRID
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns


class MemoryExample(NamedTuple):
    patterns: LayerPatterns
    partners: LayerPatterns | None = None
    noise: float = 0.2
    hidden: int = 4  # these two suit a Boltzmann machine
    rate: float = 0.02


TITLES = {
    "letters": Message("Pairs of letters"),
    "names": Message("Countries and capitals"),
    "small": Message("Two small pairs"),
    "digits": Message("Ten digits"),
    "xor": Message("The four XOR patterns"),
    "bars": Message("Bars"),
}
FIRST = {"bidirectional": "letters", "hamming": "digits", "boltzmann": "xor"}


def _drawn(names: str) -> LayerPatterns:
    return LayerPatterns(tuple(names), np.array([DOT_FONT[name] for name in names]), DOT_GRID)


@cache
def examples() -> dict[str, MemoryExample]:
    rows, spelt, lines = LayerPatterns.of_rows, LayerPatterns.spelt, np.eye(3)
    bars = np.vstack([np.repeat(lines, 3, axis=1), np.tile(lines, 3)])
    return {
        "letters": MemoryExample(_drawn("ATX"), _drawn("SHL")),
        "names": MemoryExample(
            spelt(["Peru", "Italy", "Japan"]), spelt(["Lima", "Rome", "Tokyo"]), 0.03
        ),
        "small": MemoryExample(rows(["101010", "111000"]), rows(["1100", "1010"]), 0),
        "digits": MemoryExample(_drawn("0123456789"), hidden=20, rate=0.004),
        "xor": MemoryExample(rows(["000", "011", "101", "110"])),
        "bars": MemoryExample(LayerPatterns(tuple("123456"), bars, (3, 3)), hidden=8, rate=0.005),
    }
