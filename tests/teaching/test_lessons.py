"""Every step of every lesson is run, and what its text claims is checked.

A check is named after its lesson, and takes one `Stage` for each step. `says` ties the numbers
that were computed to the words on screen.
"""

import copy
import io
import itertools

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.values import replace_at
from nnstudio.core.work import finished
from nnstudio.families import FAMILIES
from nnstudio.families.layered.history import TEST
from nnstudio.families.layered.pictures import responses
from nnstudio.families.recurrent.edits import set_neurons
from nnstudio.families.recurrent.memory.patterns import stacked
from nnstudio.project.file import read_project, write_project
from nnstudio.teaching.gallery import LESSONS, thumbnail_path
from nnstudio.teaching.lesson_edits import at_step

CHECKS = {}


def engine_of(project):
    return FAMILIES[project.workspace].engine_type(project.setup, project.seed)


class Stage:
    """A step's scene, as it is set and after the step has played."""

    def __init__(self, project, index):
        self.project, self.step = at_step(project, index), project.lesson.steps[index]
        self.setup = getattr(self.project, self.project.workspace)
        self.options = next(iter(self.project.layout.options.values()), {})
        self.engine = engine_of(self.project)
        self.engine.advance(self.step.scene.position)
        self.before = self.engine.frame()
        self.engine.advance(self.step.play or 0)
        self.after = self.engine.frame()

    def says(self, *phrases):
        text = " ".join((self.step.text, self.step.question, self.step.answer))
        text = text.replace("\u00a0", " ")
        for phrase in phrases:
            assert str(phrase).replace("-", "−") in text

    def seeded(self, count):
        """The step again under each of several seeds, as the dice would give it."""
        for seed in range(count):
            stage = copy.copy(self)
            stage.project = self.project.replace(seed=seed)
            stage.engine = engine_of(stage.project)
            yield stage

    def end(self):
        facts = finished(self.engine.concluding())
        self.last, self.verdict = self.engine.frame(), str(self.engine.verdict().evidence)
        return facts

    def run(self, sweeps, seed=None, every=1):
        s, seed = self.setup, self.project.seed if seed is None else seed
        project = self.project.replace(seed=seed)
        if s.annealing.sweeps:
            engine = engine_of(project)
            engine.advance(sweeps * s.network.size)
            return engine.frame().state
        return nn.simulate(s.network, s.start, s.dynamics, duration=sweeps, every=every, seed=seed)

    def attractors(self):
        found = nn.state_space(self.setup.network, self.setup.dynamics).attractors
        return sorted((len(each.states), each.basin_size) for each in found)

    @property
    def patterns(self):
        return stacked(self.setup.memory.patterns, self.setup.network.size)

    def stable(self):
        fields = self.patterns @ self.setup.network.weights
        return int((fields * self.patterns >= -1e-9).all(axis=1).sum())


def check(function):
    CHECKS[function.__name__.replace("_", "-")] = function
    return function


def signs(state):
    return "(" + ", ".join(f"{x:+.0f}" for x in state) + ")"


def energy(stage, state):
    network = stage.setup.network
    return -state @ network.weights @ state / 2 - network.bias @ state


def settle(setup, **changes):
    setup = setup.replace(**changes)
    return nn.settle(setup.network, setup.start, setup.dynamics)


def trained(stage, path, value):
    project = replace_at(stage.project, f"learning.{path}", value)
    return finished(engine_of(project).concluding())


def means(experiment, stage):
    outcome = experiment.run(stage.options.get("repeats", 20), stage.project.seed)
    return [dict(zip(outcome.values.tolist(), row, strict=True)) for row in outcome.mean]


@check
def by_hand(first, second, third, table):
    first.says(signs(first.before.state))
    for i, stage in enumerate((first, second, third)):
        field = stage.setup.network.weights[i] @ stage.before.state
        assert stage.after.active.tolist() == [i] and stage.after.state[i] == np.sign(field)
        verb = "stays at" if stage.before.state[i] == np.sign(field) else "flips to"
        stage.says(f"= {field:g}, so it {verb} {np.sign(field):+g}")
    assert third.end()["state"] == third.after.state.tolist()
    third.says(signs(third.after.state))
    assert table.attractors() == [(1, 4), (1, 4)]
    table.says(f"Two: {signs(third.after.state)} and {signs(-third.after.state)}")


