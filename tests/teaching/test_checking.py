"""What is tolerated, what is not, and what the student is told."""

import numpy as np
import pytest

from nnstudio.core.answers import MatrixAnswer, NumberAnswer, Numbers, VectorAnswer
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError
from nnstudio.core.questions import Question
from nnstudio.core.work import finished
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.questions import TOPICS
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers import Backprop
from nnstudio.project.assignment import Response
from nnstudio.project.project import Project
from nnstudio.teaching import answer_text
from nnstudio.teaching.checking import judged, right_cells
from nnstudio.teaching.gallery import LESSONS
from nnstudio.teaching.practice import problem_kinds
from nnstudio.teaching.variants import Variants, variants

UPDATE = VectorAnswer([0.7, 0.1462], before=[0.5, 0.15])


@pytest.mark.parametrize(
    ("answer", "typed", "words"),
    [
        (NumberAnswer(0.7311), "0,73", "Right"),
        (NumberAnswer(0.7311), "0.72", "not close enough"),
        (NumberAnswer(0.7311), "0.7", "not right"),
        (NumberAnswer(1 / 3), "⅓", "Right"),
        (NumberAnswer(1000), "1001", "not right"),
        (NumberAnswer(0.004), "0", "not right"),
        (NumberAnswer(0.004), "−4e-3", "sign"),
        (NumberAnswer(0), "nan", "not a number"),
        (UPDATE, "0.7 0.146", "Right"),
        (UPDATE, "0.3 0.154", "wrong sign"),
        (UPDATE, "0.5 0.15", "from before"),
        (UPDATE, "0.7 0.154", "entry is number 2"),
        (UPDATE, "0.7 0.15", "not close enough"),
        (UPDATE, "0.7", "missing"),
        (UPDATE, "0.9 0.1424", "changes are off by the same factor"),
        (MatrixAnswer([[0, 1 / 35], [-3 / 35, 0]]), "0 1 -3 0", "numbers are off by the same"),
        (MatrixAnswer([[0, 1], [2, 0]]), "0 1 3 1", "row 2, column 1"),
    ],
)
def test_a_response_is_judged(answer, typed, words):
    judgement = judged(Question("", answer, ()), Response(tuple(typed.split())))
    assert words in str(judgement.words) and judgement.right == (words == "Right")


def test_backpropagation_worked_to_four_decimals_passes_and_a_forgotten_slope_is_found():
    (kind,) = (k for k in problem_kinds() if str(k.practice.title).startswith("Backpropagation"))
    for number in range(25):
        problem = finished(kind.drawing(number))
        setup = problem.setup
        x, first, second = np.append(setup.data.inputs, 1), setup.start[:6], setup.start[6:]
        for forgetful in (False, True):
            u = (first.reshape(2, 3) @ x).round(4)
            h = np.append(1 / (1 + np.exp(-u)), 1).round(4)
            v = (second @ h).round(4)
            y = (1 / (1 + np.exp(-v))).round(4)
            delta = ((y - setup.data.targets[0, 0]) * y * (1 - y)).round(4)
            inner = (delta * second[:2] * (1 if forgetful else h[:2] * (1 - h[:2]))).round(4)
            new = setup.start - 2 * np.append(np.outer(inner, x), delta * h)
            working = [u, h[:2], [v], [y], [delta], inner]
            cells = tuple(tuple(f"{value:.4f}" for value in each) for each in (new, *working))
            judgement = judged(problem.question, Response(cells[0], cells[1:]))
            assert judgement.right != forgetful
            assert judgement.intermediate == (5 if forgetful else None)
        inner = delta * new[6:8] * h[:2] * (1 - h[:2])  # sent back through the new weights
        hasty = setup.start - 2 * np.append(np.outer(inner, x), delta * h)
        assert not problem.question.accepts(hasty)


def worked_variants(rate):
    data = Dataset(np.array([[0.5, -1.0]]), np.array([[1.0]]))
    setup = LearningSetup(
        data,
        Layers((2,), "logistic"),
        Backprop(rate),
        np.full(9, 0.8),
        stop=Stop(None, 1),
        source=None,
    )
    for variant in variants(Project().with_setup(setup), Variants(12)):
        yield variant, finished(TOPICS[0].ask(variant.setup, 0))


def test_the_key_says_when_the_rate_is_too_small_to_find_deltas_through_the_new_weights():
    assert all("raise the rate" in str(q.working[-1]) for _, q in worked_variants(0.01))


@pytest.mark.parametrize("rate", [0.1, 0.2, 0.25, 0.5, 1, 2])
def test_in_a_variant_deltas_through_the_new_weights_do_not_pass_as_rounding(rate):
    for variant, question in worked_variants(rate):
        asked = {"four": 4, "five": 5, "six": 6}
        places = next((n for word, n in asked.items() if word in question.prompt), 3)
        assert "raise the rate" not in str(question.working[-1])
        assert judged(question, Response(right_cells(question.answer))).right
        x, start = np.array([0.5, -1, 1]), variant.setup.start
        h = np.append(1 / (1 + np.exp(-start[:6].reshape(2, 3) @ x)), 1).round(places)
        y = (1 / (1 + np.exp(-(start[6:] @ h).round(places)))).round(places)
        delta = ((y - 1) * y * (1 - y)).round(places)
        for back, right in ((start[6:8], True), (start[6:8] - rate * delta * h[:2], False)):
            inner = (delta * back * h[:2] * (1 - h[:2])).round(places)
            new = start - rate * np.append(np.outer(inner, x), delta * h)
            assert question.accepts(new.round(places)) == right


