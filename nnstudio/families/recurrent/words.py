"""A recurrent network's settings in words."""

from collections.abc import Sequence

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Description, Grid, Words
from nnstudio.core.grids import drawings, figures, grid
from nnstudio.core.messages import tr
from nnstudio.core.symbols import numbered
from nnstudio.core.words import (
    PRINTED_NEURONS,
    Facts,
    Tables,
    declared_facts,
    optional,
    too_many_weights,
)
from nnstudio.families.recurrent.conventions import conventions
from nnstudio.families.recurrent.dynamics import Parallel, Sequential
from nnstudio.families.recurrent.memory.patterns import stacked
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.orders import ORDER
from nnstudio.families.recurrent.setup import RecurrentSetup

_DRAWN_PIXELS = 40_000


_LISTED_NEURONS = 200


def describe(setup: RecurrentSetup, seed: int) -> Description:
    return Description(
        tuple(_facts(setup)),
        (*weight_table(setup), *_pattern_tables(setup), *optional(_start_table(setup))),
        tuple(conventions(setup)),
    )


def _facts(setup: RecurrentSetup) -> Facts:
    network, dynamics, memory = setup.network, setup.dynamics, setup.memory
    facts = [(tr("Neurons"), str(network.size)), *declared_facts(network)]
    facts += [(tr("Dynamics"), dynamics.label.translated()), *declared_facts(dynamics)]
    if isinstance(dynamics, Parallel) and dynamics.blocks:
        facts.append((tr("Blocks"), _listed(dynamics.blocks, "{{{}}}")))
    elif isinstance(dynamics, Sequential):
        order = dynamics.order
        text = ORDER.options[order].translated() if isinstance(order, str) else _listed([order])
        facts.append((ORDER.label.translated(), text))
    if network.activation == "stochastic" and setup.annealing.sweeps:
        facts += declared_facts(setup.annealing)
    if memory.stored and memory.weights_from != "hand":
        facts += [(tr("Stored patterns"), str(len(memory.stored))), *declared_facts(memory.storage)]
    if setup.continuous:
        facts.append((tr("Inertias τ"), _inertias(network.tau)))
    if network.size <= PRINTED_NEURONS:
        facts.append((tr("Start"), f"({figures(setup.start)})"))
    return facts


def _inertias(tau: Floats) -> str:
    if not np.ptp(tau):
        return figures(tau[:1])
    return f"({figures(tau)})" if len(tau) <= _LISTED_NEURONS else tr("see the project file")


def _listed(groups: Sequence[Sequence[int]], frame: str = "{}") -> str:
    if sum(map(len, groups)) > _LISTED_NEURONS:
        return tr("see the project file")
    return ", ".join(frame.format(figures(i + 1 for i in group)) for group in groups)


def weight_table(setup: RecurrentSetup) -> Tables:
    network, size = setup.network, setup.network.size
    if size > PRINTED_NEURONS:
        if setup.memory.weights_from != "hand":
            return []
        return [too_many_weights()]
    return [weight_grid(network)]


def weight_grid(network: Network) -> Grid:
    size = network.size
    rows = np.column_stack([np.arange(1, size + 1), network.weights, network.bias])
    headers = ["i \\ j", *(str(j + 1) for j in range(size)), "b"]
    return grid(headers, rows, tr("Weights and biases"))


def _pattern_tables(setup: RecurrentSetup) -> Tables:
    if not (stored := setup.memory.stored):
        return []
    names, pixels = [pattern.name for pattern in stored], stacked(stored, setup.network.size)
    return printed_patterns(names, pixels, setup.grid[1], "x", tr("Stored patterns"))


def printed_patterns(
    names: Sequence[str], pixels: Floats, columns: int, letter: str, caption: str
) -> Tables:
    """Short ones as numbers, and longer ones as drawings with so many columns."""
    if pixels.size > _DRAWN_PIXELS:
        return [Words(tr("The patterns are too many to print: see the project file."), small=True)]
    if pixels.shape[1] > PRINTED_NEURONS:
        return [*drawings(names, pixels, columns, caption)]
    rows = ([name, *row] for name, row in zip(names, pixels, strict=True))
    return [grid([tr("Pattern"), *numbered(letter, pixels.shape[1])], rows, caption)]


def _start_table(setup: RecurrentSetup) -> Tables:
    network, start = setup.network, setup.start
    if network.size <= PRINTED_NEURONS:
        return []
    if np.isin(start, (network.kind.low, 1)).all():
        return [*drawings([""], start[None], setup.grid[1], tr("Start"))]
    if network.size <= _LISTED_NEURONS:
        return [Words(f"({figures(start)})", tr("Start"), small=True)]
    return [Words(tr("The start is too long to print: see the project file."), small=True)]
