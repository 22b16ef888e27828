import itertools

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.families.recurrent.memory.patterns import Storage
from nnstudio.families.recurrent.memory.storage import remembering

PATTERNS = np.random.default_rng(0).choice([-1.0, 1.0], (5, 20))
OFF_DIAGONAL = 1 - np.eye(20)


def test_hebb():
    whole = PATTERNS.T @ PATTERNS * OFF_DIAGONAL
    assert np.array_equal(nn.store(PATTERNS, "hebb", scaled=False).weights, whole)
    assert nn.store(PATTERNS, "hebb").weights == pytest.approx(whole / 20)


def test_projection_is_the_default_and_ignores_repeats():
    expected = np.linalg.pinv(PATTERNS) @ PATTERNS * OFF_DIAGONAL
    assert nn.store(np.vstack([PATTERNS, -PATTERNS[:2]])).weights == pytest.approx(expected)


def test_projection_of_a_full_set_links_nothing():
    assert not nn.store([[1, 1, 1], [1, -1, 1], [1, 1, -1]]).weights.any()


def test_storkey_follows_its_definition():
    w = np.zeros((20, 20))
    for x in PATTERNS:
        new = w.copy()
        for i, j in itertools.permutations(range(20), 2):
            others = [k for k in range(20) if k not in (i, j)]
            h_ij, h_ji = w[i, others] @ x[others], w[j, others] @ x[others]
            new[i, j] += (x[i] * x[j] - x[i] * h_ji - h_ij * x[j]) / 20
        w = new
    assert nn.store(PATTERNS, "storkey").weights == pytest.approx(w)


def test_the_incremental_rules_follow_their_definitions_over_many_patterns():
    patterns, links = np.random.default_rng(1).choice([-1.0, 1.0], (150, 60)), 1 - np.eye(60)
    storkey, widrow_hoff = np.zeros((2, 60, 60))
    for x in patterns:
        h = (storkey @ x)[:, None] - storkey * x
        storkey += links * (np.outer(x, x) - x[:, None] * h.T - h * x) / 60
    for x in [*patterns] * 3:
        change = np.outer(x - widrow_hoff @ x, x) / 60
        widrow_hoff += links * (change + change.T) / 2
    assert nn.store(patterns, "storkey").weights == pytest.approx(storkey)
    learnt = finished(remembering(patterns, Storage("widrow-hoff", epochs=3)))
    assert learnt.weights == pytest.approx(widrow_hoff)


def test_widrow_hoff_learns_fields_equal_to_the_patterns():
    weights = nn.store(PATTERNS, "widrow-hoff").weights
    assert pytest.approx(PATTERNS, abs=0.01) == PATTERNS @ weights


@pytest.mark.parametrize("rule", ["hebb", "storkey", "projection", "widrow-hoff"])
def test_every_rule_gives_symmetric_weights_from_either_coding(rule):
    weights = nn.store(PATTERNS, rule).weights
    assert np.array_equal(weights, weights.T)
    assert not weights.diagonal().any()
    assert np.array_equal(nn.store(PATTERNS > 0, rule).weights, weights)


def test_step_neurons_recall_the_same_pictures():
    cue = np.random.default_rng(1).choice([-1, 1], 20)
    signs = nn.simulate(nn.store(PATTERNS, "hebb"), cue, nn.Sequential(), 5)
    steps = nn.simulate(nn.store(PATTERNS, "hebb", activation="step"), cue > 0, nn.Sequential(), 5)
    assert np.array_equal(2 * steps.states - 1, signs.states)


def test_one_step_bit_error_under_hebb():
    patterns = np.random.default_rng(0).choice([-1.0, 1.0], (138, 1000))
    net = nn.store(patterns, "hebb")
    after = [nn.simulate(net, x, nn.Synchronous(), 1).states[1] for x in patterns]
    assert np.mean(after != patterns) == pytest.approx(0.00346, abs=0.0005)


def test_mixed_codings_are_refused():
    with pytest.raises(nn.InputError, match="Pattern 1 has 0 at place 2"):
        nn.store([[1, 0, -1]])


@pytest.mark.parametrize("count", [40, 59, 60, 61, 200])
def test_projection_is_accurate_up_to_and_past_a_full_load(count):
    patterns = np.random.default_rng(count).choice([-1.0, 1.0], (count, 60))
    patterns[1] = -patterns[0]
    expected = np.linalg.pinv(patterns, 1e-10) @ patterns * (1 - np.eye(60))
    assert nn.store(patterns).weights == pytest.approx(expected, abs=1e-11)
