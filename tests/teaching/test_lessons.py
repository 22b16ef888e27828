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
from nnstudio.families.layered.analysis.pictures import responses
from nnstudio.families.layered.encoding.weight_cloud import weight_cloud
from nnstudio.families.layered.history import TEST
from nnstudio.families.layered.problems.forecast_verdict import baseline_rmse
from nnstudio.families.layered.temporal.fading import fading
from nnstudio.families.recurrent.edits import set_neurons
from nnstudio.families.recurrent.memory.patterns import stacked
from nnstudio.families.recurrent.two_layer.experiments import (
    comparison_experiment,
    hidden_size_experiment,
)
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

    def expects(self, answer, *intermediates):
        """The checked answer, and the results on the way, are these to four decimals."""
        wanted = [self.step.expects, *(each.answer for each in self.step.intermediates)]
        for expected, value in zip(wanted, (answer, *intermediates), strict=True):
            assert expected.values == pytest.approx(value, abs=6e-5)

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


@check
def tour(letter, weight, xor, _choice):
    pixels = letter.setup.memory.patterns[1].pixels
    assert (letter.setup.start != pixels).mean() == 1 / 4
    assert (
        nn.settle(letter.setup.network, letter.setup.start, nn.Sequential()).state == pixels
    ).all()
    for link in (1, -0.5):
        network = weight.setup.network.replace(weights=[[0, link], [link, 0]])
        assert nn.settle(network, weight.setup.start, nn.Sequential()).state[1] * link > 0
    assert nn.train_setup(xor.setup).fit.diagnosis == "solved"


@check
def perceptron(by_hand, gate, xor):
    assert not by_hand.before.weights.any() and not by_hand.setup.data.rows()[0].any()
    by_hand.expects(by_hand.after.weights, -1)
    assert (gate.end()["diagnosis"], xor.end()["diagnosis"]) == ("solved", "inseparable")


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
        stage.expects(*[stage.after.state] * (i > 0), field)
    table.expects(len(table.attractors()))
    assert third.end()["state"] == third.after.state.tolist()
    third.says(signs(third.after.state))
    assert table.attractors() == [(1, 4), (1, 4)]
    table.says(f"Two: {signs(third.after.state)} and {signs(-third.after.state)}")


@check
def two_cycles(pair, rise, graph, large, goal):
    assert goal.end()["regime"] == "stationary"
    assert settle(goal.setup, dynamics=nn.Synchronous()).period == 2
    rise.expects(energy(rise, rise.after.state))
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
    flip.expects(energy(flip, flip.after.state), (flip.after.state - flip.before.state)[1])
    order.expects(order.end()["state"])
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
    keep.expects(keep.after.state, keep.after.tick.fields[3])
    picture.expects(sum(length > 1 for length, _ in picture.attractors()))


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
    critical.expects((0.97 + 1.03) / 2)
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
    lone.expects(lone.after.tick.probabilities[0], np.exp(-1))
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
def hebbian(hebb, by_hand, oja, sanger):
    assert hebb.end()["diagnosis"] == "unbounded" and hebb.step.expects.right == "1"
    grown = weight_cloud(hebb.last)
    assert grown.lengths[0] > 1e6 and grown.angles[0] < 3
    assert by_hand.after.step.outputs[1] == [2]
    assert by_hand.after.weights[:2] == pytest.approx(by_hand.step.expects.values)
    by_hand.says("({:g}, {:g})".format(*by_hand.after.weights))
    assert oja.end()["diagnosis"] == "solved"
    assert trained(oja, "design.centred", False)["diagnosis"] == "uncentred"
    assert sanger.end()["diagnosis"] == "solved"
    sums = np.abs(sanger.last.network.weights[0].sum(axis=1))
    assert sums[0] > 7.9 and sums[1:].max() < 0.5  # equal weights of length 1 add up to 8


@check
def autoencoder(iris, short, long):
    iris.end()
    codes = iris.last.problem.codes(iris.last.network, iris.setup.data.inputs)
    nearest = np.linalg.norm(codes[:, None] - codes, axis=2).argsort(axis=1)[:, 1]
    assert np.array_equal(nearest < 50, np.arange(150) < 50)
    first, second = short.end(), long.end()
    assert first["compression_ratio"] == short.step.expects.values
    short.says(f"{first['compression_ratio']:.2f}")
    long.says(f"{second['compression_ratio']:.2f}", f"{first['psnr']:.0f} to {second['psnr']:.0f}")
    assert second["diagnosis"] == "minimum"


