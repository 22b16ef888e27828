"""The untouched settings against the better of scikit-learn's MLP and linear model."""

import warnings

import numpy as np
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

import nnstudio as nn
from tests.benchmarks.harness import Row

SEEDS = range(5)
FUNCTIONS = [
    ("sin(t^2 - 2t + 3)", 0, 6, 0.025),
    ("sin(2t)", 0, 6.3, 0.1),
    ("exp(-t) * cos(8t)", 0, 4, 0.02),
    ("1 / (1 + 25t^2)", -1, 1, 0.02),
    ("sin(t) / t", 0.1, 30, 0.1),
    ("sin(5t) + sin(13t) / 2", 0, 6, 0.02),
]


def tables():
    for name in ("diabetes", "wine", "digits", "breast_cancer", "iris"):
        yield name.replace("_", " "), getattr(datasets, f"load_{name}")(return_X_y=True)
    yield "Friedman 1", datasets.make_friedman1(1000, noise=1, random_state=0)
    yield "Friedman 3", datasets.make_friedman3(800, noise=0.1, random_state=0)
    yield "linear", datasets.make_regression(200, 20, n_informative=8, noise=30, random_state=0)
    yield "line", datasets.make_regression(100, 1, noise=20, random_state=0)
    yield "moons", datasets.make_moons(400, noise=0.25, random_state=0)
    three = {"n_informative": 8, "n_classes": 3}
    yield "three classes", datasets.make_classification(1500, 20, **three, random_state=0)


def scores(x, y, setup, seed):
    """Ours and both rivals', trained and tested on the same rows."""
    results = nn.train_setup(setup, seed).results
    train, test = results.problem.training_rows, results.problem.test_rows
    x = StandardScaler().fit(x[train]).transform(x)
    if setup.data.binary:
        rivals = MLPClassifier(random_state=seed), LogisticRegression()
        theirs = [each.fit(x[train], y[train]).score(x[test], y[test]) for each in rivals]
        return results.accuracy(test=True), *theirs
    unit, rivals = y[train].std(), (MLPRegressor(random_state=seed), LinearRegression())
    y = (y - y[train].mean()) / unit
    misses = [each.fit(x[train], y[train]).predict(x[test]) - y[test] for each in rivals]
    return results.rmse(test=True), *(unit * np.sqrt(np.mean(each**2)) for each in misses)


def measure():
    warnings.simplefilter("ignore", ConvergenceWarning)
    for name, (x, y) in tables():
        several = y.dtype.kind == "i" and y.max() > 1
        setup = nn.suited_setup(nn.Dataset(x, np.eye(y.max() + 1)[y] if several else y))
        ours, *theirs = np.mean([scores(x, y, setup, seed) for seed in SEEDS], axis=0)
        if setup.data.binary:
            yield Row(f"Defaults, {name}: accuracy behind", 100 * (max(theirs) - ours), "pts", 2.5)
        else:
            yield Row(
                f"Defaults, {name}: RMSE above", round(100 * (ours / min(theirs) - 1), 2), "%", 8
            )
    for formula, low, high, step in FUNCTIONS:
        data = nn.function_data(formula, low, high, step=step)
        errors = [nn.train_setup(nn.suited_setup(data), s).results.rmse(test=True) for s in SEEDS]
        share = np.median(errors) / (np.ptp(data.targets) / 2)
        yield Row(f"Defaults, {formula}: median RMSE over the amplitude", share, "", 0.05)
