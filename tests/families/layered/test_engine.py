import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnstudio as nn
from nnstudio.content.learning_projects import READY, built_in, noisy_plant, xor_recipe
from nnstudio.core.engine import Ending
from nnstudio.core.values import replace_at
from nnstudio.core.work import finished
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.history import EPOCH, HIGH, LOW

SETUPS = [
    nn.LearningSetup(),
    nn.LearningSetup(trainer=nn.Backprop(0.5, 3, 0.8, reduction="mean")),
    built_in("encoder-4", "widrow-hoff").replace(trainer=nn.WidrowHoff(0.1, share=0.5)),
    noisy_plant().replace(
        data=nn.built_in_data("plant", 14), trainer=nn.DynamicRule(0.1, 3, "recurrent")
    ),
]


def started(setup, steps=0):
    engine = LearningEngine(setup, 3)
    engine.advance(steps)
    return engine


def judged(engine):
    while engine.judge():
        pass
    return engine.verdict()


@given(st.sampled_from(SETUPS), st.lists(st.integers(1, 40), min_size=1, max_size=8))
def test_slicing_looking_and_going_back_change_nothing(setup, slices):
    sliced = started(setup)
    for steps in slices:
        checkpoint = sliced.checkpoint()
        sliced.advance(steps + 17)
        sliced.restore(checkpoint, setup)
        sliced.advance(steps)
        sliced.frame()
        judged(sliced)
    ours, whole = sliced.frame(), started(setup, sum(slices)).frame()
    np.testing.assert_array_equal(ours.weights, whole.weights)
    np.testing.assert_array_equal(ours.curve, whole.curve)
    np.testing.assert_array_equal(ours.step.share, whole.step.share)


@pytest.mark.parametrize("setup", SETUPS)
def test_the_window_and_python_make_the_same_run(setup):
    setup = replace_at(setup, "stop.epochs", 700)
    engine, fit = started(setup, 10**9), nn.train_setup(setup, 3).fit
    assert engine.ending() is Ending.FINISHED
    assert engine.frame().network == fit.network
    verdict = judged(engine)
    assert verdict.name == fit.diagnosis
    assert str(fit.finding.evidence) in str(verdict.evidence)
    assert str(verdict.advice).startswith(str(fit.finding.advice))


@pytest.mark.parametrize("setup", SETUPS)
def test_worked_steps_add_up_to_the_real_change(setup):
    engine, shares = started(setup), 0
    for _ in range(14):
        engine.advance(3)
        step = engine.frame().step
        shares += step.share
        if step.updated is not None:
            carried = getattr(setup.trainer, "momentum", 0) * step.before.get("changes", 0)
            assert step.updated - step.weights == pytest.approx(shares + carried, abs=1e-14)
            shares = 0


def test_a_stochastic_step_shows_the_draw_that_decided():
    engine = started(READY["stochastic-and"].setup())
    for _ in range(20):
        engine.advance(3)
        step = engine.frame().step
        assert step.chances == pytest.approx(1 / (1 + np.exp(-2 * step.fields[0])))
        assert step.outputs[-1] == np.where(step.chances > step.draws, 1, -1)


def test_a_changed_rate_goes_on_from_the_present_weights():
    engine = started(xor_recipe(0.02), 1200)
    network = engine.frame().network
    assert xor_recipe(2).continues(xor_recipe(0.02))
    engine.retune(xor_recipe(2))
    engine.advance(120)
    expected = nn.train(network, xor_recipe().data, nn.Backprop(2, "all"), 10).network
    assert engine.frame().network == expected
    assert engine.frame().history.marks == (100,)
    assert not xor_recipe(2, 20).continues(xor_recipe(2))


def test_an_overflow_ends_the_run_with_finite_weights():
    engine = started(replace_at(built_in("curve"), "trainer.rate", 50))
    while not engine.ending():
        engine.advance(7)
        assert np.isfinite(engine.frame().network.flat).all()
    assert judged(engine).name == "diverged"
    json.dumps(finished(engine.concluding()), allow_nan=False)


def test_history_is_bounded_and_hides_no_jump():
    setup = replace_at(xor_recipe(30), "stop.epochs", 20_000)
    frame, errors = started(setup, 10**9).frame(), nn.train_setup(setup).fit.errors
    assert len(frame.curve) <= 513 and len(frame.history.path) <= 512
    assert frame.curve[-1, EPOCH] == len(errors) - 1
    assert (frame.curve[:, LOW].min(), frame.curve[:, HIGH].max()) == (errors.min(), errors.max())


def test_the_report_gives_the_outcome():
    report = finished(started(xor_recipe()).concluding())
    assert (report["diagnosis"], report["epochs"], report["training_accuracy"]) == (
        "solved",
        333,
        1,
    )


def test_a_change_of_loss_is_not_overfitting():
    moons = built_in("moons")
    engine = started(replace_at(moons, "trainer.loss", "squared"))
    engine.advance(100 * engine.pace)
    engine.retune(moons)
    for _ in range(4):
        engine.advance(25 * engine.pace)
        assert "Overfitting" not in str(judged(engine).advice)


def test_the_verdict_names_the_last_epoch():
    engine = started(replace_at(built_in("moons"), "stop.epochs", 10), 10**6)
    verdict = judged(engine)
    assert str(verdict.headline) == "Last epoch"
    assert "raise “Last epoch”" in str(verdict.advice)
    assert f"E = {engine.frame().history.recent[-1]:.4g}," in str(verdict.evidence)


def test_within_an_epoch_the_verdict_scores_the_weights_that_the_views_show():
    engine, seen = started(built_in("iris")), set()
    for _ in range(12):
        engine.advance(30)
        counts = [engine.frame().results.confusion(test) for test in (False, True)]
        scores = "{:.1%} right in training, and {:.1%} in the test".format(
            *(c.trace() / c.sum() for c in counts)
        )
        assert scores in str(judged(engine).evidence)
        seen.add(scores)
    assert len(seen) > 3
