"""Each part's scores, beside those of a baseline that has learnt nothing."""

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import Message
from nnstudio.families.layered.problems.base import ROUNDING, Results, root_mean_square

_MOST_NAMED = 50  # targets or classes

Score = tuple[Message, list[float], bool]  # its name, a value for each part, and whether a share


def parts_of(results: Results) -> list[tuple[Message, Integers]]:
    problem = results.problem
    parts = [
        (Message("Training"), problem.training_rows),
        (Message("Validation"), problem.validation_rows),
        (Message("Test"), problem.test_rows),
    ]
    return [(name, rows) for name, rows in parts if len(rows)]


def scores(results: Results) -> list[Score]:
    """A score that a part leaves undefined is NaN."""
    parts = [rows for _, rows in parts_of(results)]
    baseline = Results(results.problem, results.problem.baseline())
    if results.problem.data.binary:
        return _of_classes(results, baseline, parts)
    return _of_numbers(results, baseline, parts)


def _of_classes(results: Results, baseline: Results, parts: list[Integers]) -> list[Score]:
    found: list[Score] = [
        (name, [each.accuracy_of(rows) for rows in parts], True)
        for name, each in [
            (Message("Accuracy"), results),
            (Message("Accuracy of the baseline"), baseline),
        ]
    ]
    if results.labels is None:
        return found
    counts = np.array([results.confusion_of(rows) for rows in parts])
    right = np.diagonal(counts, axis1=1, axis2=2)
    precision, recall = right / counts.sum(axis=1), right / counts.sum(axis=2)
    for k, name in enumerate(results.problem.data.class_labels[:_MOST_NAMED]):
        found.append((Message("Precision: {name}", name=name), precision[:, k].tolist(), True))
        found.append((Message("Recall: {name}", name=name), recall[:, k].tolist(), True))
    return found


def _of_numbers(results: Results, baseline: Results, parts: list[Integers]) -> list[Score]:
    forecast = ~np.isnan(baseline.outputs[:, 0])
    forecast[: results.lag] = False  # the first values of a series have none
    parts = [rows[forecast[rows]] for rows in parts]
    targets, found = results.targets, list[Score]()
    names = results.problem.data.headers[-targets.shape[1] :]
    for k, target in enumerate(names[:_MOST_NAMED]):
        wanted = [targets[rows, k] for rows in parts]
        ours, theirs = (
            [each.outputs[rows, k] - targets[rows, k] for rows in parts]
            for each in (results, baseline)
        )
        rounding = ROUNDING * np.ptp(targets[:, k])
        ours = [np.where(np.abs(misses) < rounding, 0, misses) for misses in ours]
        for name, values in [
            (Message("RMSE"), map(root_mean_square, ours)),
            (Message("RMSE of the baseline"), map(root_mean_square, theirs)),
            (Message("MAE"), map(mean_size, ours)),
            (Message("MAE of the baseline"), map(mean_size, theirs)),
            (Message("R²"), map(determination, ours, wanted)),
        ]:
            named = Message("{score}: {name}", score=name, name=target) if names[1:] else name
            found.append((named, list(values), False))
    return found


def mean_size(misses: Floats) -> float:
    return float(np.abs(misses).mean()) if len(misses) else np.nan


def determination(misses: Floats, targets: Floats) -> float:
    if len(targets) < 2 or not np.ptp(targets):
        return np.nan
    return float(1 - np.square(root_mean_square(misses) / targets.std()))