@check
def widrow_hoff(correction, gate, probability, adaline):
    step = correction.before.step
    assert [*step.outputs[0], *step.targets, *step.outputs[1]] == [-1, -1, -1, 1]
    assert correction.after.weights - correction.before.weights == pytest.approx([0.5, 0.5, -0.5])
    change = correction.after.weights - correction.before.weights
    correction.expects(change, step.targets[0] - step.outputs[1][0])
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
    echo.expects(responses(neuron, 3, 1).impulse)
    end = sunspots.end()
    assert sunspots.setup.design.feedback_delays == 9 and sunspots.setup.preparation.until == 1920
    assert round(end["free_running_test_rmse"] / end["test_rmse"]) == 3
    errors = list(means(nn.delay_experiment(delays.setup), delays)[0].values())
    assert np.diff(errors).argmin() == 0
    for stage in (forced, recurrent):
        first, second = stage.end()["weights"][0][0][1:]
        stage.says(f"{'about' if stage is forced else 'near'} {first:.1f} and {second:.1f}")


@check
def in_time(one, nine, elman, back):
    outcomes = [nn.train_setup(stage.setup) for stage in (one, nine, elman)]
    narrow, wide, remembering = (each.results.rmse(test=True) for each in outcomes)
    assert narrow > baseline_rmse(outcomes[0].results) / 2
    assert nine.setup.sizes[0] == 9 and max(wide, remembering) < 0.75 * narrow
    trained = nn.train_setup(back.setup)
    found = finished(fading(trained.fit.network, trained.results.problem.training, 20))
    assert found.shares[1, -1] < 0.1


@check
def backprop_by_hand(forward, delta, back, update):
    step = delta.after.step
    (_, hidden, outputs), (inner, outer) = step.outputs, step.deltas
    assert forward.after.step.phase == 1 and step.phase == back.after.step.phase == 2
    forward.says(f"u = {step.fields[0][0]:.4f}", *(f"{y:.3f}" for y in (hidden[0], *outputs)))
    delta.says(*(f"{value:.3f}" for value in outer))
    y = round(outputs[0], 4)  # a student has only the digits of the question
    delta.says(f"output, {y}?", f"{(y - 0.01) * y * (1 - y):.3f}.")
    forward.expects(hidden[0], step.fields[0][0])
    delta.expects(outer[0], outputs[0] - 0.01, outputs[0] * (1 - outputs[0]))
    new = update.after.network.weights[1][0, 0]
    update.expects(new, new - 0.4)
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
    valley.says(f"needs {conjugate.epochs[-1]:.0f} epochs", f"needs {marquardt.epochs[-1]:.0f}.")
    assert (np.diff(np.sign(np.diff(plain.path[:10, 0]))) != 0).all()
    assert solvers(large) == {"adaptive-rate", "rprop"} and large.step.expects.right == "1"
    end = adapting.end()
    assert end["diagnosis"] == "solved" and end["epochs"] < 200
    slow = adapting.setup.replace(trainer=nn.Backprop(adapting.setup.trainer.rate, None))
    assert nn.train_setup(slow).fit.errors[3000] > 0.4
    assert np.allclose(stuck.setup.start, 20 * large.setup.start)
    assert solvers(stuck) == {"rprop"} and stuck.step.expects.right == "2"
    lowest = [curve.errors.min() for curve in raced(trapped).curves.values()]
    assert np.allclose(lowest, 0.365, atol=0.002) and trapped.step.expects.right == "1"
    assert all(0 < each.reached < 1 for each in raced(starts).medians().values())


@check
def hidden_layers(encoder, unbiased, spirals):
    assert encoder.setup.sizes == (4, 2, 4) and unbiased.setup.design.bias_mode == "off"
    assert all(stage.end()["diagnosis"] == "solved" for stage in encoder.seeded(6))
    assert all(0.5 < stage.end()["error"] < 0.6 for stage in unbiased.seeded(6))
    assert f"E is the {spirals.setup.trainer.loss}" in spirals.step.text
    assert spirals.setup.sizes[1:3] == (12, 12) and spirals.end()["test_accuracy"] > 0.97


@check
def radial(by_hand, bumps, narrow, growing):
    (response,) = np.exp(-((1 - by_hand.setup.design.centres[1]) ** 2) / (2 * 1.0**2))
    assert by_hand.after.step.outputs[0] == 1 and by_hand.setup.design.width == 1
    assert by_hand.after.step.outputs[1][1] == pytest.approx(response)
    assert by_hand.step.expects.accepts(response, 1e-3)
    by_hand.says(f"{response:.3f}")
    assert bumps.end()["epochs"] == 1 and bumps.engine.verdict().colour == "solved"
    end = narrow.end()
    assert end["diagnosis"] == "too-narrow" and end["training_rmse"] < 1e-9
    narrow.says(f"RMSE is {end['test_rmse']:.2f}")
    assert trained(narrow, "design.width", 0.1)["test_rmse"] < end["test_rmse"] / 10
    growing.says(f"{growing.end()['epochs']} neurons")
    growing.says(f"it takes {trained(growing, 'trainer.mean_error', 0.001)['epochs']}")


