"""The perceptron, against a calculation in exact fractions."""

import runpy
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.learning_projects import built_in, with_built_in, with_method
from nnstudio.core.values import replace_at
from nnstudio.core.work import finished
from nnstudio.families.layered.analysis.epoch_table import epoch_table
from nnstudio.families.layered.analysis.pictures import plane
from nnstudio.families.layered.diagnosis.mistakes import MISTAKE_HEADLINES
from nnstudio.families.layered.edits import with_cells, with_remedy
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.numpy_function import numpy_function
from nnstudio.families.layered.words import describe

ROWS = list(product((0, 1), repeat=4))
TARGETS = [int((x1 or x2) and x3 and not x4) for x1, x2, x3, x4 in ROWS]


def by_hand(rows, targets, rate, most):
    """The mistakes, the weights with the bias last, and the outputs: first, and for each epoch."""
    weights, rows = [Fraction(0)] * (len(rows[0]) + 1), [(*row, 1) for row in rows]

    def output(x):
        return int(sum(w * value for w, value in zip(weights, x, strict=True)) >= 0)

    table = [(None, weights, [*map(output, rows)])]
    while table[-1][0] != 0 and len(table) <= most:
        mistakes = 0
        for x, d in zip(rows, targets, strict=True):
            miss = d - output(x)
            mistakes += miss != 0
            weights = [w + rate * miss * value for w, value in zip(weights, x, strict=True)]
        table.append((mistakes, weights, [*map(output, rows)]))
    return [(mistakes, [*map(float, weights)], outputs) for mistakes, weights, outputs in table]


def perceptron(rows=ROWS, targets=TARGETS, rate=0.3, epochs=200):
    setup = nn.suited_setup(nn.Dataset(rows, targets), nn.Perceptron)
    return replace_at(replace_at(setup, "trainer.rate", rate), "stop.epochs", epochs)


def concluded(setup):
    engine = LearningEngine(setup, 0)
    finished(engine.concluding())
    return engine


def epochs_of(setup):
    engine = concluded(setup)
    return finished(epoch_table(engine.frame(), engine.checkpoint()))


@pytest.mark.parametrize("rate", ["0.3", "0.1", "0.7", "1/3"])
def test_every_epoch_agrees_with_exact_fractions(rate):
    rng = np.random.default_rng(0)
    for trial in range(30):
        divided = (np.array(ROWS) - 0.5) @ rng.normal(size=4) > rng.normal() / 2
        targets = (divided if trial % 2 else rng.random(16) < 0.5).astype(int).tolist()
        if all(targets):
            continue
        setup = perceptron(ROWS, targets, float(Fraction(rate)), 60)
        found = epochs_of(setup)
        mistakes, weights, outputs = zip(*by_hand(ROWS, targets, Fraction(rate), 60), strict=True)
        assert found.errors[1:].tolist() == list(mistakes[1:])
        assert found.weights == pytest.approx(np.array(weights), rel=1e-12, abs=0)
        assert found.outputs[:, :, 0].tolist() == list(outputs)


@pytest.mark.parametrize("off", [0, -1])
def test_python_stops_after_an_epoch_with_no_mistake(off):
    table = by_hand(ROWS, TARGETS, Fraction(3, 10), 99)
    data = nn.Dataset(ROWS, [target or off for target in TARGETS])
    fit = nn.train(nn.LayeredNetwork([[0, 0, 0, 0]], output="step"), data, nn.Perceptron(0.3))
    assert fit.errors.tolist() == [TARGETS.count(0), *(row[0] for row in table[1:])]
    assert nn.predict(fit.network, ROWS)[:, 0].tolist() == TARGETS
    assert f"no mistakes after {len(table) - 1} epochs" in str(fit.finding.evidence)


def test_a_pattern_with_several_wrong_outputs_is_one_mistake():
    fit = nn.train_setup(perceptron([[0], [1]], [[0, 0], [1, 1]], 1)).fit
    assert fit.errors[1:].tolist() == [row[0] for row in by_hand([[0], [1]], [0, 1], 1, 9)[1:]]


