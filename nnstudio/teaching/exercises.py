"""Each variant as an exercise, with its answers from the engines that the window runs."""

import math
from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np

from nnstudio.core.blocks import Block, Heading, Words
from nnstudio.core.engine import Engine
from nnstudio.core.grids import figure, figures, grid
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.names import source_names
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers import PHASES, Backprop
from nnstudio.families.layered.worked_step import WorkedStep
from nnstudio.families.recurrent.analysis.notation import state_text
from nnstudio.families.recurrent.analysis.state_kernels import CHANCE
from nnstudio.families.recurrent.analysis.states import exploring
from nnstudio.families.recurrent.dynamics import is_random
from nnstudio.families.recurrent.engine import RecurrentEngine
from nnstudio.families.recurrent.memory.storage import storing
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.guarantees import has_energy
from nnstudio.project.project import Project
from nnstudio.runtime.description import (
    PRINTED_NEURONS,
    describe,
    layer_grids,
    printable,
    verdict_words,
    weight_table,
)
from nnstudio.teaching.report_layout import conventions_block, facts_text, made_with
from nnstudio.teaching.variants import Variants, variants

MOST_STATES = 64
_MOST_TICKS = 32
_MOST_PRESENTED = 8  # patterns of a batch
_WORK_IN_A_SLICE = 2e7  # multiplications


@dataclass
class Exercise:
    project: Project
    given: list[Block] = field(default_factory=list)
    questions: list[Block] = field(default_factory=list)
    answers: list[Block] = field(default_factory=list)
    asked: int = 0

    def ask(self, question: str) -> None:
        self.asked += 1
        for blocks in (self.questions, self.answers):
            blocks.append(Words(question, f"{self.asked}."))


def obstacles(project: Project) -> dict[str, Message]:
    """The questions that cannot be asked of this project, and why."""
    found = {}
    if project.workspace == "learning":
        setup = project.learning
        found["table"] = Message("Only a recurrent network has a transition table.")
        batch = min(setup.trainer.batch or setup.training_count, setup.training_count)
        if not printable(setup.sizes) or batch > _MOST_PRESENTED:
            found["step"] = Message(
                "A worked step needs layers of at most {neurons} neurons, and a batch of at most "
                "{patterns} patterns.",
                neurons=PRINTED_NEURONS,
                patterns=_MOST_PRESENTED,
            )
        return found
    network = project.recurrent.network
    if network.size > PRINTED_NEURONS:
        found["step"] = Message(
            "A worked step needs at most {limit} neurons.", limit=PRINTED_NEURONS
        )
    if not network.kind.has_ties or len(network.neuron_states) ** network.size > MOST_STATES:
        found["table"] = Message(
            "A transition table needs sign, step or level neurons, and at most {limit} states.",
            limit=MOST_STATES,
        )
    return found


def making_exercises(project: Project, plan: Variants) -> Generator[int, None, list[Exercise]]:
    """Yields how many are done. Questions that cannot be asked are left out."""
    plan = plan.replace(**dict.fromkeys(obstacles(project), False))
    if not (plan.step or plan.table or plan.verdict):
        raise InputError("Choose at least one thing to ask for.")
    exercises: list[Exercise] = []
    for variant in variants(project, plan):
        exercises.append(exercise := Exercise(variant))
        work = _learning if variant.workspace == "learning" else _recurrent
        for _ in work(exercise, plan):
            yield len(exercises) - 1
    return exercises


def exercise_sheets(exercises: list[Exercise], title: str, task: str) -> list[Block]:
    """A page for each student, which stands alone."""
    blocks: list[Block] = []
    for number, exercise in enumerate(exercises, 1):
        heading = tr("{title}: variant {number}", title=title, number=number)
        blocks.append(Heading(heading, 1))
        blocks += [Words(task.strip())] if task.strip() else []
        blocks += [*exercise.given, Heading(tr("To do"), 3), *exercise.questions]
        blocks.append(conventions_block(describe(exercise.project)))
    return blocks


def answer_key(exercises: list[Exercise], title: str, plan: Variants) -> list[Block]:
    blocks: list[Block] = [
        Heading(tr("{title}: answer key", title=title), 1),
        Words(tr("The variants were drawn with the seed {seed}.", seed=plan.seed)),
        conventions_block(describe(exercises[0].project)),
    ]
    for number, exercise in enumerate(exercises, 1):
        blocks += [Heading(tr("Variant {number}", number=number)), *exercise.given]
        blocks += exercise.answers
    return [*blocks, made_with()]


