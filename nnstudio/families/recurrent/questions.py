"""What can be asked of a recurrent network, answered by the engine that the window runs."""

import numpy as np

from nnstudio.core.answers import (
    ChoiceAnswer,
    Intermediate,
    MatrixAnswer,
    NumberAnswer,
    StateAnswer,
    VectorAnswer,
    verdict_choice,
)
from nnstudio.core.blocks import Block, Words
from nnstudio.core.grids import exact, figures, grid
from nnstudio.core.messages import Message, tr
from nnstudio.core.questions import OTHER_NETWORK, Fact, Question, Topic, step_topic, verdict_topic
from nnstudio.core.symbols import numbered
from nnstudio.core.words import PRINTED_NEURONS, verdict_words
from nnstudio.core.work import Work, quietly
from nnstudio.families.recurrent import practice
from nnstudio.families.recurrent.analysis.notation import state_text
from nnstudio.families.recurrent.analysis.state_kernels import CHANCE
from nnstudio.families.recurrent.analysis.states import exploring
from nnstudio.families.recurrent.dynamics import is_random
from nnstudio.families.recurrent.engine import RecurrentEngine
from nnstudio.families.recurrent.memory.recall import stored_as
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.guarantees import guarantee, has_energy
from nnstudio.families.recurrent.simulation.limit_state import REGIME_LABELS, Limit
from nnstudio.families.recurrent.verdict import two_sided
from nnstudio.families.recurrent.words import weight_table

MOST_STATES = 64
_MOST_TICKS = 32
_LARGEST_MATRIX = 64
_MOST_NAMED = 30  # patterns, as options of a choice


def _weights(setup: RecurrentSetup, _seed: int) -> Work[Question]:
    yield
    prompt = tr("Build the weight matrix from the patterns.")
    weights, size = setup.network.weights, setup.network.size
    rows = np.column_stack([np.arange(1, size + 1), weights])
    whole = grid(["i \\ j", *(str(j + 1) for j in range(size))], rows, tr("Weights"))
    return Question(prompt, MatrixAnswer(weights), tuple(weight_table(setup) or [whole]))


def _without_weights(setup: RecurrentSetup) -> RecurrentSetup:
    size = setup.network.size
    network = setup.network.replace(weights=np.zeros((size, size)), bias=np.zeros(size))
    return setup.replace(network=network, memory=setup.memory.replace(weights_from="hand"))


def _weights_obstacle(setup: RecurrentSetup) -> Message | None:
    memory = setup.memory
    if not memory.stored or memory.weights_from == "hand":
        return OTHER_NETWORK
    if memory.storage.rule == "hebb" and setup.network.size <= _LARGEST_MATRIX:
        return None
    return Message(
        "Asking for the weights needs Hebb's rule, and at most {limit} neurons.",
        limit=_LARGEST_MATRIX,
    )


def _step(setup: RecurrentSetup, seed: int) -> Work[Question]:
    yield
    return (_first_rates if setup.continuous else _first_sweep)(setup, seed)


def _step_obstacle(setup: RecurrentSetup) -> Message | None:
    if setup.network.size <= PRINTED_NEURONS:
        return None
    return Message("A worked step needs at most {limit} neurons.", limit=PRINTED_NEURONS)


def _first_rates(setup: RecurrentSetup, seed: int) -> Question:
    frame = RecurrentEngine(setup, seed).frame().denoised()
    rates = np.array([frame.rate(i) for i in range(setup.network.size)])
    rows = zip(range(1, len(rates) + 1), frame.state, frame.outputs, rates, strict=True)
    return Question(
        tr("Work out each neuron's output y and the derivative du/dt at the start."),
        VectorAnswer(rates, tuple(f"d{u}/dt" for u in numbered("u", len(rates)))),
        (grid([tr("Neuron"), "u", "y", "du/dt"], rows),),
        intermediates=(Intermediate(tr("Outputs y"), VectorAnswer(frame.outputs)),),
    )


