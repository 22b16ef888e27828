"""A class on continuous, stochastic and dynamic neurons, to the hand-in."""

import numpy as np
import pytest

from tests.journeys.reporting import add, hand_in, look, numbers, paste, run_to_the_end, step

REGIMES = {0.3: "Stationary", 0.5: "Quasi-periodic", 0.9: "Periodic", 1.2: "Chaotic"}


def click_starts(user, plane):
    ends = set()
    for x, y in [(0.9, -0.3), (-0.9, 0.3), (0.3, 0.9), (-0.3, -0.9)]:
        user.click_plot(plane.plot, x, y)
        user.settle()
        ends.add(round(user.frame.limit.state[0], 3))
    return ends


def test_the_class(user, tmp_path):
    # 1. One attractor becomes two.
    paste(user, "[0 1; 1 0]")
    user.choose("Updating", "Continuous")
    user.choose("Activation", "Arctan")
    user.type("Gain", "0,7")
    run_to_the_end(user)
    plane = look(user, "phase-plane")
    assert click_starts(user, plane) == {0}
    add(user, "phase-plane", title="One attractor")
    user.type("Gain", "1,4")
    user.settle()
    assert click_starts(user, plane) == {-0.573, 0.573}
    add(user, "phase-plane", title="Two attractors")

    # 2. Four regimes in one network, and their places on the bifurcation diagram.
    table = look(user, "matrix").cells
    paste(user, "[0 4 -3 3; 4 0 2 -2; -3 2 0 3; 3 -2 3 0]", table)
    user.choose("Updating", "Parallel")
    user.choose("Activation", "Tanh")
    paste(user, "0.5 -0.3 0.1 0.2", table, 5)
    for gain, regime in REGIMES.items():
        user.type("Gain", gain)
        user.settle()
        user.click("Run")
        user.wait(lambda: user.studio.snapshot.position > 600 or user.studio.snapshot.ending)
        user.studio.playback.pause()
        add(user, "portrait", caption=f"{regime} motion at $g = {gain}$")
    add(user, "bifurcation")
    diagram = look(user, "bifurcation").table()
    for regime in REGIMES.values():
        assert any(regime.lower()[:6] in str(row).lower() for row in diagram.rows)

    # 3. Firing frequency against the formula.
    user.click("Learning")
    user.choose("Example", "A stochastic neuron learns AND")
    user.type("Draws", 2000, look(user, "firing"))
    add(user, "firing")

    # 4. One Widrow-Hoff step by hand, then AND.
    step(user, 3)
    y = 1 if 1 / (1 + np.exp(-2 * 0.1)) > user.frame.step.draws[0] else -1
    assert user.frame.weights == pytest.approx([0.5, -0.3, 0.1 + 0.25 * (-1 - y)])
    add(user, "worked-step", "It agrees with my step.")
    run_to_the_end(user)
    assert "Solved" in user.verdict

    # 5. Sunspots, for several numbers of delays.
    user.choose("Example", "Forecasting sunspots")
    run_to_the_end(user)
    add(user, "forecast")
    user.type("Values", "1 2 9", look(user, "training-experiments"))
    add(user, "training-experiments", title="Forecast error against delays")

    page = hand_in(user, tmp_path / "neurons.html")
    for regime in REGIMES.values():
        assert f"Verdict: {regime}." in page.text
    firing = numbers(page.table("P at β"))
    formula = 1 / (1 + np.exp(-2 * firing[:, :1] * [1, 0.5, 2]))
    assert firing[:, 1::2].ravel().tolist() == [float(f"{p:.4g}") for p in formula.ravel()]
    assert firing[:, 2::2] == pytest.approx(formula, abs=0.05)
    assert "1 / (1 + exp(−2·1·0.1)) = 0.5498" in page.text
    delays = numbers(row[:2] for row in page.table("Delays"))
    assert delays[:, 0].tolist() == [1, 2, 9] and delays[0, 1] > delays[1, 1] > delays[2, 1]
    assert hand_in(user, tmp_path / "neurons.pdf").startswith(b"%PDF")
