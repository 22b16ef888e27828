"""Hopfield's network, as classes hand it in."""

import numpy as np

import nnstudio as nn
from nnstudio.content.examples import letters
from nnstudio.families.recurrent.memory.patterns import Memory, Pattern, Storage
from nnstudio.ui.theme import GREEN


def memory_project(names="ATX", rule="hebb"):
    patterns = letters(names)
    network = nn.store([pattern.pixels for pattern in patterns], rule)
    cue = patterns[1].pixels * np.where(np.arange(100) % 7, 1, -1)
    memory = Memory(tuple(patterns), Storage(rule), "patterns")
    return nn.Project(nn.RecurrentSetup(network, cue, nn.Sequential(), memory=memory))


def is_green(user):
    return GREEN in user.window.verdict.headline.styleSheet()


def test_a_filmstrip_and_the_comparison_show_the_recall(user):
    user.open(memory_project())
    film = user.view("filmstrip")
    user.settle()
    for sheet, heading in zip(film.sheets, film.headings, strict=True):
        assert sheet.tile(0).caption == "Cue" and "stored pattern “T”" in heading.text()
        assert np.array_equal(sheet.tile(sheet.count - 1).pixels.ravel(), letters("T")[0].pixels)
    assert "Storage rule: Hebb." in film.caption.text() and is_green(user)
    user.click("Every change")
    user.settle()
    assert film.sheets[1].count == 1 + 15
    user.click_at(film.sheets[0], film.sheets[0].tile_box(0).center())
    assert user.project.recurrent.dynamics == nn.Synchronous()
    compare = user.view("compare")
    user.settle()
    assert [column.outcome.tile(0).caption for column in compare.columns] == ["T"] * 3


def test_sampled_attractors_lead_to_a_spurious_state_that_is_not_green(user):
    user.open(memory_project())
    view = user.view("attractors")
    user.type("Random starts", 300)
    user.settle()
    names = [view.sheet.tile(k).caption.split("\n")[0] for k in range(view.sheet.count)]
    assert {"A", "T", "X", "Inverse of A", "Spurious"} <= set(names)
    assert sum(row[1] for row in view.table().rows) == 300
    user.click_at(view.sheet, view.sheet.tile_box(names.index("Spurious")).center())
    user.settle()
    assert user.verdict.startswith("Spurious state.") and not is_green(user)


def test_trails_run_to_their_ends_however_soon_the_next_click_comes(user):
    network = nn.Network([[0, 1], [1, 0]], activation="tanh", gain=2)
    user.open(nn.Project(nn.RecurrentSetup(network, np.array([0.3, 0.1]), nn.ContinuousTime())))
    plane = user.view("phase-plane")
    user.settle()
    for place in [(-0.8, 0.5), (0.9, -0.4), (-0.3, 0.9)]:
        user.click_plot(plane.plot, *place)
    user.studio.playback.pause()
    user.settle()
    ends = np.array([path[-1] for path in plane.trails.paths])
    assert np.allclose(ends, 0.957504 * np.array([[-1], [1], [1]]), atol=1e-4)
    diagram = user.view("bifurcation")
    user.settle()
    assert np.nanmin(diagram.result.others) < -0.9 < 0.9 < np.nanmax(diagram.result.points)
    assert len(diagram.result.unstable) and not diagram.result.unstable[:, 1].any()


def test_coming_to_rest_at_another_pattern_is_not_green(user):
    patterns = Pattern("near", np.array([1, 1, -1])), Pattern("far", np.array([-1, -1, -1]))
    network = nn.Network(np.zeros((3, 3)), bias=[-1, -1, -1])
    setup = nn.RecurrentSetup(network, np.ones(3), nn.Sequential(), memory=Memory(patterns))
    user.open(nn.Project(setup))
    compare = user.view("compare")
    user.press("Shift+Right")
    user.settle()
    assert "The cue was nearer to “near”." in user.verdict and not is_green(user)
    assert not any(GREEN in column.verdict.styleSheet() for column in compare.columns)
