"""What can be asked of training, answered by the engine that the window runs."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nnstudio.core.answers import BY_HAND, ChoiceAnswer, Intermediate, VectorAnswer, verdict_choice
from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Block, Words
from nnstudio.core.engine import Verdict
from nnstudio.core.grids import figure, figures, grid
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.noise import denoised
from nnstudio.core.questions import Fact, Question, step_topic, verdict_topic
from nnstudio.core.words import PRINTED_NEURONS, verdict_words
from nnstudio.core.work import Work, finished
from nnstudio.families.layered import practice
from nnstudio.families.layered.denoised_step import denoised_step
from nnstudio.families.layered.diagnosis import HEADLINES
from nnstudio.families.layered.diagnosis.hebbian import HEBBIAN_HEADLINES
from nnstudio.families.layered.encoding.practice import HEBBIAN_UPDATES
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.findings import headlines_for
from nnstudio.families.layered.names import source_names, weight_name
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.radial.questions import RESPONSES
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.temporal.questions import STEPS_IN_TIME
from nnstudio.families.layered.words import layer_grids, printable
from nnstudio.families.layered.worked_step import PHASES, WorkedStep
from nnstudio.teaching.report_layout import facts_text

_MOST_PRESENTED = 8  # patterns of a batch
_FIVE_DECIMALS = BY_HAND / 100


def first_batch(setup: LearningSetup, seed: int) -> Work[list[WorkedStep]]:
    """Each pattern's step, up to the first update. None of them if the numbers overflow."""
    endless = setup.replace(stop=setup.stop.replace(goal=None, epochs=None))
    engine, steps = LearningEngine(endless, seed), list[WorkedStep]()
    while not steps or steps[-1].updated is None:
        engine.advance(PHASES)
        if (step := engine.frame().step) is None:
            return []
        steps.append(denoised_step(step, setup.blank_network()))
        yield
    return steps


def _first_update(setup: LearningSetup, seed: int) -> Work[Question]:
    if not (steps := (yield from first_batch(setup, seed))):
        if setup.trainer.counts_mistakes:
            raise InputError(
                "The first weights make no mistake, so there is no update to work out."
            )
        raise InputError("The numbers overflow in the first update. Lower the rate or the gain.")
    before, after = steps[0].weights, steps[-1].updated
    assert after is not None
    answer = VectorAnswer(after, tuple(weight_name(setup, k) for k in range(len(after))), before)
    slip = _slip(setup, steps)
    tolerance, precision = _precision(answer, slip)
    if tolerance < _FIVE_DECIMALS:  # the key would otherwise print too few of them
        answer = answer.replace(values=(after := after.round(7)))
    working = (
        *(_signals(setup, step, number) for number, step in enumerate(steps, 1)),
        *_gradient_grids(setup, steps[-1]),
        *layer_grids(setup, denoised(after - before, np.abs(before)), tr("Changes Δw")),
        *layer_grids(setup, after, tr("New weights")),
        *([_hidden_slip_note()] if _passes(answer, slip) else []),
    )
    prompt = tr(
        "Work out the first update of the weights, from these values as the network sees them."
    )
    if "changes" in steps[0].before:
        prompt += " " + tr("The previous Δw is 0.")
    if setup.trainer.decay:
        prompt += " " + tr("There are N = {count} training patterns.", count=steps[0].count)
    if given := setup.trainer.given_for_update(steps[-1].after or {}):
        prompt += " " + given
    return Question(
        f"{prompt} {precision}".strip(),
        answer,
        working,
        tuple(_presented(setup, steps)),
        tolerance,
        entry=tr("Enter the new weights."),
        intermediates=_intermediates(setup, steps[0]) if len(steps) == 1 else (),
        mistakes=_known_mistakes(answer, slip),
    )


