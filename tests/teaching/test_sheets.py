"""A student gets the key from the sheet alone."""

import re
from collections import Counter

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content import learning_projects as ready
from nnstudio.core.answers import ChoiceAnswer
from nnstudio.core.blocks import Grid, Words
from nnstudio.core.work import finished
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.setup import LearningSetup, Preparation
from nnstudio.families.recurrent.dynamics import Annealing
from nnstudio.families.recurrent.memory.patterns import Memory, Pattern, Storage
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.project import Project
from nnstudio.teaching.exercises import answer_key, exercise_sheets, making_exercises
from nnstudio.teaching.variants import Variants, variants
from tests.teaching.student import Learning, Recurrent, cells, number

WEIGHTS = np.array([[0, 1, -1, -2], [1, 0, -2, 1], [-1, -2, 0, 3], [-2, 1, 3, 0]])
PATTERNS = [[1, 1, 1, -1, -1, -1], [1, -1, 1, -1, 1, -1], [1, 1, -1, -1, 1, 1]]
FIXED = [
    nn.Synchronous(),
    nn.Parallel([[0, 1], [1, 2], [2]]),
    nn.Parallel(share=1),
    *map(nn.Sequential, ["cyclic", "by-output", "greedy", (2, 0, 1)]),
]
RANDOM = [nn.Parallel(share=0.5), nn.Sequential("shuffled"), nn.Sequential("random")]


def handed_out(setup, count=3, **plan):
    """Each sheet's blocks, with the questions of its key."""
    project = Project(workspace=setup.family).with_setup(setup)
    plan = {"left_out": ("guarantee",), **plan}
    exercises = finished(making_exercises(project, Variants(count, **plan)))
    for block in answer_key(exercises, "", Variants()):
        if isinstance(block, Grid):  # a chance can truly be that small
            columns = zip(block.headers, *block.rows, strict=True)
            text = " ".join(" ".join(column) for column in columns if column[0] != "P")
        else:
            text = block.text
        assert not re.search(r"\de[-−+]\d|×10⁻¹[³⁴⁵⁶⁷⁸⁹]", text)
    return [(exercise_sheets([each], "", ""), each.questions) for each in exercises]


def check_whole_key(blocks, questions):
    sheet = Recurrent(blocks)
    *built, step, table, verdict = questions
    for question in built:
        assert np.array_equal(cells(question.working[0]), sheet.table)
    assert step.answer.accepts(sheet.sweep(sheet.start), 1e-12)
    basins = Counter(sheet.fate(state)[1] for state in sheet.transitions())
    rows = [[*to, basins[sheet.fate(x)[1]]] for x, to in sheet.transitions().items()]
    assert table.answer.accepts(rows, 1e-12)
    assert sorted(int(row[3]) for row in table.working[1].rows) == sorted(basins.values())
    for row, x in zip(table.working[0].rows, sheet.transitions(), strict=True):
        fields = (sheet.weights @ x + sheet.bias).astype(float)
        assert [float(number(u)) for u in row[1].split(", ")] == pytest.approx(fields, rel=1e-5)
    if len(sheet.fate(sheet.start)[1]) > 1:
        assert verdict.accepts("periodic")
    elif "Blocks" not in sheet.facts:  # which may flip a neuron and flip it back
        assert re.fullmatch(r"stationary|pattern-\d|inverse|spurious", verdict.answer.right)


@pytest.mark.parametrize("dynamics", FIXED, ids=repr)
@pytest.mark.parametrize("tie", ["keep", "up", "down"])
@pytest.mark.parametrize("activation", ["sign", "step", "levels"])
def test_discrete_neurons(activation, tie, dynamics):
    size = 3 if activation == "levels" else 4
    network = nn.Network(WEIGHTS[:size, :size], np.eye(size)[0], activation, 0.5, tie, levels=4)
    for sheet in handed_out(RecurrentSetup(network, np.ones(size), dynamics), 2):
        check_whole_key(*sheet)