def _first_sweep(setup: RecurrentSetup, seed: int) -> Question:
    engine = RecurrentEngine(setup, seed)
    network, ticks = setup.network, min(engine.next_round(), _MOST_TICKS)
    stochastic, energetic = network.activation == "stochastic", has_energy(network)
    prompt = tr(
        "Work out the run up to tick {tick}: each weighted sum u and each new output.", tick=ticks
    )
    annealed = stochastic and setup.annealing.sweeps > 0
    rows, chance, intermediates = [], [], []
    names = numbered("u", network.size)
    for number in range(1, ticks + 1):
        engine.advance(1)
        frame = engine.frame().denoised()
        tick = frame.tick
        assert tick
        sums = VectorAnswer(tick.fields, tuple(names[i] for i in tick.active))
        intermediates.append(Intermediate(tr("Tick {number}", number=number), sums))
        for k, i in enumerate(tick.active):
            drawn = []
            if tick.probabilities is not None and tick.draws is not None:
                drawn = [tick.probabilities[k], tick.draws[k]]
            after = [state_text(network, frame.state)] if network.kind.discrete else []
            after += [exact(frame.trace.energies[-1, 0])] if energetic else []
            last = k == len(tick.active) - 1
            rows.append([number, i + 1, tick.old[k], tick.fields[k], *[tick.gain] * annealed])
            rows[-1] += [*drawn, tick.new[k]]
            rows[-1] += after if last else [""] * len(after)
            chance.append([number, i + 1, *drawn[1:]])
    given: tuple[Block, ...] = ()
    if stochastic or is_random(setup.dynamics, network.size):
        headers = [tr("Tick"), tr("Neuron"), *(["R"] if stochastic else [])]
        given = (grid(headers, chance, tr("Use these random choices")),)
    headers = [
        tr("Tick"),
        tr("Neuron"),
        tr("Before"),
        "u",
        *["β"] * annealed,
        *["P", "R"] * stochastic,
    ]
    headers += [tr("After"), *([tr("State")] if network.kind.discrete else [])]
    working = grid(headers + ["E"] * energetic, rows)
    state, labels = engine.frame().state, tuple(numbered("x", network.size))
    answer = (
        StateAnswer(state, labels, setup.start, tuple(network.neuron_states))
        if network.kind.discrete
        else VectorAnswer(state, labels, setup.start)
    )
    entry = tr("Enter the state after the last tick.")
    return Question(
        prompt, answer, (working,), given, intermediates=tuple(intermediates), entry=entry
    )


def _transitions(setup: RecurrentSetup, _seed: int) -> Work[Question]:
    network = setup.network
    by_chance = is_random(setup.dynamics, network.size)
    prompt = (
        tr("For every state, find where one tick can lead. Find the attractors.")
        if by_chance
        else tr(
            "For every state, find the state one sweep later. Find the attractors, and for each "
            "its basin: how many states end in it, its own included."
        )
    )
    space = yield from quietly(exploring(network, setup.dynamics))
    transitions = list(space.transitions())
    rows = [
        [
            state_text(network, row.state),
            figures(row.fields),
            (", " if by_chance else " → ").join(state_text(network, s) for s in row.following),
            *([] if row.energy is None else [row.energy]),
            tr("by chance") if row.fate == CHANCE else f"A{row.fate + 1}",
        ]
        for row in transitions
    ]
    following = tr("Possible moves") if by_chance else tr("After each tick")
    headers = [tr("State"), "u", following, *(["E"] * (space.energy is not None))]
    table = grid([*headers, tr("Ends in")], rows)
    attractors = [
        [
            f"A{k + 1}",
            attractor.label.translated(),
            ", ".join(state_text(network, state) for state in attractor.states),
            attractor.basin_size,
        ]
        for k, attractor in enumerate(space.attractors)
    ]
    headers = [tr("Attractor"), tr("Kind"), tr("States"), tr("Basin")]
    answer: NumberAnswer | MatrixAnswer
    if by_chance:  # a state has no single successor
        answer = NumberAnswer(np.array(len(attractors)), (tr("Attractors"),))
        entry = tr("Enter how many attractors there are.")
    else:
        entry = tr(
            "In each row, enter the state one sweep later, and the size of the basin it lies in."
        )
        basins = [attractor.basin_size for attractor in space.attractors]
        answer = MatrixAnswer(
            np.array([[*row.following[-1], basins[row.fate]] for row in transitions]),
            (*numbered("x", network.size), tr("Basin")),
            row_labels=tuple(state_text(network, row.state) for row in transitions),
        )
    return Question(prompt, answer, (table, grid(headers, attractors)), entry=entry)


def _transitions_obstacle(setup: RecurrentSetup) -> Message | None:
    network = setup.network
    if network.kind.has_ties and len(network.neuron_states) ** network.size <= MOST_STATES:
        return None
    return Message(
        "A transition table needs sign, step or level neurons, and at most {limit} states.",
        limit=MOST_STATES,
    )


