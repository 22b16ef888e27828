"""The transition graph of a small network, laid out by energy."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.analysis.state_kernels import CHANCE
from nnstudio.families.recurrent.analysis.states import StateSpace, state_count

MAX_GRAPH_STATES = 256
_ROWS = 10  # states whose heights are closer than the whole height over this stand side by side


@dataclass(frozen=True, eq=False)
class StateGraph:
    x: Floats  # of each state, from 0 to 1
    y: Floats  # its energy or, where there is none, its fewest moves to an attractor
    arrows: Integers  # a row (from, to) for each move that changes the state
    columns: int  # the most states that stand side by side


def state_graph(space: StateSpace) -> StateGraph:
    """Each basin has a band of its own, in which states stand above those that they lead to."""
    count = state_count(space.network, MAX_GRAPH_STATES)
    pairs = {(code, int(to)) for code, row in enumerate(space.moves) for to in row if to != code}
    depth = np.where(space.on_attractor, 0, count)
    for _ in range(count):
        depth = np.minimum(depth, depth[space.moves].min(axis=1) + 1)
    y = depth.astype(float) if space.energy is None else space.energy
    row = np.round((y - y.min()) / (np.ptp(y) or 1) * _ROWS).astype(int)

    # A state that chance decides joins the band of the attractor that is nearest to it.
    band = space.fates.copy()
    for code in np.argsort(depth, kind="stable"):
        if band[code] == CHANCE:
            targets = space.moves[code]
            band[code] = band[min(targets, key=lambda to: (depth[to], (to + code) % 2))]

    x, left = np.zeros(count), 0
    for number in np.unique(band):
        codes = np.flatnonzero(band == number)
        width = max(np.bincount(row[codes]).max(), 2 if len(codes) > 3 else 1)
        x[codes] = left + width / 2
        for _ in range(2):
            for place, level in enumerate(np.unique(row[codes])):
                alike = codes[row[codes] == level]
                alike = alike[np.argsort(x[space.moves[alike]].mean(axis=1), kind="stable")]
                spacing = width / len(alike)
                # Rows lean to alternate sides, so that an arrow seldom runs through a state.
                lean = (spacing - 1) / 4 * (-1) ** place if place else 0
                x[alike] = left + spacing * (np.arange(len(alike)) + 0.5) + lean
        left += width
    return StateGraph(x / left, y, np.array(sorted(pairs), int).reshape(-1, 2), int(left))
