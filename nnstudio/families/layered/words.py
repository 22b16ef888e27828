"""A learning setup's settings and conventions in words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nnstudio.content.datasets import BUILT_IN
from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Description, Words
from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.grids import MOST_COLUMNS, grid, pattern_grid
from nnstudio.core.messages import tr
from nnstudio.core.words import (
    PRINTED_NEURONS,
    Facts,
    Tables,
    activation_convention,
    declared_facts,
    optional,
    too_many_weights,
)
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.methods import method_of
from nnstudio.families.layered.names import column_names, is_width, source_names
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.problems import problem_type
from nnstudio.families.layered.setup import LearningSetup

PRINTED_ROWS = 32


def describe(setup: LearningSetup, seed: int) -> Description:
    return Description(
        tuple(_facts(setup)),
        (
            *optional(_first_weights(setup, seed), setup.start is None),
            *optional(_data_table(setup.data), setup.source is not None),
        ),
        tuple(_conventions(setup)),
    )


def _facts(setup: LearningSetup) -> Facts:
    data, design = setup.data, setup.design
    method = method_of(setup)
    facts = [(tr("Method"), method.label.translated())]
    if method.label != setup.trainer.label:
        facts.append((tr("Trainer"), setup.trainer.label.translated()))
    built_in = BUILT_IN.get(setup.source.key) if setup.source else None
    if name := built_in.label.translated() if built_in else data.name:
        facts.append((tr("Data"), name))
    facts.append((tr("Rows"), str(len(data))))
    if setup.source:
        facts += declared_facts(setup.source)
    if isinstance(data, Dataset) and data.drawings:
        facts += declared_facts(data.drawings)
    facts += _import_facts(data) if isinstance(data, Dataset) else []
    if isinstance(data, Dataset) and data.tiling:
        facts += declared_facts(data.tiling)
    facts += design.facts(data)
    unused = {"spread": setup.start is not None, "input_delays": not setup.taps}
    facts += declared_facts(design, [n for n in design.__struct_fields__ if not unused.get(n)])
    timed, validated = setup.preparation.until is not None, bool(setup.validation_count)
    facts += declared_facts(
        setup.trainer, set(setup.trainer.__struct_fields__) - set(setup.unused_settings)
    )
    goal = ["goal"] * (not setup.trainer.refits and setup.trainer.own_goal is None)
    epochs = ["epochs"] * (not setup.trainer.refits)
    facts += declared_facts(setup.stop, [*goal, *epochs, *["patience"] * validated])
    shares = ["test_share", *["until"] * timed, *["validation_share"] * validated]
    facts += declared_facts(setup.preparation, [*shares, "scaled"])
    if setup.preparation.test_rows:
        facts.append((tr("Test file"), setup.preparation.test_name))
        facts.append((tr("Test rows"), str(setup.test_count)))
    origin = tr("all zero") if design.spread == 0 else tr("drawn from the seed")
    return [*facts, (tr("First weights"), origin if setup.start is None else tr("as given"))]


def _import_facts(data: Dataset) -> Facts:
    facts = []
    if data.gaps is not None and len(data.gaps):
        facts.append((tr("Gaps filled with training means"), str(len(data.gaps))))
    if data.unused_columns:
        names = (
            *data.unused_columns[:MOST_COLUMNS],
            *["…"] * (len(data.unused_columns) > MOST_COLUMNS),
        )
        facts.append((tr("Columns not used"), ", ".join(names)))
    return facts


def layer_grids(setup: LearningSetup, flat: Floats, caption: str) -> Tables:
    """A table for each layer, with a row for each neuron and its bias last."""
    tables: Tables = []
    for layer, table in enumerate(layer_tables(flat, setup.sizes)):
        headers = [
            tr("Neuron"),
            *(source_names if layer else column_names)(setup, layer),
            "σ" if is_width(setup, layer) else "b",
        ]
        title = tr("{table}, layer {layer}", table=caption, layer=layer + 1)
        rows = ([j + 1, *row] for j, row in enumerate(table))
        tables.append(grid(headers, rows, title if len(setup.sizes) > 2 else caption))
    return tables


def printable(sizes: Sequence[int]) -> bool:
    return all(i <= PRINTED_NEURONS and n <= PRINTED_NEURONS for i, n in pairwise(sizes))


def _first_weights(setup: LearningSetup, seed: int) -> Tables:
    if setup.trainer.refits:  # it starts from no weights
        return []
    if printable(setup.sizes):
        return layer_grids(setup, first_network(setup, seed).flat, tr("First weights"))
    if setup.start is None:
        return []
    return [too_many_weights()]


def _data_table(data: Data) -> Tables:
    headers = problem_type(data).printed_headers(data)
    if len(data) > PRINTED_ROWS or len(headers) > MOST_COLUMNS:
        return [Words(tr("The data is too long to print: see the project file."), small=True)]
    rows = np.column_stack([np.arange(1, len(data) + 1), data.rows()])
    return [pattern_grid([tr("Row"), *headers], rows.tolist())]


def _function(activation: str) -> str:
    if activation == "stochastic":  # its trainer says how it draws
        return ""
    if activation == "step":
        return tr("A threshold neuron gives 1 if u ≥ 0, and 0 if u < 0.")
    if activation == "sign":
        return tr("A sign neuron gives +1 if u ≥ 0, and −1 if u < 0.")
    text = f"{ACTIVATIONS[activation].label.translated()}: {activation_convention(activation)}."
    if activation in ("relu", "saturating"):
        text += " " + tr("Where the activation has a corner, its slope counts as 0.")
    return text


def _batch(setup: LearningSetup) -> list[str]:
    trainer = setup.trainer
    if trainer.batch == 1 or trainer.rate is None:
        return []
    if trainer.pattern_rate(2) < trainer.pattern_rate(1):
        return [tr("An update takes the mean of its patterns' changes, all from the same weights.")]
    return [tr("An update adds up its patterns' changes, all from the same weights.")]


def _conventions(setup: LearningSetup) -> list[str]:
    network = setup.blank_network()
    if setup.design.hebbian:
        return [
            tr("A neuron gives y = Σ w·x, and has no bias."),
            *setup.trainer.conventions(network),
        ]
    lines = [
        tr(
            "A neuron has the weighted sum u = Σ w·x + b of its inputs x, and the output "
            "y = f(g·u), where g is the gain. Its target is d."
        ),
        *filter(None, map(_function, dict.fromkeys(network.activations))),
        *setup.trainer.conventions(network),
        *_batch(setup),
        tr("A bias is the weight of a constant input 1.")
        if network.bias_mode == "trained"
        else tr("The biases do not change."),
    ]
    if setup.encodes:
        lines.append(tr("The targets are the inputs themselves."))
    if setup.preparation.scaled:
        lines.append(tr("The network and E work on data scaled by the training part alone."))
    elif setup.recodes_classes:
        lines.append(tr("The targets of classes become the two ends of the output's range."))
    return lines