def _verdict(setup: RecurrentSetup, seed: int) -> Work[Question]:
    engine = RecurrentEngine(setup, seed)
    yield from engine.concluding()
    verdict, limit = engine.verdict(), engine.frame().limit
    network, working = setup.network, list[Block]([verdict_words(verdict)])
    if limit and limit.regime == "stationary" and network.size <= PRINTED_NEURONS:
        state = limit.state if network.kind.discrete else limit.state.round(4)
        working.append(Words(f"({figures(state)})", tr("Final state:")))
    prompt = tr("How does the run from the start end?")
    by_hand = network.kind.has_ties and not is_random(setup.dynamics, network.size)
    if by_hand and network.size <= PRINTED_NEURONS:
        working[:0] = _sweeps(setup, seed, limit)
    elif network.activation != "stochastic":
        prompt += " " + tr("This needs the computer: run your project file.")
    answer = _with_recall(verdict_choice(verdict, REGIME_LABELS), setup, limit)
    return Question(prompt, answer, tuple(working))


def _sweeps(setup: RecurrentSetup, seed: int, limit: Limit | None) -> list[Block]:
    """The states up to the first that repeats, if they are few."""
    if not limit or limit.transient is None:
        return []
    if (count := limit.transient + (limit.period or 1)) > _MOST_TICKS:
        return []
    engine, states = RecurrentEngine(setup, seed), [setup.start]
    for _ in range(int(count)):
        engine.advance(engine.next_round() - engine.position)
        states.append(engine.frame().state)
    path = " → ".join(state_text(setup.network, state) for state in states)
    return [Words(path, tr("After each sweep:"))]


def _with_recall(regimes: ChoiceAnswer, setup: RecurrentSetup, limit: Limit | None) -> ChoiceAnswer:
    """A memory nearly always comes to rest, so the question is where."""
    network, stored = setup.network, setup.memory.stored
    if not limit or not 0 < len(stored) <= _MOST_NAMED or network.activation == "stochastic":
        return regimes
    options = {
        f"pattern-{k}": tr("It recalls the pattern {name}", name=pattern.name)
        for k, pattern in enumerate(stored)
    }
    options["inverse"] = tr("It rests in the inverse of a pattern")
    options["spurious"] = tr("It rests in another, spurious state")
    options |= {key: words for key, words in regimes.options if key != "stationary"}
    right = regimes.right
    if right == "stationary":
        place, sign = stored_as(two_sided(setup), limit.state, stored)
        right = {1: f"pattern-{place}", -1: "inverse", 0: "spurious"}[sign]
    return ChoiceAnswer(tuple(options.items()), right)


def _guarantee(setup: RecurrentSetup, _seed: int) -> Work[Question]:
    yield
    found = guarantee(setup.network, setup.dynamics)
    options = (
        {"gibbs": tr("The Gibbs distribution"), "peretto": tr("The Peretto distribution")}
        if setup.network.activation == "stochastic"
        else {"stationary": tr("Every run comes to rest"), "period-2": tr("The period is 1 or 2")}
    )
    return Question(
        tr("Which is the strongest guarantee that applies?"),
        ChoiceAnswer((*options.items(), ("none", tr("No guarantee"))), found.outcome or "none"),
        (Words(found.message.translated()),),
    )


TOPICS = (
    Topic(
        "weights",
        _weights,
        Message("Ask for the weight matrix"),
        Message("The students' projects then come with the patterns, but with zero weights."),
        obstacle=_weights_obstacle,
        usual=lambda setup: setup.network.size <= PRINTED_NEURONS,
        without_answer=_without_weights,
        front=("patterns",),
        practice=practice.WEIGHTS,
    ),
    step_topic(_step, _step_obstacle, practice.STEPS),
    Topic(
        "table",
        _transitions,
        Message("Ask for the transition table"),
        Message("Where each state goes, and the attractors."),
        _transitions_obstacle,
        practice=practice.TABLES,
    ),
    verdict_topic(_verdict, practice.VERDICTS),
    Topic(
        "guarantee",
        _guarantee,
        Message("Ask for the guarantee"),
        Message("What theory promises for these weights and this updating."),
        practice=practice.GUARANTEES,
        usual=lambda setup: False,  # every variant has the same one
    ),
)
FACTS = {
    "regime": Fact(Message("Regime"), REGIME_LABELS),
    "period": Fact(Message("Period")),
    "transient": Fact(Message("Transient")),
}
PARTS = {
    "network.weights": Message("The weights"),
    "network.bias": Message("The biases"),
    "network.activation": Message("The activation"),
    "network.gain": Message("The gain"),
    "dynamics": Message("The dynamics"),
    "start": Message("The start"),
}