@pytest.mark.parametrize("rate", [0.25, 0.5, 2])
def test_deltas_through_the_new_weights_are_found_and_named_in_a_batch_too(rate):
    x, d = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1.0]]), np.array([0, 1, 1, 0.0])
    data, trainer = Dataset(x[:, :2], d[:, None]), Backprop(rate).replace(batch=None)
    setup = LearningSetup(
        data, Layers((2,), "logistic"), trainer, np.full(9, 0.8), stop=Stop(None, 1), source=None
    )
    for variant in variants(Project().with_setup(setup), Variants(8)):
        question, start = finished(TOPICS[0].ask(variant.setup, 0)), variant.setup.start
        h = np.column_stack([1 / (1 + np.exp(-x @ start[:6].reshape(2, 3).T)), np.ones(4)])
        y = 1 / (1 + np.exp(-h @ start[6:]))
        delta = (y - d) * y * (1 - y)
        upper = start[6:] - rate * delta @ h
        for back, words in ((start[6:], "Right"), (upper, "δ went back through the new weights")):
            inner = (np.outer(delta, back) * h * (1 - h))[:, :2]
            new = np.append(start[:6] - rate * (inner.T @ x).ravel(), upper)
            response = Response(tuple(f"{weight:.6f}" for weight in new))
            assert str(judged(question, response).words).startswith(words)


def test_a_run_that_reaches_its_last_epoch_is_offered_in_the_window_s_words():
    setup = LearningSetup.default().replace(stop=Stop(0.01, 3))
    answer = finished(TOPICS[-1].ask(setup, 0)).answer
    assert dict(answer.options)[answer.right] == "Last epoch"
    assert "Learning" not in dict(answer.options).values()


def problems(title, count):
    (kind,) = (k for k in problem_kinds() if title in str(k.practice.title))
    return [finished(kind.drawing(number)) for number in range(count)]


def test_neural_gas_says_how_a_tie_is_ranked():
    tied = 0
    for problem in problems("Neural gas", 20):
        x, weights = problem.setup.data.inputs[0], problem.setup.start.weights
        squares = ((x - weights) ** 2).sum(axis=1)
        if "the first counts as nearer" in problem.question.prompt:
            squares, tied = squares + np.arange(3) / 10, tied + 1
        nearer = (squares < squares[:, None]).sum(axis=1, keepdims=True)
        assert problem.question.accepts(weights + 0.5 * np.exp(-nearer) * (x - weights))
    assert tied


def test_a_boltzmann_machines_old_weights_do_not_pass_for_a_small_update():
    (problem,) = problems("Boltzmann", 1)
    setup = problem.setup.replace(trainer=problem.setup.trainer.replace(rate=0.002))
    topic = next(k.topic for k in problem_kinds() if "Boltzmann" in str(k.practice.title))
    assert not finished(topic.ask(setup, problem.seed)).accepts(setup.start.weights)


def test_the_guarantee_follows_from_the_weights_and_the_updating():
    found = set()
    for problem in problems("guarantee", 30):
        w, together = problem.setup.network.weights, "at once" in problem.statement[0].text
        right = "period-2" if together else "none" if w.diagonal().min() < 0 else "stationary"
        right = right if (w == w.T).all() else "none"
        assert problem.question.accepts(right)
        found.add(right)
    assert len(found) == 3


def test_basins_are_marked_with_the_transition_table():
    for problem in problems("transition table", 10):
        answer = problem.question.answer
        moves = (answer.values[:, :3] > 0) @ [4, 2, 1]
        ends = np.arange(8)
        for _ in range(8):
            ends = moves[ends]
        ends = np.minimum(ends, moves[ends])  # a period is at most 2
        assert answer.values[:, 3].tolist() == np.bincount(ends)[ends].tolist()


@pytest.mark.parametrize(
    ("kind", "text"),
    [("number", "1/3"), ("vector", "1  −0.5"), ("state", "0  1\n1  1"), ("choice", "a\n* b")],
)
def test_an_authors_answer_reads_back_as_typed(kind, text):
    assert answer_text.written(answer_text.read(kind, text)) == text


@pytest.mark.parametrize(
    ("kind", "text"),
    [("matrix", ""), ("vector", "1,2,x"), ("state", "1 2"), ("choice", "a\nb"), ("choice", "* a")],
)
def test_an_authors_slip_is_refused(kind, text):
    with pytest.raises(InputError):
        answer_text.read(kind, text)


@pytest.mark.parametrize("key", LESSONS)
def test_a_built_in_question_is_checked(key):
    for step in LESSONS[key].steps():
        assert step.asks == (step.expects is not None), step.title
        assert not step.intermediates or isinstance(step.expects, Numbers)


def test_an_author_may_part_numbers_with_commas_that_cannot_be_decimal_marks():
    for text, numbers in (("1,-1,1", [1, -1, 1]), ("0.5,1", [0.5, 1]), ("0,5, -1,5", [0.5, -1.5])):
        assert answer_text.read("vector", text).values.tolist() == numbers