@check
def bidirectional(matrix, backwards, names):
    assert (
        matrix.step.expects.accepts(matrix.after.sums(1)[0]) and matrix.after.state("right")[0] == 1
    )
    assert backwards.end()["pair"] == int(backwards.step.expects.right) == 1
    assert "T ↔ H" in backwards.verdict and backwards.setup.cue.side == "right"
    assert names.end()["outcome"] == "recalled" and "Italy ↔ Rome" in names.verdict


@check
def hamming(counting, tie, rivals):
    counting.says("{:g}, {:g}, {:g} and {:g}".format(*counting.before.outputs))
    counting.says("{:g}, {:g}, {:g} and {:g}".format(*counting.after.outputs))
    assert counting.step.expects.accepts(counting.after.outputs)
    assert tie.step.expects.accepts(len(tie.end()["winners"]))
    own, hebb, projection = comparison_experiment(rivals.setup, 0, [0.2]).run().mean[:, 0]
    assert 0.85 < own < 0.95 and hebb < 0.05 and projection < own


@check
def boltzmann(xor, few, sizes):
    assert xor.end()["outcome"] == "solved"
    assert np.allclose(xor.last.machine.probabilities(xor.setup.patterns.pixels), 0.25, atol=0.1)
    few.says(f"{few.end()['divergence']:.2f}")
    assert not few.step.expects.accepts(few.end())
    assert few.step.expects.accepts(xor.end()) and few.setup.replace(hidden=4) == xor.setup
    means = hidden_size_experiment(sizes.setup).run(6).mean[0]
    assert means[:2].min() > 0.1 > means[2:].max()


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


@check
def competition(by_hand, dead, conscience, means):
    assert by_hand.after.step.winner == 1 and by_hand.step.expects.accepts(by_hand.after.weights[1])
    for stage in dead.seeded(3):
        facts = stage.end()
        assert facts["dead_neurons"] and max(facts["hits"]) >= 100
        assert not conscience.step.expects.accepts(facts)
    cured = replace_at(conscience.project, "competitive.rule.conscience", True)
    assert conscience.step.expects.accepts(finished(engine_of(cured).concluding()))
    hits = np.array(means.end()["hits"])  # each cluster has 50 patterns
    assert (hits < 50).sum() >= 2 and hits.max() >= 100


@check
def codebooks(gas, picture, classes):
    assert gas.end()["dead_neurons"] == 0 and classes.end()["test_accuracy"] > 0.9
    (blocks, pixels), neurons = picture.setup.data.inputs.shape, picture.setup.neuron_count
    bits = np.log2(neurons)
    assert picture.step.expects.accepts(bits)
    ratio = 8 * blocks * pixels / (blocks * bits + 8 * neurons * pixels)
    picture.says(f"{blocks:,} blocks", f"{neurons} neurons", f"of {8 * pixels}", f"{ratio:.1f}")


@check
def kohonen(unfolding, twisted, iris, tour):
    assert unfolding.end()["diagnosis"] == tour.end()["diagnosis"] == "organised"
    assert twisted.end()["diagnosis"] == "twisted"
    wider = replace_at(twisted.project, "competitive.rule.radius", 5)
    assert finished(engine_of(wider).concluding())["diagnosis"] == "organised"
    iris.end()
    measures = finished(iris.last.measuring())
    pairs = {frozenset(pair) for pair in measures.classes[iris.setup.grid.links].tolist()}
    assert {1, 2} in pairs and {0, 1} not in pairs and {0, 2} not in pairs


@pytest.mark.parametrize("key", LESSONS)
def test_the_text_tells_the_truth(key):
    project = LESSONS[key].project()
    CHECKS[key](*(Stage(project, index) for index in range(len(project.lesson.steps))))
    for step in project.lesson.steps:
        said = step.answer.split()[0].strip(".,:") if step.answer else ""
        if said in ("Yes", "No") and said in dict(getattr(step.expects, "options", ())).values():
            assert dict(step.expects.options)[step.expects.right] == said


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_is_an_ordinary_project_with_a_thumbnail(key):
    project, file = LESSONS[key].project(), io.BytesIO()
    write_project(project, file)
    file.seek(0)
    assert read_project(file) == project
    assert 0 < thumbnail_path(key).stat().st_size < 30_000