@check
def two_cycles(pair, rise, graph, large):
    assert pair.run(2).states.tolist() == [[1, -1], [-1, 1], [1, -1]]
    old, new = rise.before.state, rise.after.state
    rise.says(f"E = {energy(rise, old):g}", f"to {energy(rise, new):g}", signs(old), signs(new))
    assert graph.attractors() == [(1, 2), (1, 2), (2, 4)]
    assert len(nn.state_space(graph.setup.network, nn.Sequential()).attractors) == 2
    assert large.end()["period"] == 2
    x, weights = large.run(40).states, large.setup.network.weights
    falls = np.diff(-np.einsum("ti,ij,tj->t", x[1:], weights, x[:-1]))
    assert falls.max() < 1e-9
    assert np.array_equal(np.abs(falls) < 1e-9, (x[2:] == x[:-2]).all(axis=1))
    large.says(f"Many: {(x[-1] != x[-2]).sum()} in this network")


@check
def settling(flip, large, order, self_link):
    assert energy(flip, flip.before.state) == 0 and flip.after.tick.fields.tolist() == [-3]
    flip.says(f"falls to {energy(flip, flip.after.state):g}")
    assert large.end()["regime"] == "stationary"
    assert np.diff(large.run(20, every=0.01).energy).max() < 1e-9
    order.says("ends at " + signs(settle(order.setup, dynamics=nn.Sequential()).state))
    order.says("At " + signs(order.end()["state"]))
    assert self_link.setup.network.matrix.symmetric
    assert self_link.run(6).states[:, 0].tolist() == [1, -1, 1, -1, 1, -1, 1]


@check
def parallel(blocks, side_by_side, unlinked, average):
    assert blocks.setup.network.matrix.symmetric and side_by_side.setup == blocks.setup
    blocks.says(f"it is {blocks.end()['period']:g} sweeps")
    assert settle(blocks.setup, dynamics=nn.Sequential()).regime == "stationary"
    assert (settle(blocks.setup, dynamics=nn.Synchronous()).period or 1) <= 2
    assert {length for length, _ in unlinked.attractors()} == {1} and unlinked.end()["transient"]
    (share,) = means(nn.block_size_experiment(64, [32, 64]), average)
    assert 0.01 < share[32] < 0.07 and 0.4 < share[64] < 0.6


@check
def ties(keep, up, picture):
    assert np.flatnonzero(keep.after.tick.fields == 0).tolist() == [3]
    keep.says(signs(keep.before.state), signs(keep.after.state))
    assert keep.end()["regime"] == "stationary" and up.end()["regime"] == "periodic"
    up.says(signs(up.run(1).states[1]))
    assert [length for length, _ in keep.attractors()] == [1, 1, 2, 2, 2]
    ((_, basin),) = [each for each in picture.attractors() if each[0] > 1]
    picture.says(f"One, and {basin} of the 16")


@check
def four_regimes(low, quasi, periodic, chaotic, diagram, sequential):
    ends = [stage.end() for stage in (low, quasi, periodic, chaotic)]
    assert [end["regime"] for end in ends] == [
        "stationary",
        "quasi-periodic",
        "periodic",
        "chaotic",
    ]
    exponents = [end["lyapunov"][0] for end in ends]
    assert abs(exponents[1]) < 0.005 and exponents[2] < -0.1 and 7 < np.log(10) / exponents[3] < 8
    periodic.says(f"cycle of {ends[2]['period']:g} sweeps")
    chaotic.says(f"λ ≈ {exponents[3]:.1f}")
    assert diagram.setup == chaotic.setup and sequential.setup.network == chaotic.setup.network
    assert sequential.end()["regime"] == "stationary"


@check
def continuous_time(one, two, critical, stepped):
    for start in ([0.9, -0.4], [-2, -1], [1, 2]):
        assert np.abs(settle(one.setup, start=np.array(start)).state).max() < 1e-3
    for side in (1, -1):
        u = settle(two.setup, start=side * two.setup.start).state
        two.says(*(f"{y:+.3f}" for y in 2 / np.pi * np.arctan(np.pi * 1.4 * u / 2)))
    below, above = (settle(set_neurons(critical.setup, gain=g)).state[0] for g in (0.97, 1.03))
    assert abs(below) < 1e-2 and above > 0.1
    assert stepped.end()["period"] == 2


@check
def asymmetry(chase, ring, calm, sine):
    assert len(np.unique(chase.run(4, every=0.5).states, axis=0)) == 4
    assert ring.end()["regime"] == "periodic" and calm.end()["regime"] == "stationary"
    regimes = [settle(set_neurons(calm.setup, gain=gain)).regime for gain in (1.9, 2.1)]
    assert regimes == ["stationary", "periodic"]
    assert sine.setup.network.matrix.symmetric and sine.end()["regime"] == "chaotic"
    ring.says(f"at gain {ring.setup.network.gain:g}")
    sine.says("Symmetry alone is not enough")
    assert "sufficient" not in calm.step.answer


