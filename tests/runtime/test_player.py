import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnstudio as nn
from nnstudio.content.examples import four_regimes
from nnstudio.core.engine import Ending
from nnstudio.core.values import replace_at
from nnstudio.families.recurrent.memory.edits import change_pattern
from nnstudio.families.recurrent.memory.storage import stored
from nnstudio.runtime import timeline
from nnstudio.runtime.player import Player
from tests.projects import recall, two_cycle

RUNS = [
    ("stochastic", nn.Sequential("shuffled")),
    ("stochastic", nn.Parallel(share=0.4)),
    ("stochastic", nn.Synchronous()),
    ("sign", nn.Sequential("random")),
    ("tanh", nn.Sequential("by-output")),
    ("tanh", nn.Sequential("greedy")),
    ("tanh", nn.Parallel([[0, 1, 2], [2, 3, 4]])),
    ("tanh", nn.ContinuousTime()),
]


def restless(activation, dynamics, seed=0, size=5):
    weights = np.random.default_rng(1).normal(size=(size, size))
    net = nn.Network(weights - weights.T, activation=activation, gain=2)
    return nn.Project(nn.RecurrentSetup(net, np.ones(size), dynamics, symmetric=False), seed=seed)


def go(player, position):
    player.go_to(position)
    return player.snapshot().frame


def finish(player):
    while player.work() is not None:
        pass
    return player.snapshot()


@given(st.sampled_from(RUNS), st.integers(0, 99), st.lists(st.integers(0, 9000), max_size=6))
def test_a_seed_fixes_a_run_however_it_is_sliced(run, seed, detours):
    project = restless(*run, seed)
    player = Player(project)
    for position in detours:
        go(player, position)
        if position > player.timeline.latest:
            player.timeline.add(player.engine.checkpoint())
    frame = go(player, 6000)
    setup = project.recurrent
    whole = nn.simulate(setup.network, setup.start, setup.dynamics, frame.time, frame.time, seed)
    assert np.array_equal(frame.state, whole.states[-1])
    direct = go(Player(project), 6000).trace
    assert np.array_equal(frame.trace.states[-2000:], direct.states[-2000:])


def test_a_large_network_is_recorded_a_few_times_a_sweep_and_still_steps_by_ticks():
    project = restless("stochastic", nn.Sequential(), size=200)
    frame = go(Player(project), 403)
    assert frame.trace.times[[16, 32, -1]].tolist() == [1, 2, 2.015]
    assert frame.active.tolist() == [2]


def test_another_seed_is_another_run():
    first, second = (go(Player(restless(*RUNS[0], seed)), 500) for seed in (1, 2))
    assert not np.array_equal(first.trace.states, second.trace.states)


def test_an_edit_restarts_the_run_by_default_but_moving_a_neuron_does_not():
    project = four_regimes()
    player = Player(project)
    go(player, 10)
    player.edit(replace_at(project, "recurrent.positions", np.eye(4)[:, :2]))
    assert player.engine.position == 10
    player.edit(replace_at(project, "recurrent.network.gain", 0.5))
    assert player.engine.position == 0


def test_a_continued_run_is_replayed_through_its_edit_also_after_a_rewind():
    project = replace_at(four_regimes(), "recurrent.restarts", False)
    net, start, blocks = (getattr(project.recurrent, n) for n in ("network", "start", "dynamics"))
    player = Player(project)
    go(player, 10)
    player.edit(replace_at(project, "recurrent.network.gain", 0.5))
    halfway = nn.simulate(net, start, blocks, 5).states[-1]
    expected = nn.simulate(net.replace(gain=0.5), halfway, blocks, 5).states[-1]

    assert np.array_equal(go(player, 20).state, expected)
    assert go(player, 4).setup.network.gain == 1.2
    assert np.array_equal(go(player, 20).state, expected)
    assert player.snapshot().marks == (10,)
    player.rewind()
    assert go(player, 4).setup.network.gain == 1.2
    assert np.array_equal(go(player, 20).state, expected)


def test_history_is_bounded_and_every_position_stays_within_reach(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_KEYFRAMES", 30)
    project = restless(*RUNS[0])
    player = Player(project)
    early = go(player, 777).state
    for position in range(1000, 200_000, 1000):
        go(player, position)
        player.timeline.add(player.engine.checkpoint())
    assert len({player.timeline.before(p).position for p in range(0, 200_000, 1000)}) <= 30
    assert np.array_equal(go(player, 777).state, early)


def test_a_stationary_run_rests_a_sweep_later_and_an_edit_sets_it_off_again():
    project = replace_at(two_cycle(), "recurrent.dynamics", nn.Sequential())
    project = replace_at(project, "layout.speed", None)
    player = Player(project)
    player.run()
    rested = finish(player)
    assert (rested.ending, rested.position, rested.running) == (Ending.RESTING, 4, True)
    player.edit(replace_at(project, "recurrent.dynamics", nn.Synchronous()))
    assert player.work() is not None
    assert player.engine.position > 0


@pytest.mark.parametrize(("run", "position"), [(RUNS[0], 5), (RUNS[1], 3), (RUNS[-1], 20)])
def test_one_sweep_ends_on_a_boundary(run, position):
    player = Player(restless(*run))
    go(player, 1)
    player.finish_round()
    while player.seeking:
        player.work()
    assert player.engine.position == position


def continuing(project):
    return replace_at(project, "recurrent.restarts", False)


def test_commands_given_during_a_seek_wait_for_its_end():
    project = continuing(four_regimes())
    player = Player(project)
    go(player, 300)
    player.step(-1)
    player.edit(replace_at(project, "recurrent.network.gain", 0.5))
    player.finish_round()
    snapshot = finish(player)
    assert (snapshot.position, snapshot.marks) == (300, (299,))


def test_sweeps_keep_counting_when_the_schedule_changes_under_a_run():
    project = continuing(replace_at(four_regimes(), "recurrent.dynamics", nn.Synchronous()))
    player = Player(project)
    go(player, 41)
    player.edit(replace_at(project, "recurrent.dynamics", nn.Sequential()))
    go(player, 47)
    frame = go(player, 46)
    assert str(player.snapshot().clock) == "sweep 43, tick 1"
    assert frame.active.tolist() == [0]
    assert (np.diff(frame.trace.times) > 0).all()


def test_each_stretch_of_the_timeline_has_its_own_verdict():
    project = continuing(two_cycle())
    player = Player(project)
    go(player, 3)
    player.edit(replace_at(project, "recurrent.dynamics", nn.Sequential()))
    go(player, 5)
    player.edit(project)
    assert finish(player).verdict.name == "stationary"
    go(player, 1)
    assert finish(player).verdict.name == "periodic"


def test_renaming_a_pattern_rewords_the_verdict_and_keeps_the_run():
    setup = stored(recall().recurrent)
    player = Player(nn.Project(setup))
    go(player, 150)
    finish(player)
    player.edit(nn.Project(change_pattern(setup, 0, name="Alpha")))
    assert player.engine.position == 150
    assert "“Alpha”" in str(player.snapshot().verdict.evidence)
