"""The patterns that each network opens with, and others to choose."""

from functools import cache
from typing import NamedTuple

import numpy as np

from nnstudio.core.messages import Message
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns

_DIGITS = """
.###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###.
#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...#
#..## ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...#
#.#.# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .####
##..# ..#.. ..#.. ....# ##### ....# #...# .#... #...# ....#
#...# ..#.. .#... ....# ...#. #...# #...# .#... #...# ...#.
.###. .###. ##### ####. ...#. .###. .###. .#... .###. .##..
"""
_LETTERS = """
.###. .#### #...# #.... ##### #...#
#...# #.... #...# #.... ..#.. #...#
#...# #.... #...# #.... ..#.. .#.#.
##### .###. ##### #.... ..#.. ..#..
#...# ....# #...# #.... ..#.. .#.#.
#...# ....# #...# #.... ..#.. #...#
#...# ####. #...# ##### ..#.. #...#
"""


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


def _drawn(sheet: str, names: str, chosen: str) -> LayerPatterns:
    lines = [line.split() for line in sheet.strip().splitlines()]
    marks = ["".join(line[names.index(name)] for line in lines) for name in chosen]
    return LayerPatterns(
        tuple(chosen), np.array([[m == "#" for m in row] for row in marks]), (7, 5)
    )


@cache
def examples() -> dict[str, MemoryExample]:
    rows, spelt, lines = LayerPatterns.of_rows, LayerPatterns.spelt, np.eye(3)
    bars = np.vstack([np.repeat(lines, 3, axis=1), np.tile(lines, 3)])
    return {
        "letters": MemoryExample(
            _drawn(_LETTERS, "ASHLTX", "ATX"), _drawn(_LETTERS, "ASHLTX", "SHL")
        ),
        "names": MemoryExample(
            spelt(["Peru", "Italy", "Japan"]), spelt(["Lima", "Rome", "Tokyo"]), 0.03
        ),
        "small": MemoryExample(rows(["101010", "111000"]), rows(["1100", "1010"]), 0),
        "digits": MemoryExample(_drawn(_DIGITS, "0123456789", "0123456789"), hidden=20, rate=0.004),
        "xor": MemoryExample(rows(["000", "011", "101", "110"])),
        "bars": MemoryExample(LayerPatterns(tuple("123456"), bars, (3, 3)), hidden=8, rate=0.005),
    }
