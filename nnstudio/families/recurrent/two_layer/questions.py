"""What can be asked of a memory, answered by the engine that the window runs."""

from typing import Any

from nnstudio.core.answers import (
    Intermediate,
    MatrixAnswer,
    StateAnswer,
    VectorAnswer,
    verdict_choice,
)
from nnstudio.core.blocks import Block
from nnstudio.core.grids import figures, grid
from nnstudio.core.messages import Message, tr
from nnstudio.core.noise import denoised
from nnstudio.core.questions import (
    OTHER_NETWORK,
    Fact,
    Question,
    Topic,
    step_topic,
    verdict_topic,
)
from nnstudio.core.symbols import numbered
from nnstudio.core.words import PRINTED_NEURONS, verdict_words
from nnstudio.core.work import Work
from nnstudio.families.recurrent.two_layer.engine import MemoryEngine
from nnstudio.families.recurrent.two_layer.practice import MATRICES, STEPS
from nnstudio.families.recurrent.two_layer.setup import MemorySetup
from nnstudio.families.recurrent.two_layer.verdicts import RECALL_HEADLINES, TRAINING_HEADLINES
from nnstudio.families.recurrent.two_layer.words import (
    named_grid,
)


def _matrix(setup: MemorySetup, _seed: int) -> Work[Question]:
    yield
    m = setup.memory().weights
    rows, columns = numbered("a", len(m)), numbered("b", m.shape[1])
    return Question(
        tr("Build the matrix M from the pairs."),
        MatrixAnswer(m, columns, row_labels=rows),
        (named_grid(rows, columns, m, "M"),),
    )


def _step(setup: MemorySetup, seed: int) -> Work[Question]:
    yield
    engine = MemoryEngine(setup, seed)
    engine.advance(1 if setup.trains else 2)
    ask: Any = (
        _first_epoch if setup.trains else _there_and_back if setup.paired else _first_iteration
    )
    return ask(engine.frame())


def _step_obstacle(setup: MemorySetup) -> Message | None:
    sizes = [setup.patterns.count]
    if setup.trains or setup.paired:
        sizes += [setup.patterns.size, setup.hidden if setup.trains else setup.partners.size]
    if max(sizes) > PRINTED_NEURONS:
        return Message(
            "A worked step needs at most {limit} patterns, and at most that many neurons in a "
            "layer.",
            limit=PRINTED_NEURONS,
        )
    return setup.problem


def _there_and_back(frame: Any) -> Question:
    sides = [frame.recall.updated(tick) for tick in (1, 2)]
    names = [{"left": "a", "right": "b"}[side] for side in sides]
    states, sums = [frame.state(side) for side in sides], [frame.sums(tick) for tick in (1, 2)]
    rows = zip(
        (1, 2),
        names,
        map(figures, sums),
        map(figures, states),
        frame.recall.energies[1:3],
        strict=True,
    )
    return Question(
        tr("Work out two ticks. What is the layer {layer} after them?", layer=names[1]),
        StateAnswer(states[1]),
        (grid([tr("Tick"), tr("Layer"), "u", tr("After"), "E"], rows),),
        intermediates=(
            Intermediate(tr("Weighted sums of {layer}", layer=names[0]), VectorAnswer(sums[0])),
            Intermediate(names[0], StateAnswer(states[0])),
            Intermediate(tr("Weighted sums of {layer}", layer=names[1]), VectorAnswer(sums[1])),
        ),
    )


def _first_iteration(frame: Any) -> Question:
    names, table = frame.setup.patterns.names, frame.steps()
    prompt = tr("Count the pixels that the cue shares with each pattern.")
    if frame.position > 1:
        prompt += " " + tr("What are the outputs after one iteration of MAXNET?")
    counts = Intermediate(tr("Shared pixels"), VectorAnswer(frame.recall.scores, names))
    working = (grid(table.headers, table.rows),)
    return Question(prompt, VectorAnswer(frame.outputs, names), working, intermediates=(counts,))


def _first_epoch(frame: Any) -> Question:
    before, samples, layer = frame.training.before, frame.training.samples, frame.setup.patterns
    rows, columns = numbered("h", before.hidden), numbered("v", before.visible)
    tables = {
        tr("⟨h v⟩ over the data"): denoised(before.products(layer.pixels), 1),
        tr("⟨h v⟩ over the samples"): denoised(before.products(samples), 1),
    }
    after = frame.machine.weights
    given = [named_grid(layer.names, columns, samples, tr("Use these samples"))]
    if not frame.setup.start:
        given.append(named_grid(rows, columns, before.weights, tr("First weights")))
    return Question(
        tr("Work out the weights W after the first epoch."),
        MatrixAnswer(after, columns, before.weights, rows),
        tuple(named_grid(rows, columns, t, name) for name, t in (tables | {"W": after}).items()),
        tuple(given),
        intermediates=tuple(
            Intermediate(name, MatrixAnswer(table, columns, row_labels=rows))
            for name, table in tables.items()
        ),
    )


def _verdict(setup: MemorySetup, seed: int) -> Work[Question]:
    engine = MemoryEngine(setup, seed)
    yield from engine.concluding()
    verdict, prompt = engine.verdict(), tr("How does the run end?")
    working: list[Block] = [verdict_words(verdict)]
    if setup.trains or _step_obstacle(setup):
        prompt += " " + tr("This needs the computer: run your project file.")
    else:
        table = engine.frame().steps()
        working.append(grid(table.headers, table.rows))
    impossible = {"tie"} if setup.paired else {"inverse", "spurious"}
    headlines = TRAINING_HEADLINES if setup.trains else RECALL_HEADLINES
    options = {name: text for name, text in headlines.items() if name not in impossible}
    return Question(prompt, verdict_choice(verdict, options), tuple(working))


TOPICS = (
    Topic(
        "matrix",
        _matrix,
        obstacle=lambda setup: _step_obstacle(setup) if setup.paired else OTHER_NETWORK,
        front=("memory-patterns",),
        practice=MATRICES,
    ),
    step_topic(_step, _step_obstacle, STEPS),
    verdict_topic(_verdict),
)
FACTS = {
    "outcome": Fact(Message("Verdict"), RECALL_HEADLINES | TRAINING_HEADLINES),
    "iterations": Fact(Message("Iterations")),
    "divergence": Fact(Message("Divergence")),
}
PARTS = {
    "network": Message("The network"),
    "patterns": Message("The patterns"),
    "cue": Message("The cue"),
    "hidden": Message("The hidden neurons"),
    "trainer": Message("The trainer"),
}