@check
def recall(hebb, noisy, half, noise):
    x = hebb.patterns
    assert np.allclose(hebb.setup.network.weights, (x.T @ x - 3 * np.eye(100)) / 100)
    assert hebb.stable() == 3
    agreements = (x[:, :, None] == x[:, None, :]).sum(axis=0)
    links = ~np.eye(100, dtype=bool)
    assert np.array_equal((hebb.setup.network.weights > 0)[links], (agreements >= 2)[links])
    hebb.says("two pixels agree in most patterns")
    noisy.says(
        f"{(noisy.setup.start != x[1]).sum()} of its",
        f"T. Its overlap climbs from {noisy.setup.start @ x[1] / 100}",
    )
    noisy.end(), half.end()
    assert "is the stored pattern “T”" in noisy.verdict
    assert "is the stored pattern “X”" in half.verdict
    setup = noise.setup
    success = means(nn.recall_experiment(setup.network, x, dynamics=setup.dynamics), noise)[0]
    shares = list(success.values())
    assert shares[2] >= 0.95 and shares[5] < 0.3


@check
def spurious(inverse, mixture, warm, projection):
    x = inverse.patterns
    inverse.says(f"{(inverse.setup.start != x[0]).sum()} of its")
    assert inverse.end()["state"] == (-x[0]).tolist()
    for stage in (mixture, projection):
        assert stage.end()["state"] == np.sign(x.sum(axis=0)).tolist()
    assert all(energy(mixture, mixture.setup.start) > energy(mixture, letter) for letter in x)
    for seed in range(6):
        overlaps = warm.run(3000, seed).states[30:] @ x.T / 100
        assert len(set(overlaps.argmax(axis=1))) == 1
        usual = np.sort(np.abs(overlaps.mean(axis=0)))
        assert usual[2] > 0.85 and usual[1] < 0.35


@check
def capacity(six, correlated, projection, random):
    x, names = six.patterns, [pattern.name for pattern in six.setup.memory.patterns]
    k = x[names.index("K")]
    assert six.stable() == 3 and six.setup.start.tolist() == k.tolist() != six.end()["state"]
    correlated.says(f"K and L share {(k == x[names.index('L')]).sum()} of")
    assert np.abs(six.setup.network.weights @ k - (x @ k / 100) @ x).max() < 0.061
    nine = projection.patterns
    assert projection.stable() == len(nine) == 9 and projection.end()["state"] == k.tolist()
    assert (nine @ nn.store(nine, rule="hebb").weights * nine >= -1e-9).all(axis=1).sum() == 1
    expected = np.linalg.pinv(nine) @ nine
    assert np.allclose(projection.setup.network.weights, expected - np.diag(expected.diagonal()))
    assert "patterns" not in projection.project.layout.views  # it says which are stable
    hebb, storkey, *best = means(nn.capacity_experiment(100, [25, 50]), random)
    assert hebb[25] < 0.5 < storkey[25] and storkey[50] < min(rule[50] for rule in best) - 0.2


@check
def stochastic(lone, firing, gibbs, peretto):
    lone.says(f"{1 / (1 + np.exp(-1)):.3f}", f"{lone.after.tick.probabilities[0]:.3f}")
    assert firing.setup.design.output == "stochastic"
    coin, sign = nn.firing_frequencies([-1, 1], [1e-3, 50], 2000, 0).frequency
    assert np.abs(coin - 0.5).max() < 0.04 and sign.tolist() == [0, 1]
    states = np.array(list(itertools.product([-1, 1], repeat=3)))
    chances = np.exp([-energy(gibbs, state) for state in states])
    chances /= chances.sum()
    turns, together = (
        (stage.run(100_000).states[:, None] == states).all(axis=2).mean(axis=0)
        for stage in (gibbs, peretto)
    )
    assert np.abs(turns - chances).max() < 0.01
    gibbs.says(f"lowest at {signs(states[chances.argmax()])}", f"only {chances.max():.0%}")
    gibbs.says("an order that does not depend on the state")
    gibbs.setup = gibbs.setup.replace(dynamics=nn.Sequential("by-output"))
    by_output = (gibbs.run(100_000).states[:, None] == states).all(axis=2).mean(axis=0)
    assert np.abs(by_output - chances).max() > 0.02
    peretto.says(f"{signs(states[2])} goes from {turns[2]:.0%} of the visits to {together[2]:.0%}")


