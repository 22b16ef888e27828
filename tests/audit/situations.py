"""Trainings that a student might set up. None is a recipe.

The diagnosis was tuned on `TUNING`. `FRESH` measures it: after tuning on one of those, move it up.
"""

from dataclasses import dataclass, replace

import numpy as np

import nnstudio as nn
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers import GRADIENT_TRAINERS
from tests.audit.sources import Source, classes, clusters, function, logic, process, table

Backprop, WidrowHoff, DynamicRule = nn.Backprop, nn.WidrowHoff, nn.DynamicRule


@dataclass(frozen=True)
class Situation:
    source: Source
    design: Layers | Delays
    trainer: object
    epochs: int = 500
    goal: float | None = 0.01

    def setup(self, data):
        stop = Stop(self.goal, self.epochs)
        return nn.LearningSetup(data, self.design, self.trainer, stop=stop, source=None)


def net(*hidden, f="tanh", out="linear", **more):
    return Layers(hidden, f, out, **more)


def classifier(*hidden, **more):
    return net(*hidden, out="logistic", **more)


def entropic(rate, batch=1, **more):
    return Backprop(rate, batch, loss="cross-entropy", **more)


def wave(x):
    return np.sin(2 * x)


def line(x, y):
    return x - 0.5 * y + 0.4


def ring(x, y):
    return 2.2 - x * x - y * y


S = Situation
XOR, AND = logic(2, lambda x: x.sum() == 1), logic(2, all)
PARITY = logic(3, lambda x: x.sum() % 2)
EQUAL = logic(4, lambda x: (x[:2] == x[2:]).all())
THREE_TO_ONE = table([1] * 4, [1, 1, 1, 0])
WAVE, NOISY_WAVE = function(wave, 60), function(wave, 150, noise=0.2)
PLANE, RING = function(line, 100, 2, 0.3), classes(ring, 200)
OVERLAP, FLIPPED = classes(line, 200, blur=0.8), classes(line, 300, flipped=0.02, gap=0.4)
TRIANGLE = clusters([[0, 1], [1, -1], [-1, -1]], 150, 0.8)
ECHO = process([1.3, -0.7], 300, shocks=0.2)
PLANT = process([1.2, -0.6], 500, drive=0.5, noise=0.2, f=np.tanh)
STOCHASTIC, SIGN = net(out="stochastic"), net(out="sign")

