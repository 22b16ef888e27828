"""What can be asked of competitive learning, answered by the engine that the window runs."""

import numpy as np

from nnstudio.core.answers import Intermediate, MatrixAnswer, VectorAnswer, verdict_choice
from nnstudio.core.blocks import Working
from nnstudio.core.grids import figures, grid
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.noise import denoised
from nnstudio.core.questions import Fact, Question, step_topic, verdict_topic
from nnstudio.core.words import verdict_words
from nnstudio.core.work import Work
from nnstudio.families.competitive.diagnosis import HEADLINES
from nnstudio.families.competitive.engine import CompetitiveEngine
from nnstudio.families.competitive.practice import ONE_STEP
from nnstudio.families.competitive.rules import NeuralGas
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.families.competitive.words import (
    PRINTED_ROWS,
    printable,
    weight_grid,
)
from nnstudio.families.competitive.worked import worked_paragraphs


def step_obstacle(setup: CompetitiveSetup) -> Message | None:
    if not printable(setup) or (setup.is_k_means and len(setup.data) > PRINTED_ROWS):
        return Message("There are too many neurons or patterns to work a step by hand.")
    if setup.scaled:
        return Message("To work a step by hand, turn off the scaling of the inputs.")
    return None


def _first_step(setup: CompetitiveSetup, seed: int) -> Work[Question]:
    engine = CompetitiveEngine(setup, seed)
    engine.advance(1)
    yield
    frame, names = engine.frame(), setup.data.input_labels
    if (step := frame.step) is None:
        raise InputError("A neuron's weights diverge at the first step. Lower the rate.")
    after, rows = denoised(frame.weights, np.abs(step.before)), frame.problem.points.rows
    if frame.presents:
        prompt = tr(
            "The first pattern is x = ({values}). Find the winner, and then the new weights.",
            values=figures(rows[step.row].tolist()),
        )
        if (labels := frame.problem.labels) is not None and setup.classifies:
            name = setup.data.class_labels[labels[step.row]]
            prompt += " " + tr("The pattern's class is {name}.", name=name)
        title, values, found = (
            tr("Distances"),
            np.linalg.norm(rows[step.row] - step.before, axis=1),
            None,
        )
        if isinstance(setup.rule, NeuralGas) and len(np.unique(values.round(9))) < len(values):
            prompt += " " + tr("Of two neurons that tie, the first counts as nearer.")
        heading = tr("Neuron")
    else:
        prompt = tr("Find each pattern's winner, and then the weights after one epoch of k-means.")
        found = frame.problem.points.nearest(step.before)
        title, values, heading = tr("Winners"), found.winners + 1, tr("Pattern")
    working = (
        grid([heading, title], enumerate(values.tolist(), 1)),
        Working(tuple(worked_paragraphs(frame, None, found))),
        weight_grid(setup, after, tr("New weights")),
    )
    numbers = tuple(str(k + 1) for k in range(len(after)))
    answer = MatrixAnswer(after, names, step.before, numbers)
    return Question(
        prompt, answer, working, intermediates=(Intermediate(title, VectorAnswer(values)),)
    )


def _verdict(setup: CompetitiveSetup, seed: int) -> Work[Question]:
    engine = CompetitiveEngine(setup, seed)
    yield from engine.concluding()
    others = ["organised" if setup.classifies else "classified"]
    others += ["dead-neurons"] if setup.is_map else ["twisted", "shrank-too-fast"]
    offered = {name: text for name, text in HEADLINES.items() if name not in others}
    return Question(
        tr("Train the network in your project file. How does training end, and why?"),
        verdict_choice(engine.verdict(), offered),
        (verdict_words(engine.verdict()),),
    )


TOPICS = (step_topic(_first_step, step_obstacle, ONE_STEP), verdict_topic(_verdict))
FACTS = {
    "error": Fact(Message("Quantisation error")),
    "topographic_error": Fact(Message("Topographic error, from 0 to 1")),
    "dead_neurons": Fact(Message("Dead neurons")),
    "tour_length": Fact(Message("Length of the tour")),
    "training_accuracy": Fact(Message("Training accuracy, from 0 to 1")),
    "test_accuracy": Fact(Message("Test accuracy, from 0 to 1")),
    "diagnosis": Fact(Message("Verdict"), HEADLINES),
}
PARTS = {
    "data": Message("The data"),
    "layer": Message("The network"),
    "rule": Message("The trainer and its settings"),
    "start": Message("The first weights"),
    "epochs": Message("When training stops"),
}
