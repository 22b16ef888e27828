"""A memory's settings in words."""

from collections.abc import Sequence

from nnstudio.core.blocks import Description, Grid, Words
from nnstudio.core.grids import drawings, figures, grid
from nnstudio.core.messages import tr
from nnstudio.core.symbols import numbered
from nnstudio.core.words import PRINTED_NEURONS, Facts, Tables, declared_facts
from nnstudio.families.recurrent.two_layer.boltzmann import FIRST_DEVIATION, is_exact, not_exact
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.setup import MemorySetup
from nnstudio.families.recurrent.words import printed_patterns


def describe(setup: MemorySetup, seed: int) -> Description:
    facts: Facts = declared_facts(setup, ["network", "inhibition", "hidden", "epochs"])
    layers = [setup.patterns, setup.partners][: 1 + setup.paired]
    facts.append((tr("Stored patterns"), str(setup.patterns.count)))
    facts.append((tr("Pixels"), " ↔ ".join(str(layer.size) for layer in layers)))
    if setup.trains:
        facts += declared_facts(setup.trainer)
    else:
        facts += declared_facts(setup.cue, ["side"] * setup.paired)
        if setup.cue.drawn is None and not setup.problem:
            facts.append((tr("Cue"), setup.cued.names[setup.cue.pattern]))
            facts += declared_facts(setup.cue, ["noise"])
    return Description(tuple(facts), tuple(given_tables(setup, seed)), tuple(conventions(setup)))


def given_tables(setup: MemorySetup, seed: int) -> Tables:
    if problem := setup.problem:
        return [Words(problem.translated())]
    return [*pattern_tables(setup), *_start_tables(setup, seed)]


def pattern_tables(setup: MemorySetup) -> Tables:
    left, right = setup.patterns, setup.partners
    if setup.paired:
        return [
            *_listed(left, "a", tr("Left patterns")),
            *_listed(right, "b", tr("Right patterns")),
        ]
    return _listed(left, "v" if setup.trains else "x", tr("Patterns"))


def _start_tables(setup: MemorySetup, seed: int) -> Tables:
    if not setup.trains:
        cue = setup.cue_pixels(seed)
        if len(cue) <= PRINTED_NEURONS:
            return [Words(f"({figures(cue)})", tr("Cue"))]
        return [*drawings([""], cue[None], setup.cued.grid[1], tr("Cue"))]
    if not (machine := setup.start) or max(machine.weights.shape) > PRINTED_NEURONS:
        return []
    rows = [[*row, bias] for row, bias in zip(machine.weights, machine.hidden_bias, strict=True)]
    names, columns = (*numbered("h", machine.hidden), "b"), (*numbered("v", machine.visible), "c")
    return [named_grid(names, columns, [*rows, [*machine.visible_bias, ""]], tr("First weights"))]


def named_grid(names: Sequence[str], columns: Sequence[str], rows: object, caption: str) -> Grid:
    named = ([name, *row] for name, row in zip(names, rows, strict=True))  # type: ignore[call-overload]
    return grid(["", *columns], named, caption)


def _listed(layer: LayerPatterns, letter: str, caption: str) -> Tables:
    return printed_patterns(layer.names, layer.pixels, layer.grid[1], letter, caption)


def conventions(setup: MemorySetup) -> list[str]:
    if setup.paired:
        return [
            tr("M is the sum of a bᵀ over the pairs, where a and b are made of −1 and +1."),
            tr(
                "The layer without the cue starts at +1 and updates first. Then the layers take "
                "turns: b = sign(Mᵀa) and a = sign(M b). A neuron whose weighted sum is 0 keeps "
                "its state. The energy is E = −aᵀM b."
            ),
        ]
    if not setup.trains:
        return [
            tr("The first layer counts the pixels that the cue shares with each of p patterns."),
            tr(
                "MAXNET starts from those counts. At each iteration, every output y becomes "
                "max(0, y − ε · the sum of the others). It stops when all the neurons above zero "
                "began with the same count."
            ),
        ]
    sentences = [
        tr(
            "Neurons are −1 or +1, and give +1 with probability 1 / (1 + exp(−2u)). The weighted "
            "sums u are W v + c in the hidden layer and Wᵀh + b in the visible one. A hidden "
            "neuron's mean output is tanh u."
        ),
        tr(
            "An epoch adds η (⟨h v⟩ over the data − ⟨h v⟩ over the samples) to each weight, with "
            "mean outputs for h. A sample is a pattern after k Gibbs steps. Biases learn "
            "likewise, from ⟨v⟩ and ⟨h⟩."
        ),
    ]
    if not setup.start:
        sentences.append(
            tr(
                "The seed draws the first weights, from a normal distribution with standard "
                "deviation {deviation:g}. The first biases are zero.",
                deviation=FIRST_DEVIATION,
            )
        )
    if not is_exact(setup.patterns.size, setup.hidden):
        return [*sentences, not_exact().translated()]
    return [*sentences, tr("The divergence is the sum of P ln(P/Q), for data P and machine Q.")]
