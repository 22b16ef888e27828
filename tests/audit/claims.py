"""For each thing that a finding can say, whether it is true of a run."""

import numpy as np
from scipy.optimize import linprog, minimize
from scipy.stats import kendalltau

import nnstudio as nn
from nnstudio.core.values import replace_at
from nnstudio.families.layered.first_network import first_network
from tests.audit.reference import RANGES, reference


def late(run):
    """The typical E at the end of a run, or the cross-entropy where that is what is lowered."""
    if run.fit.overflowed:
        return np.inf
    if run.fit.halted:
        return run.error
    if run.fit.epochs < run.setup.stop.epochs:  # the goal was met
        return 0.0
    if getattr(run.model, "loss", "") == "delta rule" and run.fit.network.output != "sign":
        return run.model.descended(run.weights)
    return np.median(run.fit.errors[-1 - run.fit.epochs // 4 :])


def at_rate(run, factor):
    return replace_at(run.setup, "trainer.rate", factor * run.setup.trainer.rate)


def least(run, reach=None):
    model, w = run.model, run.weights
    bounds = reach and np.column_stack([w - reach, w + reach])
    return minimize(model.descended, w, jac=model.gradient, method="L-BFGS-B", bounds=bounds).fun


def diverged(run):
    ended_early = run.fit.epochs < run.setup.stop.epochs
    return ended_early and not solved(run) and too_fast(run)


def solved(run):
    return run.error < (run.setup.stop.goal or 0.002 * run.model.d.var() * run.model.d.size)


def too_fast(run):
    """Smaller steps end lower."""
    trials = [run.again] + [run.continued] * (not run.fit.overflowed)
    factors = (0.3, 0.03, 1e-3, 1e-6, 1e-9)
    gentler = (trial(at_rate(run, factor)) for factor in factors for trial in trials)
    return any(late(each) < late(run) for each in gentler) or too_much_momentum(run)


def too_much_momentum(run):
    momentum = getattr(run.setup.trainer, "momentum", 0)
    return momentum and late(run.again(replace_at(run.setup, "trainer.momentum", 0))) < late(run)


def unstable(run):
    return (np.diff(run.fit.errors[len(run.fit.errors) // 2 - 1 :]) > 0).any() and too_fast(run)


def paralysed(run):
    model, w = run.model, run.weights
    reachable = model.d.clip(*RANGES.get(run.fit.network.output, (-1, 1)))
    misses = np.abs(model.outputs(w) - reachable).max(axis=1)
    wrong = misses > 0.25 * np.ptp(reachable)
    lengths = np.linalg.norm(model.pattern_gradients(w)[wrong], axis=1)
    return np.median(lengths / misses[wrong]) < 0.02 * run.fit.network.gain and underfits(run)


def minimum(run):
    facts, value = run.fit.finding.evidence.arguments, run.model.descended(run.weights)
    if ("quantity" in facts) != (getattr(run.model, "loss", "") == "delta rule"):
        return False
    if "floor" not in facts:
        return value <= (1 + facts["within"] / 100) * least(run)
    p, d = run.drawn.ideal, run.model.d
    floor = ((p - d) ** 2).sum() / 2
    if run.setup.trainer.loss == "cross-entropy":
        floor = -np.log(np.where(d == 1, p, 1 - p)).sum()
    return np.isclose(float(facts["floor"]), floor, rtol=1e-3) and value < 1.05 * floor


def local_minimum(run):
    return least(run, reach=0.25) > 0.93 * run.error


def has_fallen(run):
    """Beyond chance, in the last half of the run."""
    half = run.fit.errors[len(run.fit.errors) // 2 :]
    return kendalltau(np.arange(len(half)), half, alternative="less").pvalue < 0.001


def learning(run):
    """E has been falling, or goes on to fall, or is sure to reach zero."""
    if has_fallen(run):
        return True
    sure = run.fit.network.output == "sign" and separable(run)
    return sure or late(run.continued(run.setup)) < late(run)


def slow(run):
    faster = (run.continued(at_rate(run, factor)) for factor in (10, 1000))
    return any(late(each) < late(run.continued(run.setup)) for each in faster)


def plateau(run):
    """E has not clearly fallen, and a convex problem is not at its very best."""
    if run.fit.halted:  # a fresh start of the same trainer gets little further
        return run.continued(run.setup).error > 0.9 * run.error
    half = run.fit.errors[-min(2000, run.fit.epochs // 2) :]
    before, after = np.array_split(half, 2)
    slight = before.mean() - after.mean() < 0.05 * before.mean() + after.std()
    stalled = slight or not has_fallen(run)
    network, trainer = run.fit.network, run.setup.trainer
    squares = network.output == "linear" and getattr(trainer, "rule", "") != "recurrent"
    convex = len(network.sizes) == 2 and (squares or trainer.loss == "cross-entropy")
    return stalled and not (convex and run.error < 1.0005 * least(run))


def underfits(run):
    return run.squared_miss(run.drawn.data) > 1.1 * run.noise + 0.02 * run.drawn.data.targets.var()


def only_noise(run):
    return run.squared_miss(run.drawn.data) < 1.2 * run.noise + 0.01 * run.drawn.data.targets.var()


def only_guesses(run):
    return run.squared_miss(run.drawn.data) > 0.8 * run.drawn.data.targets.var(axis=0).mean()


def separable(run):
    x = np.column_stack([run.model.x, np.ones(len(run.model.x))])
    sides = (np.where(d == 1, -1, 1)[:, None] * x for d in run.model.d.T)
    free = (None, None)
    return all(linprog(0 * x[0], side, -np.ones(len(x)), bounds=free).success for side in sides)


def all_right(run):
    return ((run.answers(run.drawn.data) > 0.5) == (run.drawn.data.targets == 1)).all()


def out_of_range(run):
    low, high = RANGES.get(run.fit.network.output, (-1, 1))
    return run.model.d.min() < low or run.model.d.max() > high


def large_inputs(run):
    data = run.drawn.data
    return np.abs(data.values if isinstance(data, nn.Series) else data.inputs).max() > 30


def starts_saturated(run):
    first = first_network(run.setup, run.seed)
    outputs = reference(first, run.problem.training, run.setup.trainer).passed(first.flat)[1][1:]
    ends = zip(first.activations, outputs, strict=True)
    return any(
        (np.abs(2 * y - 1 if name in ("logistic", "softmax") else y) > 0.9).mean() > 0.4
        for name, y in ends
        if name not in ("linear", "relu")
    )


def shaken(run):
    """Far smaller steps keep E still."""
    calm, last = run.continued(at_rate(run, 0.01)), run.fit.epochs // 4
    return calm.fit.errors[-last:].std() < run.fit.errors[-last:].std() / 2


def nothing(run):
    """The words name no cause."""
    return True


# By the name of a diagnosis, and the key of a remark or a remedy.
CLAIMS = {
    "diverged": diverged,
    "solved": solved,
    "unstable": unstable,
    "paralysed": paralysed,
    "minimum": minimum,
    "local-minimum": local_minimum,
    "learning": learning,
    "slow": slow,
    "plateau": plateau,
    "underfitting": underfits,
    "noise": only_noise,
    "guessing": only_guesses,
    "inseparable": lambda run: not separable(run),
    "halted": lambda run: run.fit.errors[-1] == run.fit.errors[-2],
    "all-right": all_right,
    "spare-weights": lambda run: 5 * len(run.weights) > run.model.d.size,
    "little-left": nothing,
    "other-starts": nothing,
    "": nothing,
    "go-on": nothing,
    "lower-rate": too_fast,
    "lower-momentum": too_much_momentum,
    "raise-rate": slow,
    "calmer-rate": shaken,
    "scale-inputs": large_inputs,
    "scale-targets": out_of_range,
    "linear-output": out_of_range,
    "smaller-weights": starts_saturated,
    "larger-weights": lambda run: run.setup.design.spread < 0.3,
    "teacher-forcing": lambda run: run.drawn.data.drive is None and underfits(run),
    "lower-gain": starts_saturated,
    "unequal-weights": lambda run: run.setup.design.spread == 0,
    "train-biases": lambda run: run.setup.design.bias_mode != "trained",
    "nonlinear-hidden": lambda run: run.setup.design.hidden == "linear" and underfits(run),
    "hidden-layer": underfits,
    "steeper-hidden": underfits,
    "more-neurons": underfits,
    "better-trainer": underfits,
    "smaller-numbers": lambda run: run.fit.overflowed,
    "more-delays": underfits,
}
