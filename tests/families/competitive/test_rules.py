"""Each rule against its formula, written out here with NumPy alone."""

import itertools

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.families.competitive import training
from nnstudio.families.competitive.edits import built_in, with_layer
from nnstudio.families.competitive.engine import CompetitiveEngine
from nnstudio.families.competitive.prototypes import Lattice
from nnstudio.families.competitive.scene import ScenePlane, drawing_scene
from nnstudio.families.competitive.setup import CompetitiveLayer

RNG = np.random.default_rng(0)
X, LABELS = RNG.normal(size=(23, 3)), RNG.integers(3, size=23)
DATA = nn.Dataset(X, np.eye(3)[LABELS])


def grid_distances(rows, columns, layout):
    r, c = np.divmod(np.arange(rows * columns), columns)
    z = c + r % 2 / 2 + 1j * r * 3**0.5 / 2 if layout == "hexagonal" else c + 1j * r
    d = abs(z[:, None] - z)
    return np.minimum(d, columns - d) if layout == "ring" else d


def by_formula(w, h_of, rate, radius, epochs):
    w, steps, errors = w.copy(), epochs * len(X), []
    for t, rate_now, r in zip(
        itertools.count(), *(np.geomspace(*e, steps) for e in (rate, radius))
    ):
        if t % len(X) == 0:
            errors.append(np.linalg.norm(X[:, None] - w, axis=2).min(axis=1).mean())
        x = X[t % len(X)]
        w += rate_now * h_of(np.linalg.norm(x - w, axis=1), r, t)[:, None] * (x - w)
    return w, errors


def check(network, rule, h_of, rate, radius=(1, 1)):
    fit = nn.train(network, DATA, rule, epochs=3)
    weights, errors = by_formula(network.weights, h_of, rate, radius, 3)
    assert np.allclose(fit.network.weights, weights, rtol=1e-9, atol=1e-11)
    assert np.allclose(fit.errors[:3], errors) and len(fit.errors) == 4
    return fit


@pytest.mark.parametrize("neighbourhood", ["gaussian", "bubble", "mexican-hat"])
@pytest.mark.parametrize(
    ("grid", "layout"),
    [
        ((4, 4), "rectangular"),
        ((5, 3), "hexagonal"),
        ((3, 7), "hexagonal"),
        ((1, 9), "ring"),
        ((6, 1), "rectangular"),
    ],
)
def test_kohonen(grid, layout, neighbourhood):
    d = grid_distances(*grid, layout)
    h = {
        "gaussian": lambda d, r: np.exp(-(d**2) / 2 / r**2),
        "bubble": lambda d, r: 1.0 * (d <= r + 1e-9),
        "mexican-hat": lambda d, r: (1 - d**2 / r**2) * np.exp(-(d**2) / 2 / r**2),
    }[neighbourhood]
    network = nn.Prototypes(np.random.default_rng(1).normal(size=(len(d), 3)), grid, layout)
    rule = nn.Kohonen((0.3, 0.02), (2, 0.1), neighbourhood, shuffle=False)
    fit = check(network, rule, lambda far, r, t: h(d[far.argmin()], r), (0.3, 0.02), (2, 0.1))
    first, second = np.linalg.norm(X[:, None] - fit.network.weights, axis=2).argsort(axis=1).T[:2]
    assert fit.topographic_error == (d[first, second] > 1.001).mean()
    links = np.argwhere(np.triu(np.isclose(d, 1)))
    assert Lattice(*grid, layout).links.tolist() == links.tolist()


@pytest.mark.parametrize("in_slices", [False, True])
def test_the_rules_without_a_grid(in_slices, monkeypatch):
    if in_slices:
        monkeypatch.setattr(training, "SLICE", 1000)
    network = nn.Prototypes(np.random.default_rng(2).normal(size=(19, 3)), labels=np.arange(19) % 3)
    one, wins = np.eye(19), np.zeros(19)

    def conscience(far, r, t):
        wins[winner := ((1 + wins) * far).argmin()] += 1
        return one[winner]

    def lvq(far, r, t):
        return one[far.argmin()] * (1 if far.argmin() % 3 == LABELS[t % len(X)] else -1)

    check(network, nn.WinnerTakesAll(shuffle=False), lambda far, *_: one[far.argmin()], (0.1, 0.1))
    check(network, nn.WinnerTakesAll(0.2, True, False), conscience, (0.2, 0.2))
    check(network, nn.LVQ((0.3, 0.1), shuffle=False), lvq, (0.3, 0.1))
    gas = nn.NeuralGas(shuffle=False)
    check(
        network, gas, lambda far, r, t: np.exp(-far.argsort().argsort() / r), (0.5, 0.02), (5, 0.1)
    )