TUNING = {
    "XOR, stochastic neuron": S(XOR, STOCHASTIC, WidrowHoff(0.5), 2000),
    "XOR, stochastic neuron, small rate": S(XOR, STOCHASTIC, WidrowHoff(0.01), 2000),
    "XOR, sign neuron": S(XOR, SIGN, WidrowHoff(0.1)),
    "XOR, Adaline": S(XOR, net(), WidrowHoff(0.1, None)),
    "XOR, one logistic neuron": S(XOR, classifier(), Backprop(0.5), 2000),
    "XOR, equal first weights": S(XOR, classifier(4, spread=0), entropic(0.2, None), 2000),
    "AND, stochastic neuron": S(AND, STOCHASTIC, WidrowHoff(0.5), 2000),
    "AND, sign neuron, tiny rate": S(AND, SIGN, WidrowHoff(1e-5)),
    "AND, no bias": S(AND, classifier(bias_mode="off"), entropic(0.2), 1000),
    "three to one, stochastic": S(THREE_TO_ONE, STOCHASTIC, WidrowHoff(0.002), 2000),
    "three to one, hidden layer": S(THREE_TO_ONE, classifier(5), entropic(0.02), 2000),
    "three to one, large rate": S(THREE_TO_ONE, STOCHASTIC, WidrowHoff(5), 1000),
    "parity, one hidden neuron": S(PARITY, classifier(1), entropic(0.1), 3000),
    "parity, huge weights": S(PARITY, classifier(6, spread=50), Backprop(0.5), 2000),
    "equality, no biases": S(EQUAL, classifier(6, bias_mode="off"), entropic(0.1), 3000),
    "parity, small rate": S(PARITY, classifier(6), entropic(1e-4), 2000),
    "plane, least squares": S(PLANE, net(), WidrowHoff(0.005, None)),
    "plane, collinear": S(function(line, 100, 2, 0.3, repeated=True), net(), Backprop(1e-3, None)),
    "plane, rate over the bound": S(PLANE, net(), WidrowHoff(0.02, None), 40),
    "plane, far over the bound": S(PLANE, net(), WidrowHoff(3.0)),
    "plane, shaken": S(PLANE, net(), WidrowHoff(0.15)),
    "plane, tiny rate": S(PLANE, net(), WidrowHoff(1e-7)),
    "plane, large inputs": S(function(line, 100, 2, 0.3, unit=500), net(), WidrowHoff(0.01)),
    "wave, no hidden layer": S(WAVE, net(), Backprop(0.005)),
    "wave, one hidden neuron": S(WAVE, net(1), Backprop(0.005, None), 5000),
    "wave, linear hidden neurons": S(WAVE, net(6, f="linear"), Backprop(0.01)),
    "wave, stopped too soon": S(WAVE, net(8), Backprop(0.01), 20),
    "wave, momentum of 1": S(WAVE, net(6), Backprop(1e-3, None, 1.0)),
    "wave, logistic output": S(WAVE, classifier(6), Backprop(0.1)),
    "wave, well fitted": S(NOISY_WAVE, net(6), Backprop(0.01), 1500),
    "wave, overfitted": S(function(wave, 15, noise=0.3), net(30), Backprop(0.02), 10_000),
    "wave, large rate": S(NOISY_WAVE, net(8), Backprop(0.25)),
    "noise alone": S(function(lambda x, y: 0 * x, 40, 2, 1.0), net(3), Backprop(0.01), 5000),
    "overlap, stochastic": S(OVERLAP, STOCHASTIC, WidrowHoff(0.005)),
    "overlap, tanh neuron": S(OVERLAP, net(out="tanh"), WidrowHoff(0.002, None)),
    "overlap, Adaline": S(OVERLAP, net(), WidrowHoff(0.002, None)),
    "clear classes, Adaline": S(classes(line, 200, blur=0.1), net(), WidrowHoff(0.002, None)),
    "overlap, sign neuron": S(OVERLAP, SIGN, WidrowHoff(0.1)),
    "overlap, overfitted": S(classes(line, 50, blur=1), classifier(20), entropic(0.05), 3000),
    "2% wrong labels": S(FLIPPED, classifier(), Backprop(0.5)),
    "ring, one neuron": S(RING, classifier(), entropic(0.01)),
    "ring, sign neuron": S(RING, SIGN, WidrowHoff(0.1)),
    "ring, two hidden neurons": S(RING, classifier(2), entropic(0.02), 1500),
    "ring, large gain": S(RING, classifier(8, gain=50), Backprop(0.1)),
    "ring, large inputs": S(classes(ring, 200, unit=1000), classifier(8), Backprop(0.1)),
    "ring, huge rate": S(RING, classifier(8), Backprop(50)),
    "ring, deep and logistic": S(RING, classifier(6, 6, 6, f="logistic"), Backprop(0.02), 300),
    "ring, learnt": S(RING, classifier(8), entropic(0.03)),
    "three classes, softmax": S(TRIANGLE, net(out="softmax"), entropic(0.01, None)),
    "echo, one delay": S(ECHO, Delays(1), DynamicRule(0.005), 200),
    "echo, two delays": S(ECHO, Delays(2), DynamicRule(0.005), 200),
    "echo, unscaled": S(process([1.3, -0.7], 300, shocks=0.2, unit=200), Delays(2), DynamicRule()),
    "plant, recurrent": S(PLANT, Delays(2, output="tanh"), DynamicRule(0.002, 1, "recurrent"), 300),
}


def bump(x):
    return 2 * np.exp(-2 * x * x) - 0.3 * x


def saddle(x, y):
    return x * y


def slope(*x):
    return sum((-1) ** k * each / (k + 1) for k, each in enumerate(x)) + 1


def stripe(x, y):
    return y - 1.2 * np.sin(2 * x)