@check
def temperature(hot, cold, frost, annealed):
    assert abs(hot.run(200).states[50:].mean()) < 0.05
    order = cold.run(100).energy / cold.setup.network.size
    assert abs(order[0]) < 0.2 and order[-1] < -1.6
    cold.says(f"{np.log(1 + np.sqrt(2)) / 2:.2f}")  # Onsager's critical point
    frost.says(f"In this run it is at E ≈ {frost.run(40).energy[-1]:.0f}")
    lower = [
        energy(annealed, annealed.run(320, seed)) < frost.run(320, seed).energy[-1] - 0.5
        for seed in range(8)
    ]
    assert lower[0] and sum(lower) > 4


@check
def widrow_hoff(correction, gate, probability, adaline):
    step = correction.before.step
    assert [*step.outputs[0], *step.targets, *step.outputs[1]] == [-1, -1, -1, 1]
    assert correction.after.weights - correction.before.weights == pytest.approx([0.5, 0.5, -0.5])
    assert step.phase == 2  # the draw that the text speaks of is on show
    correction.says("η times its input x times the error", f"η = {gate.setup.trainer.rate}")
    for stage in gate.seeded(6):
        end = stage.end()
        assert (end["diagnosis"], end["training_accuracy"]) == ("solved", 1)
    assert probability.after.step.chances[0] == pytest.approx(0.75, abs=0.02)
    for stage in probability.seeded(6):
        stage.end()
        field = stage.last.weights[0] * stage.setup.data.inputs[0, 0]
        assert 1 / (1 + np.exp(-2 * field)) == pytest.approx(0.75, abs=0.02)
    x = adaline.before.problem.training.inputs
    x = np.column_stack([x, np.ones(len(x))])
    adaline.says(f"λ is {np.linalg.eigvalsh(x.T @ x).max():.0f}")
    assert adaline.end()["error"] > 1e50 and trained(adaline, "trainer.rate", 0.013)["error"] < 4


@check
def feedback(echo, sunspots, delays, forced, recurrent):
    neuron = echo.before.network
    echo.says("{:g}, {:g} and {:g}".format(*responses(neuron, 3, 1).impulse))
    end = sunspots.end()
    assert sunspots.setup.design.feedback_delays == 9 and sunspots.setup.preparation.until == 1920
    assert round(end["free_running_test_rmse"] / end["test_rmse"]) == 3
    errors = list(means(nn.delay_experiment(delays.setup), delays)[0].values())
    assert np.diff(errors).argmin() == 0
    for stage in (forced, recurrent):
        first, second = stage.end()["weights"][0][0][1:]
        stage.says(f"{'about' if stage is forced else 'near'} {first:.1f} and {second:.1f}")


@check
def backprop_by_hand(forward, delta, back, update):
    step = delta.after.step
    (_, hidden, outputs), (inner, outer) = step.outputs, step.deltas
    assert forward.after.step.phase == 1 and step.phase == back.after.step.phase == 2
    forward.says(f"u = {step.fields[0][0]:.4f}", *(f"{y:.3f}" for y in (hidden[0], *outputs)))
    delta.says(*(f"{value:.3f}" for value in outer))
    y = round(outputs[0], 4)  # a student has only the digits of the question
    delta.says(f"output, {y}?", f"{(y - 0.01) * y * (1 - y):.3f}.")
    back.says(f"δ is {inner[0]:.4f}", "its own slope")
    update.says(f"{update.after.network.weights[1][0, 0]:.3f}")
    update.says("from {:.3f} to {:.3f}".format(*update.after.history.recent))


@check
def xor(line, hidden, trials):
    for stage in line.seeded(6):
        stage.says(f"E = {stage.end()['error']:.3g}")
        assert np.abs(nn.predict(stage.last.network, line.setup.data.inputs) - 0.5).max() < 0.01
    hidden.says("From these first weights")
    hidden.says(f"0.01 at epoch {hidden.end()['epochs']}")
    hidden.says(f"still {trained(hidden, 'stop.epochs', 100)['error']:.2f}")
    (success,) = means(nn.hidden_experiment(trials.setup, [2, 6]), trials)
    assert 0 < success[2] < success[6]


@check
def rate(small, large, momentum, trials):
    small.says(f"E is {small.end()['error']:.3f}")
    small.says(f"in {trained(small, 'trainer.rate', 2)['epochs']} epochs")
    assert large.end()["diagnosis"] == "unstable"
    end = momentum.end()
    assert end["diagnosis"] == "solved" and end["epochs"] < 100
    success = list(means(nn.rate_experiment(trials.setup), trials)[0].values())
    assert success[0] == success[-1] == 0 and max(success) > 0.5