def _state_problem(exercise: Exercise, hidden: list[Block]) -> None:
    project = exercise.project
    description = describe(project)
    exercise.given.append(Words(facts_text((*description.facts, (tr("Seed"), str(project.seed))))))
    exercise.given += [table for table in description.tables if table not in hidden]


def _add_verdict(exercise: Exercise, engine: Engine) -> None:
    verdict = engine.verdict()
    assert verdict
    exercise.answers.append(verdict_words(verdict))


def _recurrent(exercise: Exercise, plan: Variants) -> Generator[object, None, None]:
    setup = exercise.project.recurrent
    if setup.memory.weights_from == "pending":
        setup = yield from storing(setup)
        exercise.project = exercise.project.replace(recurrent=setup)
    by_hand = setup.memory.weights_from == "patterns" and setup.memory.storage.rule == "hebb"
    weights: list[Block] = [*weight_table(setup)] if by_hand else []
    _state_problem(exercise, weights)
    if weights:
        exercise.ask(tr("Build the weights from the patterns."))
        exercise.answers += weights
    if plan.step:
        (_first_rates if setup.continuous else _first_sweep)(exercise)
    if plan.table:
        yield from _transitions(exercise, setup)
    if plan.verdict:
        exercise.ask(tr("How does the run from the start end? Which guarantee applies?"))
        engine = RecurrentEngine(exercise.project)
        while engine.judge():
            yield None
        _add_verdict(exercise, engine)
        limit = engine.frame().limit
        if limit and limit.regime == "stationary" and setup.network.size <= PRINTED_NEURONS:
            exercise.answers.append(Words(f"({figures(limit.state.round(4))})", tr("Final state:")))
    yield None


def _first_rates(exercise: Exercise) -> None:
    exercise.ask(tr("Work out each neuron's output y and its rate du/dt at the start."))
    frame = RecurrentEngine(exercise.project).frame()
    rows = ([i + 1, u, frame.outputs[i], frame.rate(i)] for i, u in enumerate(frame.state))
    exercise.answers.append(grid([tr("Neuron"), "u", "y", "du/dt"], rows))


def _first_sweep(exercise: Exercise) -> None:
    setup, engine = exercise.project.recurrent, RecurrentEngine(exercise.project)
    network, ticks = setup.network, min(engine.next_round(), _MOST_TICKS)
    stochastic, energetic = network.activation == "stochastic", has_energy(network)
    exercise.ask(
        tr("Work out the run up to tick {tick}: each field u and each new output.", tick=ticks)
    )
    rows, chance = [], []
    for number in range(1, ticks + 1):
        engine.advance(1)
        frame = engine.frame()
        tick = frame.tick
        assert tick
        for k, i in enumerate(tick.active):
            drawn = []
            if tick.probabilities is not None and tick.draws is not None:
                drawn = [tick.probabilities[k], tick.draws[k]]
            after = [state_text(network, frame.state)] if network.kind.discrete else []
            after += [figure(frame.trace.energies[-1, 0])] if energetic else []
            last = k == len(tick.active) - 1
            rows.append([number, i + 1, tick.old[k], tick.fields[k], *drawn, tick.new[k]])
            rows[-1] += after if last else [""] * len(after)
            chance.append([number, i + 1, *drawn[1:]])
    if stochastic or is_random(setup.dynamics):
        headers = [tr("Tick"), tr("Neuron"), *(["R"] if stochastic else [])]
        exercise.questions.append(grid(headers, chance, tr("Use these random choices")))
    headers = [tr("Tick"), tr("Neuron"), tr("Before"), "u", *(["P", "R"] if stochastic else [])]
    headers += [tr("After"), *([tr("State")] if network.kind.discrete else [])]
    exercise.answers.append(grid(headers + ["E"] * energetic, rows))