BUMP, SADDLE = function(bump, 100, noise=0.1), function(saddle, 200, 2, 0.2)
SLOPE, STRIPE = function(slope, 120, 5, 0.5), classes(stripe, 250, blur=0.1)
CHECKS, MAJORITY = classes(saddle, 160, gap=0.1), logic(5, lambda x: x.sum() > 2)
VOTES = table([[0], [0], [0], [1], [1], [1], [1], [1]], [0, 0, 1, 1, 1, 1, 1, 0])
ENCODER, MIXED = table(np.eye(6), np.eye(6)), classes(slope, 300, 4, blur=1)
CORNERS = clusters([[1, 1], [1, -1], [-1, 1], [-1, -1]], 200, 0.6)
SEASON = process([0.2, 0, 0, 0.7], 400, shocks=0.3)
FILTER = process([0.8], 300, drive=1.0, noise=0.1)

FRESH = {
    "checks, stochastic": S(CHECKS, STOCHASTIC, WidrowHoff(0.05)),
    "checks, tanh neuron": S(CHECKS, net(out="tanh"), WidrowHoff(0.01)),
    "checks, sign neuron": S(CHECKS, SIGN, WidrowHoff(1.0, 10)),
    "checks, one hidden neuron": S(CHECKS, classifier(1), Backprop(0.1), 1000),
    "checks, ReLU at a huge rate": S(CHECKS, classifier(6, f="relu"), entropic(3)),
    "checks, huge weights": S(CHECKS, classifier(6, spread=200), Backprop(0.05, 16)),
    "checks, averaged batch": S(CHECKS, classifier(6), Backprop(0.005, None, reduction="mean")),
    "checks, learnt": S(CHECKS, classifier(10), entropic(0.05), 1000, 0.5),
    "equality, sign neuron": S(EQUAL, SIGN, WidrowHoff(0.25)),
    "majority, frozen biases": S(MAJORITY, classifier(3, bias_mode="frozen"), Backprop(0.2), 2000),
    "equality, large gain": S(EQUAL, classifier(6, gain=30), Backprop(0.3), 1000),
    "majority, sign neuron": S(MAJORITY, SIGN, WidrowHoff(0.1)),
    "majority, stochastic": S(MAJORITY, STOCHASTIC, WidrowHoff(0.1), 1000),
    "majority, Adaline": S(MAJORITY, net(), WidrowHoff(0.01, None)),
    "votes, stochastic": S(VOTES, STOCHASTIC, WidrowHoff(0.005), 2000),
    "votes, shaken": S(VOTES, STOCHASTIC, WidrowHoff(0.3), 2000),
    "votes, squared": S(VOTES, classifier(3), Backprop(0.5, None), 2000),
    "encoder, one hidden neuron": S(ENCODER, classifier(1), Backprop(0.5), 3000),
    "encoder, small rate": S(ENCODER, net(3, out="softmax"), entropic(1e-4), 1000),
    "slope, least squares": S(SLOPE, net(), Backprop(0.004, None)),
    "slope, collinear": S(function(slope, 80, 3, 0.2, repeated=True), net(), WidrowHoff(0.002)),
    "slope, no bias": S(SLOPE, net(bias_mode="off"), WidrowHoff(0.002)),
    "slope, shaken": S(SLOPE, net(), WidrowHoff(0.08)),
    "slope, diverging": S(SLOPE, net(4, f="relu"), Backprop(0.5, None)),
    "slope, tanh output": S(SLOPE, net(out="tanh"), Backprop(0.02)),
    "slope, overfitted": S(function(slope, 30, 5, 0.5), net(12), Backprop(0.02), 1000),
    "slope, large inputs": S(function(slope, 120, 3, 0.2, unit=80), net(6), Backprop(0.002)),
    "bump, a line": S(BUMP, net(), WidrowHoff(0.002, None)),
    "bump, one hidden neuron": S(BUMP, net(1, f="logistic"), Backprop(0.02), 2000),
    "bump, well fitted": S(BUMP, net(4), Backprop(0.02), 2000),
    "bump, tiny rate": S(BUMP, net(8), Backprop(2e-6, 10, 0.5)),
    "bump, large momentum": S(BUMP, net(8), Backprop(0.02, 10, 0.99)),
    "bump, overfitted": S(function(bump, 20, noise=0.4), net(12, 12), Backprop(0.02), 5000),
    "saddle, stopped too soon": S(SADDLE, net(10), Backprop(0.003), 15),
    "saddle, two hidden neurons": S(SADDLE, net(2), Backprop(0.005), 1500),
    "saddle, linear hidden neurons": S(SADDLE, net(4, 4, f="linear"), Backprop(0.002)),
    "saddle, whole batch too fast": S(SADDLE, net(10), Backprop(0.01, None)),
    "stripe, one neuron": S(STRIPE, classifier(), entropic(0.005, None), 1000),
    "stripe, learning": S(STRIPE, classifier(8), entropic(0.01), 60),
    "mixed, logistic regression": S(MIXED, classifier(), entropic(0.005)),
    "mixed, stochastic": S(MIXED, net(out="stochastic", gain=2), WidrowHoff(0.001)),
    "5% wrong labels": S(classes(slope, 200, 3, flipped=0.05, gap=0.5), classifier(), Backprop(1)),
    "corners, softmax": S(CORNERS, net(out="softmax"), entropic(0.02)),
    "corners, one hidden neuron": S(CORNERS, net(1, out="softmax"), entropic(0.01), 1000),
    "corners, random groups": S(CORNERS, STOCHASTIC, WidrowHoff(0.01, share=0.5)),
    "season, two delays": S(SEASON, Delays(2), DynamicRule(0.003), 200),
    "season, enough delays": S(SEASON, Delays(5), DynamicRule(0.001, None), 500),
    "season, large rate": S(SEASON, Delays(5), DynamicRule(1.5), 100),
    "filter, recurrent": S(FILTER, Delays(1), DynamicRule(0.001, 1, "recurrent"), 300),
    "filter, tiny rate": S(FILTER, Delays(1), DynamicRule(1e-7), 300),
}


