"""A class on Hopfield dynamics and memory, from the opening window to the hand-in."""

from itertools import product

import numpy as np

from nnstudio.content.examples import letters
from tests.journeys.reporting import add, hand_in, look, numbers, paste, run_to_the_end, step

W = np.array([[0, -1, -3], [-1, 0, 2], [-3, 2, 0]])


def sweep_by_hand(state):
    x, ticks = np.array(state), []
    for i in range(3):
        x[i] = np.sign(W[i] @ x) or x[i]
        ticks.append(x.copy())
    return ticks


def signs(state):
    return "".join("+" if x > 0 else "−" for x in state)


def draw(user, view, pixels):
    user.click("Draw", view)
    user.settle()
    for cell in np.flatnonzero(pixels > 0):
        user.click_at(view.chosen.pad, view.chosen.pad.cell_box(int(cell)).center())


def test_the_class(user, tmp_path):
    # 1. Paste three neurons, and step while the class predicts each sign.
    paste(user, "[0 -1 -3; -1 0 2; -3 2 0]")
    user.choose("Activation", "Sign")
    user.choose("Updating", "Sequential")
    start = look(user, "matrix").cells
    paste(user, "1 1 1", start, 4)
    for predicted in sweep_by_hand([1, 1, 1]):
        step(user)
        assert user.frame.state.tolist() == predicted.tolist()
    add(user, "energy", "It never rises.")

    # 2. All eight states, to compare with the tracing by hand.
    add(user, "transitions", "The same as my tracing.")

    # 3. The three dynamics from one start.
    add(user, "compare")
    compared = str(look(user, "compare").table().rows)
    assert "Period" in compared and "Stationary" in compared

    # 4. Draw three letters, and measure recall against noise.
    view = look(user, "patterns")
    for letter in letters("HOT"):
        draw(user, view, letter.pixels)
    user.choose("Rule", "Hebb")
    user.settle()
    assert view.status.text() == "All 3 stored patterns are stable."
    user.type("Values", "10% 20% 30% 40% 50%", look(user, "experiments"))
    add(user, "experiments", title="Recall against noise")

    # A spurious state: the majority vote of the three.
    vote = np.sign(sum(letter.pixels for letter in letters("HOT")))
    states = look(user, "states").grid
    for cell in np.flatnonzero(vote != user.project.recurrent.start):
        user.click_at(states, states.cell_box(int(cell)).center())
    run_to_the_end(user)
    add(user, "states", "Each pixel follows two of the three letters.", "A spurious state")

    # 5. More letters break Hebb's rule, their correlations say why, and projection mends it.
    look(user, "patterns")
    user.type("Letters", "EFPB")
    user.settle()
    assert "The Hebb rule loses" in view.status.text()
    add(user, "correlations", "E, F and B overlap too much.")
    user.click("Use projection")
    user.settle()
    assert view.status.text() == "All 7 stored patterns are stable."

    page = hand_in(user, tmp_path / "hopfield.html")
    assert page.headings == ["1. Recall against noise", "2. A spurious state"]
    assert "Table 2. The transition table" in page.text and "Figure 1. The energy" in page.text
    for row, state in zip(page.table("State"), product([-1, 1], repeat=3), strict=True):
        assert row[0] == signs(state)
        assert " → ".join(map(signs, sweep_by_hand(state))) in row
    recall = numbers(row[:2] for row in page.table("Share"))
    assert recall[:, 0].tolist() == [0.1, 0.2, 0.3, 0.4, 0.5]
    assert recall[0, 1] > 0.9 and recall[-1, 1] < 0.3
    assert "spurious state: the majority vote" in page.text and "Rule: Hebb" in page.text
    assert hand_in(user, tmp_path / "hopfield.pdf").startswith(b"%PDF")