def _transitions(exercise: Exercise, setup: RecurrentSetup) -> Generator[object, None, None]:
    network, by_chance = setup.network, is_random(setup.dynamics)
    exercise.ask(
        tr("For every state, find where one tick can lead. Find the attractors.")
        if by_chance
        else tr(
            "For every state, find the state one sweep later. Find the attractors and their basins."
        )
    )
    space = yield from exploring(network, setup.dynamics)
    rows = [
        [
            state_text(network, row.state),
            figures(row.fields),
            (", " if by_chance else " → ").join(state_text(network, s) for s in row.following),
            *([] if row.energy is None else [row.energy]),
            tr("by chance") if row.fate == CHANCE else f"A{row.fate + 1}",
        ]
        for row in space.transitions()
    ]
    following = tr("Possible moves") if by_chance else tr("After each tick")
    headers = [tr("State"), tr("Fields"), following, *(["E"] * (space.energy is not None))]
    exercise.answers.append(grid([*headers, tr("Ends in")], rows))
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
    exercise.answers.append(grid(headers, attractors))


def _learning(exercise: Exercise, plan: Variants) -> Generator[object, None, None]:
    _state_problem(exercise, [])
    if plan.step:
        _first_update(exercise)
    if plan.verdict:
        exercise.ask(tr("Train the network. How does training end, and why?"))
        setup, engine = exercise.project.learning, LearningEngine(exercise.project)
        end = setup.stop.last_epoch * engine.pace
        stride = engine.pace * math.ceil(_WORK_IN_A_SLICE / engine.frame().task.cost)
        while engine.position < end and not engine.ending():
            engine.advance(min(stride, end - engine.position))
            yield None
        facts = engine.report()
        _add_verdict(exercise, engine)
        ending = ((tr("Epochs"), str(facts["epochs"])), ("E", figure(facts["error"])))
        exercise.answers.append(Words(facts_text(ending)))
    yield None


def _first_update(exercise: Exercise) -> None:
    project, setup = exercise.project, exercise.project.learning
    endless = setup.replace(stop=setup.stop.replace(goal=None, epochs=None))
    engine, steps = LearningEngine(project.replace(learning=endless)), list[WorkedStep]()
    while not steps or steps[-1].updated is None:
        engine.advance(PHASES)
        if (step := engine.frame().step) is None:
            raise InputError(
                "The numbers overflow in the first update. Lower the rate or the gain."
            )
        steps.append(step)
    exercise.ask(
        tr("Work out the first update of the weights, from these values as the network sees them.")
    )
    exercise.questions += _presented(setup, steps)
    for number, step in enumerate(steps, 1):
        exercise.answers.append(_signals(setup, step, number))
    after = steps[-1].updated
    assert after is not None
    change = np.sum([step.share for step in steps], axis=0)
    exercise.answers += layer_grids(setup, change, tr("Changes Δw"))
    exercise.answers += layer_grids(setup, after, tr("New weights"))


def _presented(setup: LearningSetup, steps: list[WorkedStep]) -> list[Block]:
    """Shuffling, scaling and chance are the program's, so the student is given what they did."""
    first = steps[0]
    grouped = first.group is not None and len(first.group) < setup.sizes[-1]
    headers = [tr("Pattern"), *source_names(setup, 0), "d"]
    headers += ["R"] * (first.draws is not None) + [tr("Neurons that learn")] * grouped
    rows = [
        [
            number,
            *step.outputs[0],
            figures(step.targets),
            *([] if step.draws is None else [figures(step.draws)]),
            *([figures(np.sort(step.group) + 1)] if grouped and step.group is not None else []),
        ]
        for number, step in enumerate(steps, 1)
    ]
    return [grid(headers, rows)]


def _signals(setup: LearningSetup, step: WorkedStep, number: int) -> Block:
    backprop = isinstance(setup.trainer, Backprop)
    headers = [tr("Layer"), tr("Neuron"), "u", *(["P"] * (step.chances is not None)), "y"]
    rows = [
        [
            layer + 1,
            j + 1,
            u,
            *([] if step.chances is None else [step.chances[j]]),
            step.outputs[layer + 1][j],
            step.deltas[layer][j] if backprop else -step.deltas[layer][j],
        ]
        for layer, fields in enumerate(step.fields)
        for j, u in enumerate(fields)
        if backprop or step.group is None or j in step.group
    ]
    caption = tr("Pattern {number}", number=number)
    return grid([*headers, "δ" if backprop else "d − y"], rows, caption)