def _slip(setup: LearningSetup, steps: list[WorkedStep]) -> Floats:
    """How far each weight is off if the output's δ goes back through the new weights."""
    first, sizes = steps[0], setup.sizes
    slip = np.zeros_like(first.weights)
    plain = setup.trainer.backpropagates and setup.trainer.adds_changes and first.earlier is None
    if not plain or len(first.deltas) < 2:
        return slip
    old = layer_tables(first.weights, sizes)[-1][:, :-1]
    change = layer_tables(np.sum([step.share for step in steps], axis=0), sizes)[-1][:, :-1]
    for step in steps:
        arriving, added = step.deltas[-1] @ old, step.deltas[-1] @ change
        shares = np.divide(added, arriving, out=np.zeros_like(added), where=arriving != 0)
        layer_tables(slip, sizes)[-2][:] += layer_tables(step.share, sizes)[-2] * shares[:, None]
    return slip


def _known_mistakes(answer: VectorAnswer, slip: Floats) -> tuple[Intermediate, ...]:
    words = tr("δ went back through the new weights. It must use those from before the update.")
    mistaken = answer.replace(values=answer.values + slip)
    return (Intermediate(words, mistaken),) if slip.any() else ()


def _precision(answer: VectorAnswer, slip: Floats) -> tuple[float, str]:
    """The widest tolerance at which the slip cannot pass as rounding, and how to work for it."""
    for tolerance, words in (
        (BY_HAND, ""),
        (BY_HAND / 10, tr("Keep four decimals.")),
        (_FIVE_DECIMALS, tr("Keep five decimals.")),
        (_FIVE_DECIMALS / 10, tr("Keep six decimals.")),
    ):
        if (np.abs(slip) > answer.allowed(tolerance) + tolerance / 2).any():
            return tolerance, words
    return BY_HAND, ""  # the slip then changes no weight in its first five decimals


def _passes(answer: VectorAnswer, slip: Floats) -> bool:
    return bool(slip.any()) and answer.accepts(answer.values + slip, _precision(answer, slip)[0])


def _hidden_slip_note() -> Words:
    note = tr(
        "At this learning rate, sending δ back through the new weights gives almost the same "
        "answer, so marking cannot find that mistake. To test for it, raise the rate."
    )
    return Words(note, small=True)


def hides_slip(setup: LearningSetup, seed: int) -> bool:
    """Whether δ sent back through the new weights would give an answer that passes."""
    if len(setup.sizes) < 3 or update_obstacle(setup):
        return False
    if not (steps := finished(first_batch(setup, seed))):
        return False
    return _passes(VectorAnswer(steps[-1].updated, before=steps[0].weights), _slip(setup, steps))


def _gradient_grids(setup: LearningSetup, step: WorkedStep) -> Sequence[Block]:
    if not step.after or "gradient" not in step.after:
        return []
    gradient = step.after["gradient"]
    return layer_grids(setup, denoised(gradient, np.abs(gradient).max()), tr("Gradient G"))


def _intermediates(setup: LearningSetup, step: WorkedStep) -> tuple[Intermediate, ...]:
    """Forwards through the layers, and then back."""

    def named(name: str, layer: int, values: np.ndarray) -> Intermediate:
        if len(step.fields) > 1:
            name = tr("{table}, layer {layer}", table=name, layer=layer + 1)
        return Intermediate(name, VectorAnswer(values))

    layers, found = range(len(step.fields)), []
    for layer in layers:
        found.append(named(tr("Weighted sums u"), layer, step.fields[layer]))
        found.append(named(tr("Outputs y"), layer, step.outputs[layer + 1]))
    if setup.trainer.backpropagates:
        found += [named("δ", layer, step.deltas[layer]) for layer in reversed(layers)]
    elif not step.hebbian and (step.group is None or len(step.group) == setup.sizes[-1]):
        found.append(named("d − y", 0, -step.deltas[-1]))
    return tuple(found)


