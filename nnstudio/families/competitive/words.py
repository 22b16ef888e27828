"""A competitive setup's settings and conventions in words."""

from collections.abc import Iterator

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Description, Grid, Words
from nnstudio.core.grids import MOST_COLUMNS, grid, pattern_grid
from nnstudio.core.messages import tr
from nnstudio.core.words import PRINTED_NEURONS, Facts, declared_facts, optional, too_many_weights
from nnstudio.families.competitive.data import BUILT_IN
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.setup import CompetitiveSetup

PRINTED_ROWS = 32


def layer_names(setup: CompetitiveSetup) -> list[str]:
    """The layer's settings that apply."""
    size = ["rows", "columns"] if setup.has_rows else ["neurons"]
    return [*["layout"] * setup.is_map, *size, *["first"] * (setup.start is None)]


def describe(setup: CompetitiveSetup, seed: int) -> Description:
    first: Grid | Words = too_many_weights()
    if printable(setup):
        problem = CompetitiveProblem(setup, seed)
        weights = problem.scale.undone(problem.task.network.weights)
        first = weight_grid(
            setup, setup.start.weights if setup.start else weights, tr("First weights")
        )
    tables = (
        *optional([first], setup.start is None),
        *optional([data_grid(setup)], bool(setup.source)),
    )
    return Description(tuple(_facts(setup)), tables, tuple(conventions(setup)))


def printable(setup: CompetitiveSetup) -> bool:
    return setup.neuron_count <= PRINTED_NEURONS and setup.data.inputs.shape[1] < MOST_COLUMNS - 1


def weight_grid(setup: CompetitiveSetup, weights: Floats, caption: str) -> Grid:
    labels, names = setup.neuron_labels, setup.data.class_labels
    rows = [
        [k + 1, *row, *([] if labels is None else [names[labels[k]]])]
        for k, row in enumerate(weights.tolist())
    ]
    classes = [tr("Class")] * (labels is not None)
    return grid([tr("Neuron"), *setup.data.input_labels, *classes], rows, caption)


def data_grid(setup: CompetitiveSetup) -> Grid | Words:
    data = setup.data
    if len(data) > PRINTED_ROWS or data.inputs.shape[1] >= MOST_COLUMNS - 1:
        return Words(tr("The data is too large to print: see the project file."), small=True)
    labels, names = data.labels, data.class_labels
    rows = [
        [setup.row_name(k), *row, *([] if labels is None else [names[labels[k]]])]
        for k, row in enumerate(data.inputs.tolist())
    ]
    return pattern_grid(["", *data.input_labels, *[tr("Class")] * (labels is not None)], rows)


def _facts(setup: CompetitiveSetup) -> Facts:
    facts = [(tr("Method"), setup.rule.label.translated())]
    if name := BUILT_IN[setup.source.key].label.translated() if setup.source else setup.data.name:
        facts.append((tr("Data"), name))
    facts.append((tr("Patterns"), str(len(setup.data))))
    facts += declared_facts(setup.source, ["noise"]) if setup.source else []
    facts += declared_facts(setup.data.tiling) if setup.data.tiling else []
    facts += declared_facts(setup.layer, layer_names(setup))
    return (
        facts
        + declared_facts(setup.rule)
        + declared_facts(setup, ["epochs", "scaled", "test_share"])
    )


def rule_words(setup: CompetitiveSetup) -> Iterator[str]:
    yield tr("The winner is the neuron nearest to the pattern x, or the first of those that tie.")
    if not setup.is_k_means:
        yield "Δw = η h (x − w)."
    yield setup.rule.convention()
    if setup.is_map:
        yield tr("Neurons are numbered row by row, and neighbours on the grid are 1 apart.")


def conventions(setup: CompetitiveSetup) -> Iterator[str]:
    yield from rule_words(setup)
    if setup.rule.has_schedule:
        yield tr(
            "At step t of T, counted from 0, a falling rate or radius is "
            "first × (last / first)^(t / (T − 1))."
        )
    if setup.scaled:
        yield tr("Distances and errors are those of the scaled inputs.")
    yield tr("The quantisation error is the mean distance from a pattern to its winner.")
    if setup.is_map:
        yield tr(
            "The topographic error is the share of patterns whose two nearest neurons are not "
            "neighbours on the grid."
        )
