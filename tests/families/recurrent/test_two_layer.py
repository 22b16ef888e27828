"""The memories of two layers, against values worked out in other ways."""

import itertools
import json
from fractions import Fraction

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.cli import main
from nnstudio.core.formulas import result
from nnstudio.core.work import finished
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.engine import MemoryEngine
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.setup import NETWORKS, MemorySetup
from nnstudio.families.recurrent.two_layer.variants import random_layer
from nnstudio.families.recurrent.two_layer.worked import paragraphs
from nnstudio.runtime.player import Player
from nnstudio.teaching.exercises import making_exercises
from nnstudio.teaching.variants import Variants, variable_parts

LEFT, RIGHT = [[1, 0, 1, 0, 1, 0], [1, 1, 1, 0, 0, 0]], [[1, 1, 0, 0], [1, 0, 1, 0]]
XOR = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]


def setup_of(network):
    return edits.with_network(MemorySetup.default(), network)


def ending(setup, seed=0):
    engine = MemoryEngine(setup, seed)
    return finished(engine.concluding()) | {"advice": str(engine.verdict().advice)}


def states(size):
    return np.array(list(itertools.product([-1.0, 1.0], repeat=size)))


def test_the_textbook_pairs():
    memory = nn.store_pairs(LEFT, RIGHT)
    rows = [
        [2, 0, 0, -2],
        [0, -2, 2, 0],
        [2, 0, 0, -2],
        [-2, 0, 0, 2],
        [0, 2, -2, 0],
        [-2, 0, 0, 2],
    ]
    assert memory.weights.tolist() == rows
    for a, b in zip(LEFT, RIGHT, strict=True):
        assert (nn.recall(memory, a).right > 0).tolist() == b
        assert (nn.recall(memory, b, side="right").left > 0).tolist() == a


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_bidirectional_memory_is_a_recurrent_network_of_two_blocks(side):
    rng, blocks = np.random.default_rng(0), (tuple(range(7, 12)), tuple(range(7)))
    for _ in range(60):
        memory = nn.store_pairs(rng.choice([-1, 1], (4, 7)), rng.choice([-1, 1], (4, 5)))
        m, found = (
            memory.weights,
            nn.recall(memory, rng.choice([-1, 1], 7 if side == "left" else 5), side),
        )
        w = np.block([[np.zeros((7, 7)), m], [m.T, np.zeros((5, 5))]])
        start = np.append(found.lefts[0], found.rights[0])
        end = nn.settle(
            nn.Network(w), start, nn.Parallel(blocks[:: 1 if side == "left" else -1])
        ).state
        assert end.tolist() == [*found.left, *found.right]
        assert found.energies[-1] == -end @ w @ end / 2


def test_maxnet_agrees_with_exact_fractions_and_keeps_every_tie():
    rng, ties = np.random.default_rng(1), 0
    for _ in range(200):
        patterns, cue = rng.integers(0, 2, (rng.integers(1, 12), 9)), rng.integers(0, 2, 9)
        found, counts = nn.recall(nn.store_hamming(patterns), cue), (patterns == cue).sum(axis=1)
        exact = [[Fraction(int(count)) for count in counts]]
        while len({c for c, y in zip(counts, exact[-1], strict=True) if y}) > 1:
            total = sum(exact[-1])
            exact.append([max(0, y - (total - y) / len(counts)) for y in exact[-1]])
        np.testing.assert_allclose(found.outputs, np.array(exact, float), atol=1e-11)
        assert found.winners.tolist() == np.flatnonzero(counts == counts.max()).tolist()
        ties += len(found.winners) > 1
    assert ties > 30


@pytest.mark.parametrize(("visible", "hidden"), [(3, 5), (6, 2)])
def test_probabilities_are_the_sums_over_every_joint_state(visible, hidden):
    rng, v, h = np.random.default_rng(2), states(visible), states(hidden)
    w, b, c = rng.normal(size=(hidden, visible)), rng.normal(size=visible), rng.normal(size=hidden)
    joint = np.exp(h @ w @ v.T + v @ b + (h @ c)[:, None])
    expected, machine = joint.sum(axis=0) / joint.sum(), nn.BoltzmannMachine(w, b, c)
    np.testing.assert_allclose(machine.probabilities(v), expected)
    np.testing.assert_allclose(nn.predict(machine, v), ((h > 0).T @ joint / joint.sum(axis=0)).T)
    divergence = sum(p * np.log(p / expected[k]) for k, p in ((0, 2 / 3), (1, 1 / 3)))
    assert machine.divergence(v[[0, 1, 0]]) == pytest.approx(divergence)


