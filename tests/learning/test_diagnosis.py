import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.learning_projects import READY, built_in, curve_recipe, xor_recipe
from nnstudio.learning.diagnosis import hessian
from nnstudio.learning.task import Task
from nnstudio.model.trainers import Stop
from nnstudio.model.work import finished


def fit(setup, seed=0, **options):
    return nn.train_setup(setup, seed, **options).fit


def test_xor_is_solved_along_the_known_curve():
    solved = fit(xor_recipe())
    assert solved.errors[[0, 100]] == pytest.approx([0.548595389, 0.474327531], abs=1e-9)
    assert (solved.epochs, solved.diagnosis) == (333, "solved")


def test_the_failing_recipes_end_at_the_known_errors():
    assert fit(xor_recipe(0.02)).errors[-1] == pytest.approx(0.499, abs=5e-4)
    assert 500 < (np.diff(fit(xor_recipe(30)).errors) > 0).sum() < 900
    assert fit(xor_recipe(2, 20)).errors[-1] == pytest.approx(1.0, abs=1e-6)
    free = curve_recipe(trapped=False).replace(stop=Stop(None, 100_000))
    assert fit(free, every=100_000).errors[-1] == pytest.approx(0.00045, abs=2e-5)


def test_the_local_minimum_has_the_known_curvature():
    setup = curve_recipe()
    trapped = fit(setup)
    task = Task(trapped.network, setup.data, setup.trainer)
    eigenvalues = np.linalg.eigvalsh(finished(hessian(task, task.descent())))
    assert trapped.errors[-1] == pytest.approx(0.364723, abs=1e-6)
    assert eigenvalues[[0, -1]] == pytest.approx([0.0168, 37.6], rel=3e-3)


@pytest.mark.parametrize("key", ["xor", "slow", "unstable", "paralysed", "local-minimum"])
def test_recipes_keep_their_diagnosis_when_disturbed(key):
    setup, random = READY[key].setup(), np.random.default_rng(0)
    for spread, every in [(0, 1), (0, 500)] + [(0.04, 1)] * 5:
        start = setup.start * (1 + random.uniform(-spread, spread, len(setup.start)))
        found = fit(setup.replace(start=start), every=every).diagnosis
        assert found == ("solved" if key == "xor" else key)


def test_an_unfinished_run_is_learning():
    assert fit(xor_recipe().replace(stop=Stop(0.01, 200))).diagnosis == "learning"


def test_without_a_goal_a_negligible_error_is_solved():
    assert fit(xor_recipe().replace(stop=Stop(None, 3000))).diagnosis == "solved"


def test_xors_stalls_are_plateaus():
    setup = xor_recipe().replace(start=None, stop=Stop(0.01, 20_000))
    found = [fit(setup, seed).diagnosis for seed in range(30)]
    assert set(found) == {"solved", "plateau"}


@pytest.mark.parametrize(
    ("expected", "trainer", "spread"),
    [
        ("slow", nn.Backprop(1e-8, "all"), None),
        ("unstable", nn.Backprop(5, loss="cross-entropy"), None),
        ("paralysed", nn.Backprop(0.01, "all"), 2000),
        ("learning", nn.Backprop(0.05), None),
    ],
)
def test_other_networks_are_judged_by_their_measurements(expected, trainer, spread):
    setup = built_in("moons")
    design = setup.design.replace(spread=spread)
    assert (
        fit(setup.replace(design=design, trainer=trainer, stop=Stop(0.01, 300))).diagnosis
        == expected
    )
