"""Where the graph of a layered network puts its neurons, weights and notes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from nnstudio.core.symbols import short
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.names import is_width
from nnstudio.families.layered.network import layer_tables, weight_count
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.ui.layer_graph import Notes
from nnstudio.families.layered.ui.parts import Frame, Neuron
from nnstudio.families.layered.worked_step import DELTAS, FORWARD, UPDATE
from nnstudio.ui.widgets.graph_scene import Edge

MOST_SHOWN = 12  # neurons of a layer
_ROOMY = 4
MOST_NOTED = 5  # more leave no room for a note beside each

Places = dict[Neuron, tuple[float, float]]


def neuron_places(setup: LearningSetup, aspect: float) -> Places:
    if isinstance(setup.design, Delays):
        return _delay_places(setup)
    counts = [min(size, MOST_SHOWN) for size in setup.sizes]
    pitch = 1.45 if max(counts) <= MOST_NOTED else 1.0
    height = pitch * max(max(counts) - 1, 1.3)
    apart = max(1.3, 0.85 * aspect * height / (len(counts) - 1))
    # A short column spreads out, which leaves room for names between its neurons.
    pitches = [max(pitch, min(1.9, pitch * (max(counts) - 1) / max(n - 1, 1))) for n in counts]
    pitches = [pitch] * len(counts) if max(counts) <= MOST_NOTED else pitches
    return {
        (column, j): (column * apart, pitches[column] * (j - (count - 1) / 2))
        for column, count in enumerate(counts)
        for j in range(count)
    }


def _delay_places(setup: LearningSetup) -> Places:
    """The input's delay line runs above the neuron, and that of its own outputs below."""
    lines = range(setup.taps)[:MOST_SHOWN], range(setup.taps, setup.sizes[0])[:MOST_SHOWN]
    longest = max(map(len, lines))
    gap, pitch = max(1.5, 0.55 * longest) / (1.3 if all(lines) else 0.8), 1.5 if longest > 4 else 2
    places: Places = {(1, 0): (pitch * max(longest - 1, 1) / 2 + (longest < 3), 0.0)}
    for line, y in zip(lines, (-gap, gap), strict=True):
        places |= {(0, j): (pitch * k, y) for k, j in enumerate(line)}
    return places


def weight_edges(frame: Frame, places: Places) -> list[Edge]:
    sizes, edges = frame.setup.sizes, []
    indices = layer_tables(np.arange(weight_count(sizes)), sizes)
    columns = [[j for k, j in places if k == column] for column in range(len(sizes))]
    for layer, table in enumerate(indices):
        sources, targets = columns[layer], columns[layer + 1]
        at = 0.5 if len(targets) == 1 else 0.7 if len(targets) >= len(sources) else 0.3
        crowded = isinstance(frame.setup.design, Delays) and len(sources) > 5
        group = None if isinstance(frame.setup.design, Delays) else layer
        for j in targets:
            for i in sources:
                index, along = int(table[j, i]), 0.2 + 0.22 * (i % 2) if crowded else at
                weight = float(frame.weights[index])
                ends = (layer, i), (layer + 1, j)
                edges.append(Edge(index, *ends, weight, label_at=along, group=group))
    return edges


def neuron_notes(frame: Frame, places: Places, above: dict[Neuron, str], stepping: bool) -> Notes:
    setup, step = frame.setup, frame.step
    sizes = setup.sizes
    below: dict[Neuron, str] = {}
    layered = not isinstance(setup.design, Delays)
    if layered and max(sizes) > MOST_NOTED:
        return Notes()
    biases = [table[:, -1] for table in layer_tables(frame.weights, sizes)]
    for column, j in (key for key in places if key[0]):
        if step and stepping and step.phase >= DELTAS and setup.trainer.backpropagates:
            above[column, j] = f"δ = {short(step.deltas[column - 1][j], 3)}"
        elif step and stepping and step.chances is not None:
            above[column, j] = f"P = {short(step.chances[j], 3)}"
        if is_width(setup, column - 1):
            below[column, j] = f"σ = {short(biases[0][j], 3)}"
        elif setup.design.bias_mode != "off":
            bias = round(biases[column - 1][j], 12)  # what is smaller is rounding
            (below if layered else above)[column, j] = f"b = {short(round(bias, 3) or bias, 3)}"
    if layered and step and stepping and max(sizes) > _ROOMY:
        # One note for each neuron, which is also too small to hold its value.
        for column, j in (key for key in places if key[0]):
            below[column, j] = above.pop((column, j), f"y = {short(step.outputs[column][j], 3)}")
    if layered:
        return Notes(above, below)
    inputs, echoes = (
        [key for key in places if not key[0] and (key[1] >= setup.taps) == own]
        for own in (False, True)
    )
    below = {key: above.pop(key) for key in echoes}
    return Notes(above, below, (inputs, echoes), ((1, 0), echoes[0]) if echoes else None)


def edge_signals(frame: Frame, edges: Sequence[Any]) -> dict[int, float]:
    step, signals = frame.step, {}
    assert step
    for edge in edges:
        (layer, i), (_, j) = edge.source, edge.target
        carried = step.outputs[layer][i] if step.phase == FORWARD else step.deltas[layer][j]
        signal = step.share[edge.key] if step.phase == UPDATE else carried * edge.weight
        signals[edge.key] = drawable(signal)
    return signals


def drawable(value: float) -> float:
    return 0.0 if math.isnan(value) else min(max(float(value), -1e100), 1e100)
