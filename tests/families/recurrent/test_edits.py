import pickle

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.examples import four_regimes, letters
from nnstudio.core import undo
from nnstudio.core.messages import Message
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.fill import Fill
from nnstudio.families.recurrent.graph_layout import arranged
from nnstudio.families.recurrent.memory import edits as pattern_edits
from nnstudio.families.recurrent.memory.recall import recognised, stability
from nnstudio.families.recurrent.memory.storage import stored

RNG = np.random.default_rng(0)


def large():
    return nn.Project(edits.set_matrix(nn.Project().recurrent, Fill(size=300).weights(RNG)))


def test_an_edit_of_a_large_matrix_shares_its_numbers():
    before = large().recurrent
    after = edits.set_weights(before, {(3, 7): 9.0})
    expected = before.network.weights.copy()
    expected[3, 7] = expected[7, 3] = 9
    assert undo.unshared_bytes(before, after) < 10_000
    assert np.array_equal(after.network.weights, expected)
    assert np.array_equal(
        after.network.matrix.part(slice(1, 9, 2), slice(7, 8)), expected[1:9:2, 7:8]
    )
    assert after != before
    assert pickle.loads(pickle.dumps(after)) == after


def test_a_network_is_not_changed_through_the_array_it_was_made_from():
    weights = np.zeros((2, 2))
    net = nn.Network(weights)
    weights[0, 1] = 5
    assert not net.weights.any()


def test_undo_is_capped_in_bytes(monkeypatch):
    monkeypatch.setattr(undo, "MOST_BYTES", 4_000_000)
    history = undo.UndoHistory(large())
    for _ in range(12):
        history.record(large(), Message("Fill the matrix"))
    steps = 0
    while history.undo_label:
        history.undo()
        steps += 1
    assert steps == 5


def test_deleting_a_neuron_renumbers_the_schedule():
    setup = edits.remove_neuron(four_regimes().recurrent, 1)
    assert setup.dynamics == nn.Parallel([[0], [1, 2]])
    assert setup.network.weights.tolist() == [[0, -3, 3], [-3, 0, 3], [3, 3, 0]]
    assert setup.start.tolist() == [0.5, 0.1, 0.2]


@pytest.mark.parametrize(("shape", "size", "links"), [("ring", 7, 2), ("lattice", 20, 4)])
def test_rings_and_lattices_close_on_themselves(shape, size, links):
    weights = Fill(shape, size).weights(RNG)
    assert np.array_equal(weights, weights.T)
    assert weights.sum(axis=1).tolist() == [links] * size


def test_arranging_a_shuffled_ring_brings_neighbours_together():
    order = np.random.default_rng(2).permutation(8)
    weights = Fill("ring", 8).weights(RNG)[np.ix_(order, order)]
    places = arranged(weights)
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    assert apart[weights != 0].max() < 1.3


def memory(names="AEOSTX", **storage):
    setup = pattern_edits.add_patterns(nn.Project().recurrent, letters(names), 10)
    return stored(pattern_edits.store_again(setup, **storage))


def test_an_edit_by_hand_wins_until_the_patterns_are_stored_again():
    original = memory()
    edited = edits.set_weights(original, {(0, 1): 5.0})
    unticked = stored(pattern_edits.change_pattern(edited, 0, stored=False))
    assert unticked.network.weights[0, 1] == 5
    again = stored(pattern_edits.store_only(unticked, range(6)))
    assert again.network == original.network


def test_step_neurons_keep_their_patterns_stable():
    setup = stored(edits.set_neurons(memory(), activation="step"))
    assert set(setup.start) == {0, 1}
    assert stability(setup).lost == 0


def test_stability_agrees_with_one_synchronous_tick():
    setup = memory("AEHKOSTXZL", rule="hebb")
    flips = [
        (nn.simulate(setup.network, p.pixels, nn.Synchronous(), 1).states[1] != p.pixels).sum()
        for p in setup.memory.patterns
    ]
    assert any(flips)
    assert stability(setup).unstable_pixels.tolist() == flips


def test_states_are_named():
    setup = memory("AOT")
    a, o, t = (pattern.pixels for pattern in setup.memory.patterns)

    def name(state):
        return str(recognised(setup.network, state, setup.memory.stored))

    assert name(o) == "It is the stored pattern “O”."
    assert name(-t) == "It is the inverse of the stored pattern “T”."
    assert all(term in name(np.sign(a - o + t)) for term in ("spurious", "+“A”", "−“O”", "+“T”"))
    assert name(a * np.where(np.arange(100) < 2, -1, 1)).endswith("2 pixels away from “A”.")


@pytest.mark.parametrize(
    ("activation", "gain", "lost"),
    [("tanh", 1, 6), ("tanh", 4, 0), ("logistic", 1, 6), ("levels", 0.3, 6)],
)
def test_a_pattern_that_fades_is_not_stable(activation, gain, lost):
    found = stability(stored(edits.set_neurons(memory(), activation=activation, gain=gain)))
    assert (found.lost, found.more_gain_keeps_them) == (lost, lost > 0)


def test_a_cue_survives_a_trip_through_continuous_time():
    setup = stored(edits.set_neurons(memory(), activation="logistic"))
    flowing = edits.set_dynamics(setup, nn.ContinuousTime())
    assert set(flowing.start) == {-1, 1}
    assert np.array_equal(edits.set_neurons(flowing, activation="step").start, setup.start)
