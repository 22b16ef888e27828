from itertools import combinations, product

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.families.recurrent.analysis.notation import code_of, state_text
from nnstudio.families.recurrent.analysis.state_graph import state_graph

THREE = [[0, -1, -3], [-1, 0, 2], [-3, 2, 0]]
FOUR = [[0, 1, -1, -4], [1, 0, -2, 1], [-1, -2, 0, 3], [-4, 1, 3, 0]]


def basins(space):
    return sorted((len(each.states), each.basin_size) for each in space.attractors)


@pytest.mark.parametrize(
    ("weights", "tie", "expected"),
    [
        (THREE, "keep", [(1, 2), (1, 2), (2, 4)]),
        (FOUR, "keep", [(1, 5), (1, 5), (2, 2), (2, 2), (2, 2)]),
        (FOUR, "up", [(1, 3), (1, 6), (2, 7)]),
    ],
)
def test_known_basins(weights, tie, expected):
    assert basins(nn.state_space(nn.Network(weights, tie=tie), nn.Synchronous())) == expected


def ticked(net, state, block):
    """A tick written from the definition, for whole-number weights."""
    new, values = list(state), net.neuron_states.tolist()
    for i in block:
        field = net.weights[i] @ state + net.bias[i]
        if net.activation == "levels":
            gaps = np.abs(net.gain * field - np.array(values)).round(9)
            best = [value for value, gap in zip(values, gaps, strict=True) if gap == gaps.min()]
        else:
            best = values if field == 0 else [values[int(field > 0)]]
        kept = min(best, key=lambda value, i=i: abs(value - state[i]))
        new[i] = {"keep": kept, "up": best[-1], "down": best[0]}[net.tie]
    return tuple(new)


def random_network(rng, size):
    activation, tie = rng.choice(["sign", "step", "levels"]), rng.choice(["keep", "up", "down"])
    weights, bias = rng.integers(-2, 3, (size, size)), rng.integers(-1, 2, size)
    return nn.Network(weights, bias, activation, 0.25, tie)


@pytest.mark.parametrize("seed", range(24))
def test_state_spaces_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, 5)
    blocks = [rng.choice(5, rng.integers(1, 6)).tolist() for _ in range(rng.integers(1, 5))]
    expected = {}
    for state in product(net.neuron_states.tolist(), repeat=5):
        path = []
        while state not in path:
            path.append(state)
            for block in blocks:
                state = ticked(net, state, block)
        cycle = frozenset(path[path.index(state) :])
        expected[cycle] = expected.get(cycle, 0) + 1

    space = nn.state_space(net, nn.Parallel(blocks))
    assert {frozenset(map(tuple, a.states)): a.basin_size for a in space.attractors} == expected
    for attractor in space.attractors[:4]:
        run = nn.simulate(net, attractor.states[0], space.dynamics, len(attractor.states) - 1)
        assert run.states.tolist() == attractor.states.tolist()
        assert attractor.regime == nn.settle(net, attractor.states[0], space.dynamics).regime


@pytest.mark.parametrize("seed", range(12))
def test_random_schedules_agree_with_their_markov_chain(seed):
    net, group = random_network(np.random.default_rng(seed), 4), 1 + seed % 2
    states = list(product(net.neuron_states.tolist(), repeat=4))
    chain = np.eye(len(states))  # lazy, so that its powers converge
    for code, state in enumerate(states):
        for block in combinations(range(4), group):
            chain[code, states.index(ticked(net, state, block))] += 1
    for _ in range(25):
        chain /= chain.sum(axis=1, keepdims=True)
        chain = chain @ chain
    mass = chain.sum(axis=0)

    space = nn.state_space(net, nn.Parallel(share=0.5) if group == 2 else nn.Sequential("random"))
    assert space.on_attractor.tolist() == (mass > 1e-9).tolist()
    for number, attractor in enumerate(space.attractors):
        assert attractor.basin_size == pytest.approx(mass[attractor.codes].sum())
        certain = chain[:, attractor.codes].sum(axis=1) > 1 - 1e-9
        assert (space.fates == number).tolist() == certain.tolist()


@pytest.mark.parametrize("order", ["greedy", "by-output"])
def test_orders_that_depend_on_the_state(order):
    net, dynamics = nn.Network(FOUR), nn.Sequential(order)
    space = nn.state_space(net, dynamics)
    for row in space.transitions():
        limit = nn.settle(net, row.state, dynamics)
        assert space.attractors[row.fate].states.tolist() == [limit.state.tolist()]


def test_the_transition_table_as_written_by_hand():
    net = nn.Network(THREE)
    row = nn.state_space(net, nn.Sequential()).transitions()[code_of(net, np.array([1, 1, 1]))]
    assert (state_text(net, row.state), row.fields.tolist(), row.energy) == ("+++", [-4, 1, -1], 2)
    assert [state_text(net, state) for state in row.following] == ["−++"] * 3


def test_a_tie_that_rounding_hides_is_shown_as_zero():
    net = nn.Network([[0, 0.1, 0.2, -0.3]] + [[0] * 4] * 3)
    assert nn.state_space(net, nn.Synchronous()).transitions()[-1].fields[0] == 0


def test_asymmetric_weights_have_no_energy():
    (cycle,) = nn.state_space(nn.Network([[0, 1], [-1, 0]]), nn.Synchronous()).attractors
    assert (len(cycle.states), cycle.energy) == (4, None)


def test_a_million_attractors():
    space = nn.state_space(nn.Network(np.zeros((20, 20))), nn.Synchronous())
    assert len(space.attractors) == space.fixed_points == 2**20
    assert space.attractors[-1].states.tolist() == [[1] * 20]


@pytest.mark.parametrize("dynamics", [nn.Synchronous(), nn.Sequential("random")])
def test_the_graph_stands_by_energy_and_no_two_states_coincide(dynamics):
    space = nn.state_space(nn.Network(FOUR), dynamics)
    graph = state_graph(space)
    assert graph.y.tolist() == space.energy.tolist()
    assert len(set(zip(graph.x, graph.y, strict=True))) == 16
    assert all(after in space.moves[before] for before, after in graph.arrows)


@pytest.mark.parametrize(
    ("net", "dynamics", "cause"),
    [
        (nn.Network(np.zeros((21, 21))), nn.Synchronous(), "1048576: use at most 20 neurons"),
        (nn.Network(np.zeros((13, 13)), activation="levels"), nn.Synchronous(), "at most 12"),
        (nn.Network(np.zeros((18, 18))), nn.Parallel(share=0.5), "limit is 33554432"),
        (nn.Network(THREE, activation="tanh"), nn.Synchronous(), "sign, step or level"),
        (nn.Network(THREE, activation="stochastic"), nn.Synchronous(), "sign, step or level"),
    ],
)
def test_refusals(net, dynamics, cause):
    with pytest.raises(nn.InputError, match=cause):
        nn.state_space(net, dynamics)