def update_obstacle(setup: LearningSetup) -> Message | None:
    if setup.design.has_centres:
        return Message("For a radial network, ask for its responses instead of an update.")
    batch = min(setup.trainer.batch or setup.training_count, setup.training_count)
    if printable(setup.sizes) and batch <= _MOST_PRESENTED:
        return None
    return Message(
        "A worked step needs layers of at most {neurons} neurons, and a batch of at most "
        "{patterns} patterns.",
        neurons=PRINTED_NEURONS,
        patterns=_MOST_PRESENTED,
    )


def _presented(setup: LearningSetup, steps: list[WorkedStep]) -> list[Block]:
    """Shuffling, scaling and chance are the program's, so the student is given what they did."""
    first = steps[0]
    grouped = first.group is not None and len(first.group) < setup.sizes[-1]
    headers = [tr("Pattern"), *source_names(setup, 0), *["d"] * bool(len(first.targets))]
    headers += ["R"] * (first.draws is not None) + [tr("Neurons that learn")] * grouped
    rows = [
        [
            number,
            *step.outputs[0],
            *[figures(step.targets)] * bool(len(step.targets)),
            *([] if step.draws is None else [figures(step.draws)]),
            *([figures(np.sort(step.group) + 1)] if grouped and step.group is not None else []),
        ]
        for number, step in enumerate(steps, 1)
    ]
    return [grid(headers, rows)]


def _signals(setup: LearningSetup, step: WorkedStep, number: int) -> Block:
    backprop, caption = setup.trainer.backpropagates, tr("Pattern {number}", number=number)
    if step.hebbian:
        return grid([tr("Neuron"), "y"], list(enumerate(step.outputs[1], 1)), caption)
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
    return grid([*headers, "δ" if backprop else "d − y"], rows, caption)


def _ending_choice(setup: LearningSetup, verdict: Verdict) -> ChoiceAnswer:
    """In the words that the student sees in the window at the end of the run."""
    headlines = dict(headlines_for(setup.trainer))
    if "learning" in headlines:
        headlines["learning"] = Message("Last epoch")
    names = {text.translated(): name for name, text in headlines.items()}
    name = names.get(verdict.headline.translated(), "other")
    return verdict_choice(replace(verdict, name=name), headlines)


def _verdict(setup: LearningSetup, seed: int) -> Work[Question]:
    engine = LearningEngine(setup, seed)
    facts = yield from engine.concluding()
    verdict = engine.verdict()
    assert verdict
    ending = ((tr("Epochs"), str(facts["epochs"])), ("E", figure(facts["error"])))
    return Question(
        tr("Train the network in your project file. How does training end, and why?"),
        _ending_choice(setup, verdict),
        (verdict_words(verdict), Words(facts_text(ending))),
    )


def goal_run(engine: LearningEngine, facts: Collection[str]) -> Work[dict[str, Any]]:
    return engine.concluding() if "diagnosis" in facts else engine.measuring()


TOPICS = (
    step_topic(_first_update, update_obstacle, (*practice.UPDATES, *HEBBIAN_UPDATES)),
    RESPONSES,
    STEPS_IN_TIME,
    verdict_topic(_verdict),
)
FACTS = {
    "error": Fact(Message("Training error E")),
    "test_rmse": Fact(Message("Test RMSE")),
    "training_accuracy": Fact(Message("Training accuracy, from 0 to 1")),
    "test_accuracy": Fact(Message("Test accuracy, from 0 to 1")),
    "epochs": Fact(Message("Epochs")),
    "diagnosis": Fact(Message("Verdict"), HEADLINES | HEBBIAN_HEADLINES),
    "psnr": Fact(Message("PSNR, dB")),
    "compression_ratio": Fact(Message("Compression ratio")),
}
PARTS = {
    "data": Message("The data"),
    "preparation": Message("The split and the scaling"),
    "design": Message("The network"),
    "trainer": Message("The trainer and its settings"),
    "start": Message("The first weights"),
    "stop": Message("When training stops"),
}
