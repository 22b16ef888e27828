"""Letters to store, and plain projects for the Dynamics workspace."""

import numpy as np

from nnstudio.model.dynamics import ContinuousTime, Parallel, Sequential, Synchronous
from nnstudio.model.fill import Fill
from nnstudio.model.network import Network
from nnstudio.model.pattern_edits import add_patterns, cue, with_noise
from nnstudio.model.patterns import Pattern
from nnstudio.model.project import Layout, Project
from nnstudio.model.recurrent import RecurrentSetup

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


def four_regimes() -> Project:
    weights = [[0, 4, -3, 3], [4, 0, 2, -2], [-3, 2, 0, 3], [3, -2, 3, 0]]
    network = Network(weights, activation="tanh", gain=1.2)
    setup = RecurrentSetup(network, np.array([0.5, -0.3, 0.1, 0.2]), Parallel(((0, 1), (2, 3))))
    return Project(setup)


def by_hand() -> Project:
    return Project(layout=Layout(front=("matrix", "states", "energy"), speed=1))


def two_cycle() -> Project:
    setup = RecurrentSetup(Network([[0, 1], [1, 0]]), np.array([1, -1]), Synchronous())
    return Project(setup, layout=Layout(front=("states",), speed=2))


def recall() -> Project:
    patterns = letters("AEOSTX")
    setup = add_patterns(Project().recurrent, patterns, columns=10)
    setup = cue(setup, with_noise(patterns[0].pixels, 20, np.random.default_rng(1)))
    return Project(setup, layout=Layout(front=("patterns", "states", "energy"), speed=50))


def two_attractors() -> Project:
    network = Network([[0, 1], [1, 0]], activation="arctan", gain=1.4)
    return Project(RecurrentSetup(network, np.array([0.9, -0.7]), ContinuousTime()))


def magnet() -> Project:
    rng = np.random.default_rng(0)
    network = Network(Fill("lattice", 1024).weights(rng), activation="stochastic", gain=0.44)
    setup = RecurrentSetup(network, rng.choice([-1, 1], 1024), Sequential("shuffled"))
    return Project(setup, layout=Layout(front=("matrix", "states", "energy"), speed=20_000))


EXAMPLES = {
    make.__name__: make
    for make in (four_regimes, by_hand, two_cycle, recall, two_attractors, magnet)
}