def test_long_chains_follow_the_gradient_and_dreams_follow_the_distribution():
    machine, data = nn.BoltzmannMachine.random(3, 2, seed=1), np.repeat(XOR[1:], 160, axis=0)
    trainer = nn.ContrastiveDivergence(rate=1, steps=30)
    fits = [nn.train(machine, nn.Dataset(data), trainer, 1, seed=k).network for k in range(20)]
    for name in ("weights", "visible_bias", "hidden_bias"):
        old = getattr(machine, name)
        for place in np.ndindex(old.shape):
            moved = old.copy()
            moved[place] += 1e-6
            slope = (
                machine.replace(**{name: moved}).divergence(data) - machine.divergence(data)
            ) / 1e-6
            change = np.mean([getattr(fit, name)[place] for fit in fits]) - old[place]
            assert change == pytest.approx(-slope, abs=0.04)
    seen = (machine.dream(2000) @ states(3).T == 3).mean(axis=0)
    np.testing.assert_allclose(seen, machine.probabilities(states(3)), atol=0.035)


def test_python_makes_the_same_run_as_the_window_and_explain_has_its_numbers():
    setup = setup_of("boltzmann").replace(epochs=300)
    fit = nn.train(nn.BoltzmannMachine.random(3, 4, 7), nn.Dataset(XOR), setup.trainer, 300, seed=7)
    engine = MemoryEngine(setup, 7)
    facts, frame = finished(engine.concluding()), engine.frame()
    assert fit.network == frame.machine and len(fit.errors) == 301
    assert (fit.errors[-1], fit.diagnosis) == (facts["divergence"], facts["outcome"])
    before = frame.training.before
    data, model = (
        before.products(v)[2, 1] for v in (setup.patterns.pixels, frame.training.samples)
    )
    lines = paragraphs(frame, (2, 1))
    assert result(data) in lines[1] and result(model) in lines[2]
    assert result(before.weights[2, 1] + setup.trainer.rate * (data - model)) in lines[3]


def test_only_the_cues_own_pair_counts_as_recalled():
    rng, seen, setup = np.random.default_rng(3), set(), setup_of("bidirectional")
    for seed in range(300):
        left, right = (random_layer(setup.patterns, letter, rng) for letter in "pq")
        cue = setup.cue.replace(noise=rng.random())
        facts = ending(setup.replace(patterns=left, partners=right, cue=cue), seed)
        right_pair = (facts["left"], facts["right"]) == (
            list(left.pixels[0]),
            list(right.pixels[0]),
        )
        assert (facts["outcome"] == "recalled") == right_pair
        seen.add(facts["outcome"])
    assert seen == {"recalled", "mistaken", "inverse", "spurious"}


@pytest.mark.parametrize(
    ("changes", "outcome", "advice"),
    [
        ({"hidden": 1}, "stalled", "Add hidden neurons"),
        ({"trainer": nn.ContrastiveDivergence(2)}, "unstable", "Lower the learning rate"),
        ({"epochs": 200}, "unfinished", "Allow more epochs"),
    ],
)
def test_undoing_what_the_verdict_blames_cures_the_training(changes, outcome, advice):
    facts = ending(setup_of("boltzmann").replace(**changes))
    assert facts["outcome"] == outcome and advice in facts["advice"]
    assert ending(setup_of("boltzmann"))["outcome"] == "solved"


def test_a_drawn_cue_is_recalled_only_at_the_pair_that_it_is_nearest_to():
    left, right = ["111000", "000111", "111111"], ["1101", "1001", "1011"]
    left, right, outcomes = LayerPatterns.of_rows(left), LayerPatterns.of_rows(right), set()
    setup = setup_of("bidirectional").replace(patterns=left, partners=right)
    for cue in states(6):
        facts, shared = ending(edits.drawn_cue(setup, cue)), setup.patterns.pixels @ cue
        if facts["pair"] is not None:
            nearest = shared[facts["pair"]] == shared.max()
            assert facts["outcome"] == ("recalled" if nearest else "mistaken")
            outcomes.add(facts["outcome"])
    assert len(outcomes) == 2


