"""The opening example, the network of four regimes, and letters to store."""

import numpy as np

from nnstudio.families.recurrent.dynamics import Parallel
from nnstudio.families.recurrent.memory.edits import add_patterns, cue, store_again, with_noise
from nnstudio.families.recurrent.memory.patterns import Pattern
from nnstudio.families.recurrent.memory.storage import stored
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.layout import Layout
from nnstudio.project.project import Project

_NAMES = "AEHKOSTXZL"
_LETTERS = """
....##.... .########. .##....##. .##....##. ...####... ..######.. ########## ##......## .########. .##.......
...####... .########. .##....##. .##...##.. ..######.. .########. ########## ###....### .########. .##.......
...####... .##....... .##....##. .##..##... .##....##. .##....... ....##.... .###..###. ......###. .##.......
..##..##.. .##....... .##....##. .##.##.... ##......## .###...... ....##.... ..######.. .....###.. .##.......
..##..##.. .######... .########. .####..... ##......## ..#####... ....##.... ...####... ....###... .##.......
.##....##. .######... .########. .####..... ##......## ...#####.. ....##.... ...####... ...###.... .##.......
.########. .##....... .##....##. .##.##.... ##......## ......###. ....##.... ..######.. ..###..... .##.......
.########. .##....... .##....##. .##..##... .##....##. .......##. ....##.... .###..###. .###...... .##.......
##......## .########. .##....##. .##...##.. ..######.. .########. ....##.... ###....### .########. .########.
##......## .########. .##....##. .##....##. ...####... ..######.. ....##.... ##......## .########. .########.
"""  # noqa: E501


def letters(names: str = _NAMES) -> list[Pattern]:
    """10 x 10 capitals, from among A E H K L O S T X Z."""
    rows = [line.split() for line in _LETTERS.strip().splitlines()]
    drawings = ("".join(row[_NAMES.index(name)] for row in rows) for name in names)
    return [
        Pattern(name, np.array([mark == "#" for mark in drawing]))
        for name, drawing in zip(names, drawings, strict=True)
    ]


def noisy_letter() -> Project:
    """Three letters stored by Hebb's rule, and a T with a quarter of its pixels flipped."""
    setup = add_patterns(RecurrentSetup.default(), letters("ATX"), columns=10)
    setup = stored(store_again(setup, rule="hebb"))
    damaged = with_noise(setup.memory.patterns[1].pixels, 25, np.random.default_rng(1))
    return Project(cue(setup, damaged), layout=Layout(speed=50))


def has_own_patterns(setup: RecurrentSetup) -> bool:
    """Whether it has any, other than those of the opening example."""
    return list(setup.memory.patterns) not in ([], letters("ATX"))


def four_regimes() -> Project:
    weights = [[0, 4, -3, 3], [4, 0, 2, -2], [-3, 2, 0, 3], [3, -2, 3, 0]]
    network = Network(weights, activation="tanh", gain=1.2)
    setup = RecurrentSetup(network, np.array([0.5, -0.3, 0.1, 0.2]), Parallel(((0, 1), (2, 3))))
    return Project(setup, layout=Layout(options={"portrait": {"axes": "principal"}}))
