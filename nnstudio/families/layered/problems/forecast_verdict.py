"""What a forecast is worth: against the baseline, and running free. It reports, and never advises,
since it may be of the test part."""

from dataclasses import replace

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Joined, Message
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.problems.base import Results, root_mean_square

CLEARLY_BETTER = 0.95  # of the baseline's RMSE. Chance alone comes nearer than this
_FAR_OUT = 2  # times the range of the series, beyond its ends
_MOST_MISSED = 0.5  # of the series' variance, by a free run that has an input to follow


def blows_up(outputs: Floats, values: Floats) -> bool:
    room = _FAR_OUT * (np.ptp(values) or max(1.0, abs(values.flat[0])))
    return not ((values.min() - room <= outputs) & (outputs <= values.max() + room)).all()


def judged_rows(results: Results) -> np.ndarray:
    """The test part or, with none, the training part. They have a forecast and a baseline."""
    rows = results.rows(test=bool(len(results.rows(True))))
    return rows[(rows >= results.lag) & ~np.isnan(results.problem.baseline()[rows, 0])]


def baseline_rmse(results: Results) -> float:
    return root_mean_square((results.problem.baseline() - results.targets)[judged_rows(results)])


def with_forecast(verdict: Verdict, results: Results, ended: bool, driven: bool) -> Verdict:
    """It stays green only if the baseline is beaten, and the free run keeps near the series.

    Noise or chaos alone leads a free run astray, so only one that is `driven` has to follow it.
    """
    assert results.free is not None
    if not len(rows := judged_rows(results)):
        return verdict
    baseline, faults = baseline_rmse(results), []
    error = root_mean_square((results.outputs - results.targets)[rows])
    told = Message("Repeating the last value gives {rmse}.", rmse=number_text(baseline, 3))
    verdict = replace(verdict, evidence=Joined(verdict.evidence, told))
    if not error < baseline:
        faults.append(Message("The forecast does not beat this baseline."))
    elif not error < CLEARLY_BETTER * baseline:
        faults.append(Message("The forecast is hardly better than this baseline."))
    free = root_mean_square((results.free - results.targets)[rows])
    if blows_up(results.free[rows], results.targets):
        faults.append(Message("Running free, the forecast diverges from the series."))
    elif not faults and not free < baseline:
        # The baseline is told each true value, so a good free run may well lose to it.
        if driven and free**2 > _MOST_MISSED * results.targets[rows].var():
            faults.append(
                Message(
                    "Running free, the forecast is worse than this baseline, and misses over half "
                    "of the series' variance."
                )
            )
        else:
            told = Message("The free run does not beat that.")
            verdict = replace(verdict, evidence=Joined(verdict.evidence, told))
    green = (verdict.colour or verdict.name) == "solved"
    if not (faults and (ended or green)):
        return verdict
    colour = "plateau" if green else verdict.colour
    return replace(
        verdict,
        advice=Joined(*faults, *[verdict.advice] * bool(verdict.advice.template)),
        colour=colour,
    )


def filter_summary(results: Results) -> Message:
    rows = results.rows(test=bool(len(results.rows(True))))
    rows = rows[rows >= results.lag]
    left = root_mean_square((results.targets - results.outputs)[rows])
    return Message(
        "The series has a standard deviation of {before}. After the filter's output is "
        "subtracted, its root mean square is {after}.",
        before=number_text(float(results.targets[rows].std()), 3),
        after=number_text(left, 3) if np.isfinite(left) else "∞",
    )