def test_own_pictures_reach_the_boltzmann_machine_with_settings_that_suit_them():
    own = edits.keeping(setup_of("hamming").patterns, [1, 2, 4, 7])
    setup = edits.with_network(MemorySetup.default(), "boltzmann", own)
    machine = setup.trainer.training(setup.first_machine(0), own.pixels, setup.epochs, 0)
    assert finished(machine).divergence(own.pixels) < 2  # XOR's settings leave over 10


def test_training_goes_on_under_a_new_rate_and_a_checkpoint_must_fit():
    setup = setup_of("boltzmann")
    player = Player(nn.Project().with_setup(setup))
    player.go_to(50)
    player.edit(player.project.with_setup(setup.replace(trainer=nn.ContrastiveDivergence(0.5))))
    player.go_to(80)
    checkpoint = player.engine.checkpoint()
    assert player.recorded().marks == (50,) and checkpoint.fits(setup)
    player.go_to(10)
    player.go_to(80)
    assert player.engine.checkpoint() == checkpoint
    assert not checkpoint.fits(setup.replace(hidden=5)) and not checkpoint.fits(setup_of("hamming"))


@pytest.mark.parametrize("network", NETWORKS)
def test_every_kind_of_variant_makes_exercises(network):
    project = nn.Project().with_setup(setup_of(network).replace(epochs=100))
    for varied in variable_parts(project):
        first, second = finished(making_exercises(project, Variants(2, varied)))
        assert first.given() != second.given() and first.questions


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nn.store_pairs(LEFT, RIGHT[:1]), "left side has 2 and the right side 1"),
        (lambda: nn.store_pairs([[0, 2]], [[1]]), "either 0 and 1"),
        (lambda: nn.store_hamming(np.ones((501, 3))), "limit is 500"),
        (lambda: nn.store_hamming(np.ones((1, 1025))), "1024 neurons"),
        (lambda: nn.store_hamming(XOR, 0.4), "below 1/3"),
        (lambda: nn.recall(nn.store_hamming(XOR), [1, 1]), "2 pixels"),
        (lambda: nn.recall(nn.store_hamming(XOR), [1, 0, -1]), "A cue is made"),
        (lambda: nn.recall(nn.store_pairs(LEFT, RIGHT), LEFT[0], "up"), "left, right"),
        (lambda: nn.recall(nn.store(XOR), XOR[0]), "store_pairs"),
        (lambda: nn.predict(nn.store_hamming(XOR), XOR), "nn.recall"),
        (lambda: nn.predict(nn.BoltzmannMachine.random(4, 2), XOR), "4 visible"),
        (lambda: nn.BoltzmannMachine.random(17, 11).divergence(np.ones((1, 17))), "too many"),
        (
            lambda: nn.train(nn.BoltzmannMachine.random(3, 2), nn.Dataset(XOR), nn.Adam(), 1),
            "Contr",
        ),
    ],
)
def test_bad_input_has_a_named_cause(call, cause):
    with pytest.raises(nn.InputError, match=cause):
        call()


def test_the_command_line_runs_saves_and_answers(tmp_path, capsys, monkeypatch):
    def output(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    for name, rows in {"left": LEFT, "right": RIGHT, "xor": XOR}.items():
        np.savetxt(f"{name}.csv", rows, "%d", ",")
    pairs = "run left.csv --memory bidirectional --partners right.csv --side right --cue 1010"
    assert json.loads(output(f"{pairs} --json --save pairs.nnstudio"))["pair"] == 1
    assert "1 ↔ 1,101010,1100" in output("predict pairs.nnstudio right.csv")
    assert output("run xor.csv --memory hamming --cue 0,0,1 --save h.nnstudio").startswith("A tie")
    assert output("predict h.nnstudio xor.csv").split()[-1] == "4,3"
    assert output("run xor.csv --memory boltzmann --save b.nnstudio").startswith("Learnt")
    chances = [
        float(row.split(",")[0]) for row in output("predict b.nnstudio xor.csv").splitlines()[1:]
    ]
    np.testing.assert_allclose(chances, 0.25, atol=0.1)


def test_a_boltzmann_machine_stores_the_ten_digits_with_nothing_touched():
    setup = edits.with_example(MemorySetup.default().replace(network="boltzmann"), "digits")
    engine = MemoryEngine(setup, 2)
    assert finished(engine.concluding()) and engine.verdict().name == "stored"
    machine = engine.frame().machine
    assert all((machine.settled(digit) == digit).all() for digit in setup.patterns.pixels)
