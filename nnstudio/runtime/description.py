"""A project's settings and conventions in words, in the window's language."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nnstudio.content.datasets import BUILT_IN
from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Description, Grid, Words
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.engine import Verdict
from nnstudio.core.grids import MOST_COLUMNS, drawings, figure, figures, grid
from nnstudio.core.messages import Joined, tr
from nnstudio.core.parameters import Choice, Flag, Number, parameters
from nnstudio.core.symbols import numbered
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.names import source_names
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers import Backprop, WidrowHoff
from nnstudio.families.recurrent.dynamics import Parallel, Sequential
from nnstudio.families.recurrent.memory.patterns import stacked
from nnstudio.families.recurrent.orders import ORDER
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.guarantees import has_energy
from nnstudio.project.project import Project

Facts = list[tuple[str, str]]
Tables = list[Grid | Words]

PRINTED_NEURONS = 16
PRINTED_ROWS = 32
_DRAWN_PIXELS = 40_000
_LISTED_NEURONS = 200


def describe(project: Project) -> Description:
    if project.workspace == "learning":
        learning = project.learning
        return Description(
            tuple(_learning_facts(learning)),
            (*_first_weights(learning, project.seed), *_data_table(learning.data)),
            tuple(_learning_conventions(learning)),
        )
    setup = project.recurrent
    return Description(
        tuple(_recurrent_facts(setup)),
        (*weight_table(setup), *_pattern_tables(setup), *_start_table(setup)),
        tuple(_recurrent_conventions(setup)),
    )


def declared_facts(owner: Any, names: Sequence[str] | None = None) -> Facts:
    """The declared parameters of a value that apply to it."""
    facts = []
    for name, parameter in parameters(type(owner)).items():  # type: ignore[arg-type]
        if (names is not None and name not in names) or not parameter.applies(owner):
            continue
        value = getattr(owner, name)
        if isinstance(parameter, Choice):
            text = parameter.options[value].translated()
        elif isinstance(parameter, Flag):
            text = tr("yes") if value else tr("no")
        elif value is None and isinstance(parameter, Number) and parameter.blank:
            text = parameter.blank.translated()
        else:
            text = figure(value, 12)
        facts.append((parameter.label.translated(), text))
    return facts


def verdict_words(verdict: Verdict) -> Words:
    text = Joined(verdict.evidence, verdict.advice).translated()
    return Words(text, tr("Verdict: {outcome}.", outcome=verdict.headline))


def changes(before: Project, after: Project) -> str:
    """Such as "Rate 0.5 → 2"."""
    old, new = describe(before), describe(after)
    was = dict(old.facts)
    parts = [f"{name} {was.get(name, '–')} → {v}" for name, v in new.facts if was.get(name) != v]
    return "; ".join(parts) or tr("weights or data were edited")


def _recurrent_facts(setup: RecurrentSetup) -> Facts:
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
    if network.size <= PRINTED_NEURONS:
        facts.append((tr("Start"), f"({figures(setup.start)})"))
    return facts


def _listed(groups: Sequence[Sequence[int]], frame: str = "{}") -> str:
    if sum(map(len, groups)) > _LISTED_NEURONS:
        return tr("see the project file")
    return ", ".join(frame.format(figures(i + 1 for i in group)) for group in groups)


def weight_table(setup: RecurrentSetup) -> Tables:
    network, size = setup.network, setup.network.size
    if size > PRINTED_NEURONS:
        if setup.memory.weights_from != "hand":
            return []
        return [Words(tr("The weights are too many to print: see the project file."), small=True)]
    extra = {"b": network.bias} | ({"τ": network.tau} if setup.continuous else {})
    rows = np.column_stack([np.arange(1, size + 1), network.weights, *extra.values()])
    headers = ["i \\ j", *(str(j + 1) for j in range(size)), *extra]
    return [grid(headers, rows, tr("Weights and biases"))]


def _pattern_tables(setup: RecurrentSetup) -> Tables:
    stored, size = setup.memory.stored, setup.network.size
    if not stored:
        return []
    if len(stored) * size > _DRAWN_PIXELS:
        return [Words(tr("The patterns are too many to print: see the project file."), small=True)]
    if size <= PRINTED_NEURONS:
        headers = [tr("Pattern"), *numbered("x", size)]
        return [grid(headers, ([p.name, *p.pixels] for p in stored), tr("Stored patterns"))]
    names = [pattern.name for pattern in stored]
    return [*drawings(names, stacked(stored, size), setup.grid[1], tr("Stored patterns"))]


def _start_table(setup: RecurrentSetup) -> Tables:
    network, start = setup.network, setup.start
    if network.size <= PRINTED_NEURONS:
        return []
    if np.isin(start, (network.kind.low, 1)).all():
        return [*drawings([""], start[None], setup.grid[1], tr("Start"))]
    if network.size <= _LISTED_NEURONS:
        return [Words(f"({figures(start)})", tr("Start"), small=True)]
    return [Words(tr("The start is too long to print: see the project file."), small=True)]


def _recurrent_conventions(setup: RecurrentSetup) -> list[str]:
    network = setup.network
    lines = [
        tr("Neurons are numbered from 1. Row i, column j holds the weight from neuron j to i.")
    ]
    if setup.continuous:
        lines.append(
            tr("The state is the potential u, with τ du/dt = −u + W y + b and y = f(g·u).")
        )
    else:
        lines.append(
            tr(
                "The field is u = W x + b. The neurons of one tick all read the state from before "
                "it, and a sweep is one pass through the schedule."
            )
        )
        if network.activation == "stochastic":
            lines.append(_firing_convention())
        elif not network.kind.has_gain:
            lines.append(tr("A neuron goes high if u > 0, and low if u < 0. A tie is u = 0."))
        else:
            lines.append(tr("An updated neuron takes the output f(g·u), where g is the gain."))
    if network.activation == "arctan":
        lines.append("f(z) = (2/π) arctan(π z / 2).")
    if has_energy(network):
        plain = network.kind.two_state
        lines.append(
            tr("The energy is E = −½ x·Wx − b·x.")
            if plain
            else tr(
                "The energy of outputs x is E = −½ x·Wx − b·x + L, where g·L adds up the "
                "integrals of the inverse of f from 0 to each output."
            )
        )
    if setup.memory.stored:
        lines.append(tr("Storing patterns leaves the diagonal of W at zero."))
    return lines


def _firing_convention() -> str:
    return tr(
        "A stochastic neuron gives +1 if P = 1 / (1 + exp(−2βu)) is above a random R between 0 "
        "and 1, and otherwise −1. The gain is β."
    )


def _learning_facts(setup: LearningSetup) -> Facts:
    data, design = setup.data, setup.design
    facts = [(tr("Method"), setup.trainer.label.translated())]
    built_in = BUILT_IN.get(setup.source.key) if setup.source else None
    if name := built_in.label.translated() if built_in else data.name:
        facts.append((tr("Data"), name))
    facts.append((tr("Rows"), str(len(data))))
    if setup.source:
        facts += declared_facts(setup.source)
    if not isinstance(design, Delays):
        facts.append((tr("Layers"), "–".join(map(str, setup.sizes))))
    unused = {"spread": setup.start is not None, "input_delays": not setup.taps}
    facts += declared_facts(design, [n for n in design.__struct_fields__ if not unused.get(n)])
    facts += declared_facts(setup.trainer) + declared_facts(setup.stop)
    timed = setup.preparation.until is not None
    facts += declared_facts(setup.preparation, None if timed else ("test_share", "scaled"))
    drawn = setup.start is None
    return [*facts, (tr("First weights"), tr("drawn from the seed") if drawn else tr("as given"))]


def layer_grids(setup: LearningSetup, flat: Floats, caption: str) -> Tables:
    """A table for each layer, with a row for each neuron and its bias last."""
    tables: Tables = []
    for layer, table in enumerate(layer_tables(flat, setup.sizes)):
        headers = [tr("Neuron"), *source_names(setup, layer), "b"]
        title = tr("{table}, layer {layer}", table=caption, layer=layer + 1)
        rows = ([j + 1, *row] for j, row in enumerate(table))
        tables.append(grid(headers, rows, title if len(setup.sizes) > 2 else caption))
    return tables


def printable(sizes: Sequence[int]) -> bool:
    return all(i <= PRINTED_NEURONS and n <= PRINTED_NEURONS for i, n in pairwise(sizes))


def _first_weights(setup: LearningSetup, seed: int) -> Tables:
    if printable(setup.sizes):
        return layer_grids(setup, setup.first_network(seed).flat, tr("First weights"))
    if setup.start is None:
        return []
    return [Words(tr("The weights are too many to print: see the project file."), small=True)]


def _data_table(data: Dataset | Series) -> Tables:
    if isinstance(data, Dataset):
        headers, columns = [*data.input_labels, *data.target_labels], [data.inputs, data.targets]
    else:
        named = {"t": data.times, "x": data.drive, "y": data.values}
        headers = [name for name, values in named.items() if values is not None]
        columns = [values for values in named.values() if values is not None]
    if len(data) > PRINTED_ROWS or len(headers) > MOST_COLUMNS:
        return [Words(tr("The data is too long to print: see the project file."), small=True)]
    rows = np.column_stack([np.arange(1, len(data) + 1), *columns])
    return [grid([tr("Row"), *headers], rows, tr("Data"))]


def _learning_conventions(setup: LearningSetup) -> list[str]:
    design, trainer = setup.design, setup.trainer
    lines = [
        tr("A neuron has the field u = Σ w·x + b and the output y = f(g·u), where g is the gain.")
    ]
    if isinstance(trainer, Backprop):
        if trainer.loss == "squared":
            lines.append(
                tr("E = ½ Σ (y − d)² over patterns and outputs; an output has δ = (y − d) dy/du.")
            )
        else:
            lines.append(
                tr("E is the cross-entropy, summed over patterns; an output has δ = g (y − d).")
            )
        if len(setup.sizes) > 2:
            lines.append(
                tr("A hidden neuron has δ = (Σ δ·w) dy/du, with the weights before the update.")
            )
        lines.append(tr("Δw = −η δ x + μ (previous Δw), with the rate η and the momentum μ."))
    elif isinstance(trainer, WidrowHoff):
        if design.output == "stochastic":
            lines.append(_firing_convention())
        lines.append(tr("Δw = η (d − y) x, with the rate η; E = ½ Σ (d − y)²."))
    else:
        lines.append(
            tr(
                "Δw = η (d − y) p, with the rate η and the output's sensitivity p to the weight; "
                "E = ½ Σ (d − y)²."
            )
        )
    lines.append(tr("A bias is the weight of a constant input 1."))
    if setup.preparation.scaled:
        lines.append(tr("The network and E work on data scaled by the training part alone."))
    elif setup.recodes_classes:
        lines.append(tr("The targets of classes become the two ends of the output's range."))
    return lines