@pytest.mark.parametrize("tie", ["keep", "up", "down"])
@pytest.mark.parametrize("activation", ["sign", "step"])
@pytest.mark.parametrize(
    "storage",
    [
        Storage("hebb"),
        Storage("hebb", False),
        *map(Storage, ["projection", "storkey", "widrow-hoff"]),
    ],
    ids=repr,
)
def test_stored_patterns(storage, activation, tie):
    memory = Memory([Pattern(str(k), p) for k, p in enumerate(PATTERNS)], storage, "pending")
    network = nn.Network(np.zeros((6, 6)), None, activation, tie=tie)
    setup = RecurrentSetup(network, np.ones(6), nn.Synchronous(), memory=memory)
    for blocks, questions in handed_out(setup, 2, varied="patterns"):
        assert len(questions) == 3 + (storage.rule == "hebb")
        check_whole_key(blocks, questions)


def test_weights_that_are_fractions_are_printed_as_such():
    network = nn.store(PATTERNS[:2], "hebb")
    ((blocks, _),) = handed_out(RecurrentSetup(network, np.ones(6)), 1, varied="start")
    assert Recurrent(blocks).grids["Weights and biases"].rows[0][1:5] == ("0", "0", "1/3", "−1/3")


@pytest.mark.parametrize("dynamics", FIXED + RANDOM, ids=repr)
@pytest.mark.parametrize("activation", ["tanh", "logistic", "arctan", "saturating", "sin"])
def test_graded_neurons(activation, dynamics):
    network = nn.Network(WEIGHTS / 10, [0.1, 0, -0.2, 0], activation, 4 / 3)
    for blocks, (step, _) in handed_out(RecurrentSetup(network, np.ones(4), dynamics), 1):
        sheet = Recurrent(blocks)
        assert step.answer.accepts(sheet.sweep(sheet.start), 1e-9)


@pytest.mark.parametrize("dynamics", FIXED[:5] + RANDOM, ids=repr)
@pytest.mark.parametrize(
    "annealing", [Annealing(), Annealing(1, 0.01), Annealing(3, 0.2)], ids=repr
)
def test_stochastic_neurons(annealing, dynamics):
    network = nn.Network(WEIGHTS, activation="stochastic", gain=2)
    for blocks, (step, _) in handed_out(RecurrentSetup(network, np.ones(4), dynamics, annealing)):
        sheet = Recurrent(blocks)
        assert step.accepts(sheet.sweep(sheet.start))
        (key,) = step.working
        for row in key.rows:
            u, chance = (float(number(row[key.headers.index(name)])) for name in "uP")
            beta = float(sheet.beta(int(row[0])))
            assert chance == pytest.approx(1 / (1 + np.exp(-2 * beta * u)), rel=1e-5)


@pytest.mark.parametrize("hebb", [False, True])
@pytest.mark.parametrize("activation", ["tanh", "logistic", "arctan"])
def test_continuous_time(activation, hebb):
    network = nn.Network(np.ones((6, 6)) - np.eye(6), None, activation, 1.4, tau=[1, 2, 0.5] * 2)
    memory = Memory([Pattern("a", PATTERNS[0])], Storage("hebb"), "pending") if hebb else Memory()
    setup = RecurrentSetup(network, np.ones(6), nn.ContinuousTime(), memory=memory)
    for blocks, questions in handed_out(setup, 1, varied="patterns" if hebb else "weights"):
        assert questions[-2].answer.accepts(Recurrent(blocks).rates(), 1e-9)