def test_the_first_neuron_wins_a_tie():
    network, data = nn.Prototypes([[9, 9]] * 20 + [[1, 0], [-1, 0], [0, 1]]), nn.Dataset([[0, 0]])
    assert nn.predict(network, [0, 0]) == 20 and nn.predict(network, [[9, 8]]).tolist() == [0]
    moved = nn.train(network, data, nn.NeuralGas(0.5, 1), 1).network.weights[20:]
    assert np.allclose(np.abs(moved).sum(axis=1), 1 - 0.5 * np.exp([0, -1, -2]))


def test_k_means_by_hand():
    data, network = nn.Dataset([1, 2, 6, 10, 11]), nn.Prototypes([0, 1.5, 99])
    assert nn.train(network, data, nn.KMeans(), 1).network.weights.ravel().tolist() == [0, 6, 99]
    fit = nn.train(network, data, nn.KMeans(), 50)
    assert fit.network.weights.ravel().tolist() == [1.5, 9, 99] and fit.epochs == 2
    assert fit.diagnosis == "dead-neurons" and fit.hits.tolist() == [2, 3, 0]


def test_a_shuffled_epoch_presents_each_pattern_once():
    engine, rows = CompetitiveEngine(built_in("cities"), 3), []
    for _ in range(20):
        engine.advance(1)
        rows.append(engine.frame().step.row)
    assert sorted(rows[:10]) == sorted(rows[10:]) == list(range(10)) and rows[:10] != rows[10:]


@pytest.mark.parametrize("method", ["kohonen", "winner-takes-all", "k-means", "neural-gas", "lvq"])
def test_python_makes_the_same_run_as_the_engine(method):
    setup = built_in("iris", method).replace(epochs=6, test_share=0)
    engine = CompetitiveEngine(setup, 4)
    fit = nn.train(engine.frame().problem.task.network, setup.data, setup.rule, 6, seed=4)
    facts = finished(engine.concluding())
    assert facts["weights"] == fit.network.weights.tolist() and facts["epochs"] == fit.epochs
    assert np.allclose(engine.frame().errors[:, 0], fit.errors)


def test_voronoi_cells_hold_just_the_points_that_their_neurons_win():
    engine = CompetitiveEngine(with_layer(built_in("square", "k-means"), neurons=40), 0)
    frame = engine.frame()
    cells = finished(drawing_scene(frame, ScenePlane(frame.problem, 0, 1), True)).cells
    points = np.random.default_rng(0).uniform(-2, 2, (300, 2))
    winners = np.linalg.norm(points[:, None] - frame.weights, axis=2).argmin(axis=1)
    for neuron, cell in enumerate(cells):
        z, p = cell @ [1, 1j], points @ [1, 1j]
        inside = (((np.roll(z, -1) - z).conj() * (p[:, None] - z)).imag > 0).all(axis=1)
        assert (inside == (winners == neuron)).all()


TWO = nn.Prototypes([[0, 0], [1, 1]])
POINT = nn.Dataset([[0, 1]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nn.train(TWO, POINT, nn.KMeans()), "more centres"),
        (lambda: nn.train(TWO, POINT, nn.LVQ()), "has none"),
        (lambda: nn.train(TWO, nn.Dataset([[0, 1]], [1]), nn.LVQ()), "class for each neuron"),
        (lambda: nn.train(TWO, DATA, nn.Kohonen()), "2 weights, but each pattern has 3"),
        (lambda: nn.train(TWO, POINT, nn.Backprop()), "competitive rule"),
        (lambda: nn.predict(TWO, [[1, 2, 3]]), "2 weights"),
        (lambda: nn.predict(TWO, [[1, np.nan]]), "finite"),
        (lambda: nn.Prototypes(np.zeros((5, 2)), (2, 3)), "rows times"),
        (lambda: nn.Prototypes(np.zeros((4, 2)), (2, 2), "ring"), "one row"),
        (lambda: nn.Prototypes(np.zeros((4, 2)), labels=[0, 1]), "each neuron a class"),
        (lambda: nn.Kohonen(rate=(0.5, 0)), "at least"),
        (lambda: nn.Kohonen(radius=(3, 2, 1)), "pair"),
        (
            lambda: nn.CompetitiveSetup(POINT, layer=CompetitiveLayer(rows=65, columns=65)),
            "limit is 4096",
        ),
        (
            lambda: nn.train(
                nn.Prototypes(np.zeros((4000, 99))),
                nn.Dataset(np.zeros((30_000, 99))),
                nn.Kohonen(),
            ),
            "fewer neurons",
        ),
    ],
)
def test_bad_input_gets_its_cause(call, cause):
    with pytest.raises(nn.InputError, match=cause):
        call()