@check
def paralysis(stuck, faster, small):
    assert np.allclose(stuck.setup.start, 20 * small.setup.start)
    assert faster.setup.trainer.rate == 50 * stuck.setup.trainer.rate
    for end in (stuck.end(), faster.end()):
        assert (end["diagnosis"], end["training_accuracy"]) == ("paralysed", 0.5)
        assert end["error"] == pytest.approx(1, abs=1e-3)
    assert small.end()["diagnosis"] == "solved"


@check
def local_minimum(trapped, free, plateau):
    end = trapped.end()
    assert (end["diagnosis"], end["epochs"]) == ("local-minimum", 100_000)
    trapped.says(f"E = {end['error']:.3f}")
    assert free.setup.replace(start=None) == trapped.setup.replace(start=None)
    assert free.end()["error"] < 0.01
    assert plateau.before.epoch == 2000 and plateau.before.history.recent[-1] > 0.48
    assert plateau.end()["diagnosis"] == "solved"


def raced(stage):
    options = stage.options
    return nn.race(stage.setup, options["trainers"], options["seeds"], rate=options.get("rate"))


def solvers(stage):
    return {key for key, curve in raced(stage).curves.items() if curve.errors[-1] < 0.01}


@check
def better_trainers(valley, large, adapting, stuck, trapped, starts):
    plain, conjugate, marquardt = raced(valley).curves.values()
    valley.says(f"{conjugate.epochs[-1]:.0f} epochs and {marquardt.epochs[-1]:.0f}.")
    assert (np.diff(np.sign(np.diff(plain.path[:10, 0]))) != 0).all()
    assert solvers(large) == {"adaptive-rate", "rprop"} and large.step.expects.right == "1"
    end = adapting.end()
    assert end["diagnosis"] == "solved" and end["epochs"] < 200
    slow = adapting.setup.replace(trainer=nn.Backprop(adapting.setup.trainer.rate, None))
    assert nn.train_setup(slow).fit.errors[3000] > 0.4
    assert np.allclose(stuck.setup.start, 20 * large.setup.start)
    assert solvers(stuck) == {"rprop"} and stuck.step.expects.right == "2"
    ends = [curve.errors[-1] for curve in raced(trapped).curves.values()]
    assert np.allclose(ends, 0.365, atol=0.002) and trapped.step.expects.right == "1"
    assert all(0 < each.reached < 1 for each in raced(starts).medians().values())


@check
def hidden_layers(encoder, unbiased, spirals):
    assert encoder.setup.sizes == (4, 2, 4) and unbiased.setup.design.bias_mode == "off"
    assert all(stage.end()["diagnosis"] == "solved" for stage in encoder.seeded(6))
    assert all(0.5 < stage.end()["error"] < 0.6 for stage in unbiased.seeded(6))
    assert f"E is the {spirals.setup.trainer.loss}" in spirals.step.text
    assert spirals.setup.sizes[1:3] == (12, 12) and spirals.end()["test_accuracy"] > 0.97


@check
def real_data(iris, outputs, longer, digits):
    for stage in iris.seeded(6):
        stage.says(f"After {stage.end()['epochs']} epochs")
        confusion = stage.last.results.confusion(test=True)
        assert confusion[0, 1:].sum() == confusion[1:, 0].sum() == 0
        assert confusion.sum() - confusion.trace() <= 3
    setup = outputs.setup
    assert (setup.design.output, setup.trainer.loss) == ("softmax", "cross-entropy")
    outputs.end()
    early = outputs.last.curve[:, TEST]
    assert early[-1] < 1.2 * early.min()  # or the next step's answer would be on show
    for stage in longer.seeded(3):
        stage.end()
        tests = stage.last.curve[:, TEST]
        assert stage.last.curve[tests.argmin(), 0] < 300 and tests[-1] > 2 * tests.min()
    assert digits.end()["test_accuracy"] > 0.95


@pytest.mark.parametrize("key", LESSONS)
def test_the_text_tells_the_truth(key):
    project = LESSONS[key].project()
    CHECKS[key](*(Stage(project, index) for index in range(len(project.lesson.steps))))


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_is_an_ordinary_project_with_a_thumbnail(key):
    project, file = LESSONS[key].project(), io.BytesIO()
    write_project(project, file)
    file.seek(0)
    assert read_project(file) == project
    assert 0 < thumbnail_path(key).stat().st_size < 30_000