TWO = nn.Dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [[0, 1], [1, 0], [1, 0], [0, 1]])
SERIES = nn.Series([0.1, 0.5, -0.2, 0.3, 0.7, -0.4, 0.2, 0.1], drive=[1, 0, -1, 1, 0, 1, -1, 0])
TRAININGS = [
    *(
        (TWO, Layers((2,), name, "linear", 1.5), nn.Backprop(0.2))
        for name in ["tanh", "relu", "sin"]
    ),
    (TWO, Layers((3, 2), "arctan", "logistic"), nn.Backprop(0.5, None, 0.9, reduction="mean")),
    (TWO, Layers((2,), "saturating", "softmax", 2), nn.Backprop(0.5, 2, loss="cross-entropy")),
    (TWO, Layers((2,), bias_mode="frozen"), nn.Backprop(1 / 3, None)),
    (TWO, Layers((2,), bias_mode="off"), nn.Backprop(0.5, None)),
    *(
        (TWO, Layers((), output=name, gain=2), nn.WidrowHoff(0.1, batch, share))
        for name in ["stochastic", "sign", "linear", "tanh"]
        for batch, share in [(1, 1), (None, 0.5)]
    ),
    *(
        (SERIES, Delays(2, 1, name, 1.5), nn.DynamicRule(0.1, batch, rule))
        for name, batch in [("linear", 1), ("tanh", 4)]
        for rule in ["teacher-forcing", "recurrent"]
    ),
]


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize(("data", "design", "trainer"), TRAININGS)
def test_the_three_trainers(data, design, trainer, scaled):
    setup = LearningSetup(data, design, trainer, None, Preparation(scaled=scaled), source=None)
    setup = setup.replace(stop=setup.stop.replace(epochs=2))
    for varied in ("weights", "patterns"):
        for blocks, (update, _) in handed_out(setup, 2, varied=varied):
            assert update.answer.accepts(Learning(blocks).first_update(), 1e-4)


@pytest.mark.parametrize("varied", ["weights", "start"])
@pytest.mark.parametrize("dynamics", [nn.Sequential(), nn.Synchronous()], ids=repr)
def test_variants_take_as_many_sweeps_as_the_original_and_end_alike(dynamics, varied):
    setup = RecurrentSetup(Project().recurrent.network, np.array([1, 1, 1]), dynamics)
    original = nn.settle(setup.network, setup.start, dynamics)
    for blocks, _ in handed_out(setup, 12 if varied == "weights" else 2, varied=varied):
        sheet = Recurrent(blocks)
        transient, cycle = sheet.fate(sheet.start)
        assert (transient, len(cycle)) == (original.transient, original.period)


def test_no_variant_of_the_three_neurons_starts_at_rest_until_nothing_else_is_left():
    def at_rest(setup, **plan):
        sheets = [Recurrent(blocks) for blocks, _ in handed_out(setup, **plan)]
        return [sheet.sweep(sheet.start) == tuple(sheet.start) for sheet in sheets]

    three = Project().recurrent
    assert not any(at_rest(three, count=12))
    assert not any(at_rest(three.replace(start=np.array([1, -1, -1])), count=12))
    assert at_rest(three, count=8, varied="start") == [False] * 6 + [True] * 2


def test_every_first_update_changes_a_weight_and_training_ends_as_the_original_does():
    for blocks, (update, _) in handed_out(ready.stochastic_and(), 12):
        assert not update.accepts(cells(Learning(blocks).grids["First weights"]).ravel())
    for _, (_, verdict) in handed_out(ready.xor_recipe(), 5):
        assert isinstance(verdict.answer, ChoiceAnswer) and verdict.accepts("solved")


def test_a_sheet_says_when_the_verdict_needs_the_computer():
    def asks_for_it(setup):
        ((blocks, _),) = handed_out(setup, 1)
        return any("needs the computer" in b.text for b in blocks if isinstance(b, Words))

    three = Project().recurrent
    assert not asks_for_it(three)
    assert asks_for_it(three.replace(dynamics=nn.Sequential("random")))


def test_a_students_project_hides_the_verdict():
    assert all(each.layout.predict_first for each in variants(Project(), Variants(2)))