def test_a_change_of_rate_within_an_epoch_keeps_its_mistakes():
    engine = LearningEngine(perceptron(), 0)
    engine.advance(engine.pace - 3)
    engine.retune(perceptron(rate=0.5))
    engine.advance(3)
    assert engine.frame().curve[-1, 1] == by_hand(ROWS, TARGETS, 1, 1)[1][0]


def test_xor_is_said_to_be_inseparable_and_its_remedy_solves_it():
    setup = built_in("xor", "perceptron")
    finding = nn.train_setup(setup).fit.finding
    assert finding.name == "inseparable" and "will never end" in str(finding.advice)
    assert nn.train_setup(with_remedy(setup, finding.remedy)).fit.diagnosis == "solved"


@pytest.mark.parametrize(
    ("path", "value", "promised"),
    [("trainer.rate", 1, True), ("trainer.rate", 0, False), ("design.bias_mode", "off", False)],
)
def test_an_end_is_promised_only_where_the_theorem_holds(path, value, promised):
    verdict = concluded(replace_at(perceptron(epochs=2), path, value)).verdict()
    assert ("so the mistakes will end" in str(verdict.advice)) == promised


def test_a_long_run_is_thinned_but_stays_exact():
    rows, targets = list(product((0, 1), repeat=2)), [0, 1, 1, 0]
    found = epochs_of(perceptron(rows, targets, 0.3, 1201))
    table = by_hand(rows, targets, Fraction(3, 10), 1201)
    assert found.epochs.tolist() == [*range(0, 1201, 4), 1201]
    assert found.weights.tolist() == [table[epoch][1] for epoch in found.epochs]


def test_other_methods_list_their_error():
    setup = replace_at(built_in("xor"), "stop.epochs", 20)
    found = epochs_of(setup)
    y, d = found.outputs, setup.data.targets
    assert found.errors == pytest.approx(-np.log(np.where(d == 1, y, 1 - y)).sum(axis=(1, 2)))


def test_the_epoch_of_an_overflow_is_not_listed():
    setup = replace_at(built_in("curve", "widrow-hoff"), "trainer.rate", 5)
    assert epochs_of(setup).epochs[-1] == nn.train_setup(setup).fit.epochs < 100


def test_early_stopping_keeps_the_weights_with_the_fewest_wrong_answers():
    setup = replace_at(built_in("moons", "perceptron"), "preparation.validation_share", 0.3)
    engine = concluded(replace_at(setup, "stop.patience", 5))
    frame = engine.frame()
    held, path = frame.problem.validation, np.array(frame.history.path)
    wrong = ((held.inputs @ path[:, :2].T + path[:, 2] >= 0) != held.targets).sum(axis=0)
    assert engine.verdict().name in MISTAKE_HEADLINES
    assert frame.weights.tolist() == path[wrong.argmin()].tolist()


def test_only_classes_are_given_to_it():
    curve = with_built_in(built_in("and", "perceptron"), "curve")
    assert isinstance(curve.trainer, nn.Backprop)
    assert with_method(curve, "perceptron").data.binary
    with pytest.raises(nn.InputError, match="targets of 0 and 1"):
        with_cells(built_in("blobs", "perceptron"), 0, 2, [[0.5]])


def test_the_exported_function_breaks_ties_alike(tmp_path):
    frame = concluded(perceptron()).frame()
    lines = numpy_function(frame.scaling, frame.problem.input_columns(frame.setup), "y")
    (tmp_path / "f.py").write_text("\n".join(lines), "utf-8")
    assert runpy.run_path(tmp_path / "f.py")["answer"](ROWS)[:, 0].tolist() == TARGETS


def test_its_border_is_drawn_where_the_weighted_sum_is_zero():
    frame = concluded(built_in("and", "perceptron")).frame()
    (line,) = plane(frame.problem, frame.network, (0, 1)).lines
    assert line @ frame.weights[:2] + frame.weights[2] == pytest.approx([0, 0])


def test_its_description_has_only_its_own_settings():
    facts = dict(describe(perceptron(), 0).facts)
    assert facts["First weights"] == "all zero"
    assert not facts.keys() & {"Goal", "Gain", "Batch", "Loss"}