def with_other_trainer(situations, rng):
    """Random settings of a layered network, under one of the trainers beyond plain descent."""
    name, situation = at_random(situations, rng)
    while not isinstance(situation.trainer, Backprop):
        name, situation = at_random(situations, rng)
    old, kind = situation.trainer, GRADIENT_TRAINERS[rng.integers(1, len(GRADIENT_TRAINERS))]
    settings = {"rate": old.rate / 3, "batch": old.batch}
    settings = {name: value for name, value in settings.items() if name in kind.__struct_fields__}
    loss = old.loss if old.loss in kind.losses else "squared"
    return name, replace(situation, trainer=kind(loss=loss, **settings))


def at_random(situations, rng):
    """The data of one of these situations, with settings that nobody chose with care."""

    def one_of(*options):
        return options[rng.integers(len(options))]

    name = one_of(*situations)
    source = situations[name].source
    data, rate = source(rng).data, float(f"{10 ** rng.uniform(-4, 0.3):.1g}")
    batch, epochs = one_of(1, 1, 10, None), one_of(50, 300, 1000)
    if isinstance(data, nn.Series):
        design = Delays(one_of(1, 2, 5), output=one_of("linear", "tanh"))
        trainer = DynamicRule(round(rate / 10, 6), batch, one_of("teacher-forcing", "recurrent"))
    elif rng.random() < 0.25:
        design = net(
            out=one_of("stochastic", "sign", "linear", "tanh") if data.binary else "linear"
        )
        trainer = WidrowHoff(rate, batch)
    else:
        hidden = one_of((), (1,), (3,), (8,), (20,), (6, 6))
        f, out = one_of("tanh", "tanh", "logistic", "relu"), "logistic" if data.binary else "linear"
        design = net(*hidden, f=f, out=out, spread=one_of(None, None, None, 0.1, 10))
        loss = one_of("squared", "cross-entropy") if data.binary else "squared"
        trainer = Backprop(rate, batch, one_of(0, 0, 0.9), loss)
    return name.split(",")[0], Situation(source, design, trainer, epochs)
