"""Which diagnosis applies: the first whose evidence is there."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.messages import Message, Plural
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis import advice
from nnstudio.families.layered.diagnosis.autoencoder import (
    as_good_as_possible,
    with_principal_error,
)
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.finding import Finding
from nnstudio.families.layered.diagnosis.measurements import nearest_minimum, saturated_patterns
from nnstudio.families.layered.diagnosis.mistakes import by_mistakes
from nnstudio.families.layered.diagnosis.remarks import remarks
from nnstudio.families.layered.layer_objective import LayerObjective
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.remedy import no_remedy
from nnstudio.families.layered.temporal.remedies import in_time

_NEGLIGIBLE = 2e-3  # of the error of guessing
_USEFUL_PACE = 3e-5  # the part of E that an epoch removes
_BRISK_PACE = 1e-3
_FAR_BELOW = 0.05  # of the largest stable rate
_VANISHED = 0.01  # a pattern's gradient, for each unit by which it is wrong
# The part by which E may be above a minimum. Sampled updates hover about one, and never rest on it.
_AT_REST, _HOVERING = 1e-3, 0.04


def diagnose(case: Case) -> Work[Finding]:
    if case.overflow is not None:
        return Finding("diverged", case.overflow_words, (yield from advice.for_instability(case)))
    if case.task.trainer.counts_mistakes:
        return (yield from by_mistakes(case))
    if best_code := as_good_as_possible(case):
        return best_code
    if solved := _solved(case):
        return replace(solved, succeeded=True)
    yield
    finding = yield from _unsolved(case)
    yield
    remedy = yield from advice.for_finding(case, finding)
    if compared := with_principal_error(case, replace(finding, remedy=remedy)):
        return compared
    said = yield from remarks(case, finding.name, remedy)
    best = finding.name == "minimum" and not remedy.key and case.fits_well
    finding = replace(
        finding,
        remedy=remedy,
        remarks={**finding.remarks, **said},
        succeeded=best or "noise" in said,
    )
    return in_time(case, finding)


def _solved(case: Case) -> Finding | None:
    goal, floor, error = case.goal, case.traits.least_error, number_text(case.error)
    if case.error == 0:
        return Finding("solved", Message("E = 0: every output equals its target."))
    if goal is not None and case.error < goal:
        evidence = Message(
            "E = {error} is under the goal of {goal}.", error=error, goal=number_text(goal, 8)
        )
        return Finding("solved", evidence)
    if case.traits.conflicting or (goal is not None and goal > floor):
        return None
    if case.excess[-1] >= _NEGLIGIBLE * case.guessing:
        return None
    if not floor:
        return Finding("solved", Message("E = {error} is negligible.", error=error))
    evidence = Message(
        "E = {error}, and with targets between 0 and 1 the cross-entropy cannot go under {floor}.",
        error=error,
        floor=number_text(floor),
    )
    return Finding("solved", evidence)


def _unsolved(case: Case) -> Work[Finding]:
    task, window, error = case.task, case.window, number_text(case.error)
    if len(case.errors) == 1:
        ready = Message("E = {error}.", error=error)
        return _paralysed(case) or Finding("learning", ready, wording=Message("Ready"))
    if task.network.output == "sign":
        return (yield from _sign_neurons(case))
    if case.halted:
        return (yield from _halted(case))
    # Wrong draws never end where no line is right, so their jumps say nothing of the rate.
    drawn = task.network.output == "stochastic" and (yield from case.traits.needs_hidden_layer())
    if finding := (None if drawn else _unstable(case)) or _paralysed(case):
        return finding
    yield
    fall, unclear = case.fall, not case.falls_clearly
    pace = fall / (len(window) - 1)
    stalled = unclear or pace < _USEFUL_PACE
    if not case.fluctuates and (finding := _least_possible(case)):
        return finding
    resting = case.has_come_to_rest
    settled = resting or (not case.fluctuates and (stalled or pace < 10 * _USEFUL_PACE))
    if settled and (finding := (yield from _minimum(case))):
        return finding
    facts: dict[str, Any] = {"error": error, "n": len(window) - 1}
    falling = Plural(
        "E = {error}, down {fall}% in the last {n} epoch.",
        "E = {error}, down {fall}% in the last {n} epochs.",
        fall=number_text(min(100 * case.fall_of_error, 99), 2),
        **facts,
    )
    if case.fall_of_error < 1e-4:
        falling = Plural(
            "E = {error} has hardly fallen in the last {n} epoch.",
            "E = {error} has hardly fallen in the last {n} epochs.",
            **facts,
        )
    if not stalled:
        # Far from its end, even a steady fall is slow if the rate could be a hundred times larger.
        crawling = pace < _BRISK_PACE and window[-1] > 0.1 * case.guessing
        crawling = crawling and case.has_more_to_learn
        faster = (yield from advice.higher_rate(case, 0.01)) if crawling else None
        return Finding("slow", falling, faster) if faster else Finding("learning", falling)
    if task.network.output == "stochastic" and task.trainer.rate and _seldom_wrong(case):
        evidence = Message(
            "E = {error}. The weights change only when the random output is wrong, and that has "
            "become rare.",
            error=error,
        )
        return Finding("learning", evidence)
    if len(case.errors) <= 20 and unclear and (fall < 0 or not task.is_exact or case.adapts_rate):
        evidence = Message("E = {error}; it is too early to see a trend.", error=error)
        return Finding("learning", evidence)
    steady = not unclear or task.trainer.rate == 0
    if steady and (faster := (yield from advice.higher_rate(case, _FAR_BELOW))):
        return Finding("slow", falling, faster)
    evidence = Plural(
        "E = {error} shows no clear fall in the last {n} epoch.",
        "E = {error} shows no clear fall in the last {n} epochs.",
        **facts,
    )
    return Finding("plateau", evidence if unclear else falling)


def _halted(case: Case) -> Work[Finding]:
    finding = _paralysed(case) or _least_possible(case) or (yield from _minimum(case))
    if finding is None:
        evidence = Message("E = {error}.", error=number_text(case.error))
        finding = Finding("plateau", evidence, wording=Message("Stuck"))
    assert case.task.trainer.halt
    return replace(finding, remarks={"halted": case.task.trainer.halt})


def _seldom_wrong(case: Case) -> bool:
    return case.all_right and np.abs(case.misses).max() < 0.5


def _risen(before: float, error: float) -> Message:
    return Message(
        "E has risen from {before} to {error}.",
        before=number_text(before),
        error=number_text(error),
    )


def _unstable(case: Case) -> Finding | None:
    task, window = case.task, case.window + case.traits.least_error
    if case.creeps_up:
        return Finding("unstable", _risen(case.errors.min(), case.error))
    if not task.trainer.has_fixed_rate:
        return None  # it sizes its own steps, and rises of E are how it learns their size
    last = window[-max(1, len(window) // 4) :]
    if case.falls_clearly and case.fall > 0.2 and last.max() < np.median(window[: len(last)]):
        return None  # it learns in spite of any jumps
    before, rises = window[:-1], np.diff(window)
    # Sampled updates shake E by a part of itself even at a good rate; whole gradients never do.
    smooth = task.trainer.falls_steadily(task.network, len(task.data))
    least = 1e-3 * before if smooth else np.maximum(0.1 * before, 0.05 * task.guessing_error)
    jumps = int((rises > least + 1e-9 * task.guessing_error).sum())
    if jumps >= max(3, (0.05 if smooth else 0.1) * len(rises)):
        evidence = Message(
            "E jumped up in {jumps} of the last {epochs} epochs.", jumps=jumps, epochs=len(rises)
        )
    elif (smooth and jumps == len(rises) > 0) or window[-1] > 3 * max(
        window[0], task.guessing_error
    ):
        evidence = _risen(window[0], window[-1])
    else:
        return None
    if task.trainer.chance_explains_jumps(task.network, task.data):
        return None
    return Finding("unstable", evidence)


def _paralysed(case: Case) -> Finding | None:
    task, probe, network = case.sample, case.probe, case.task.network
    if not isinstance(probe, LayerObjective) or not task.trainer.backpropagates:
        return None
    # A few wrong patterns among right ones are outliers, which a network does well to ignore.
    if not case.underfits:
        return None
    assert isinstance(network, LayeredNetwork)
    signals = probe.signals()
    kind = ACTIVATIONS[network.output]
    reachable = np.clip(task.targets, kind.low, kind.high)
    misses = np.abs(signals.outputs[-1] - reachable).max(axis=1)
    wrong = misses > 0.25 * (np.ptp(reachable) or 1.0)
    if not wrong.any():
        return None
    lengths = signals.gradient_lengths(network.bias_mode == "trained")[wrong]
    stuck = (lengths < _VANISHED * network.gain * misses[wrong]) & saturated_patterns(
        network, signals
    )[wrong]
    if stuck.mean() < 0.9:
        return None
    count = int(stuck.sum())
    evidence: Message = Plural(
        "{n} pattern is answered wrongly, yet its gradient is almost zero: it passes through "
        "saturated neurons.",
        "{n} patterns are answered wrongly, yet their gradients are almost zero: they pass "
        "through saturated neurons.",
        n=count,
    )
    if task is not case.task:
        evidence = Message(
            "Many patterns are answered wrongly, yet their gradients are almost zero: they pass "
            "through saturated neurons."
        )
    return Finding("paralysed", evidence)


def _least_possible(case: Case) -> Finding | None:
    task, floor = case.task, case.traits.least_error
    tolerance = _AT_REST if task.is_exact else _HOVERING
    if not case.traits.conflicting or task.trainer.descended(task.network):
        return None
    if case.excess[-1] > tolerance * floor or case.underfits:
        return None
    evidence = Message(
        "E = {error}. Equal inputs have different targets, so no network can go under {floor}.",
        error=number_text(case.error),
        floor=number_text(floor),
    )
    return Finding("minimum", evidence)


def _minimum(case: Case) -> Work[Finding | None]:
    task, trainer = case.task, case.task.trainer
    if case.sample is not task:
        return None
    convex, sampled = trainer.is_convex(task.network), not task.is_exact
    if not (near := (yield from nearest_minimum(task, case.probe, sampled, convex))):
        return None
    above = near.fall / max(trainer.removable(task.network, task.data, case.probe), 1e-300)
    if not 0 <= above <= (_HOVERING if sampled else _AT_REST):
        return None
    error = number_text(case.error)
    if convex:
        # Newton's estimate is exact only for a quadratic, so the bound leaves room.
        within = max(1, math.ceil(150 * above))
        if quantity := trainer.descended(task.network):
            evidence = Message(
                "This rule lowers {quantity}, which is within {within}% of its least value. "
                "E = {error}.",
                quantity=quantity,
                within=within,
                error=error,
            )
        else:
            evidence = Message(
                "E = {error} is within {within}% of the least that any weights of this network "
                "give.",
                error=error,
                within=within,
            )
        return Finding("minimum", evidence)
    # On a plateau that slopes away for ever, the Hessian is positive too, but its minimum recedes.
    if not near.definite or near.distance > (0.25 if sampled else 0.05):
        return None
    evidence = Message("No small change of the weights lowers E = {error} by much.", error=error)
    if quantity := trainer.descended(task.network):
        evidence = Message(
            "No small change of the weights lowers {quantity} by much. E = {error}.",
            quantity=quantity,
            error=error,
        )
    return Finding("local-minimum", evidence)


def _sign_neurons(case: Case) -> Work[Finding]:
    """A sign neuron's error has no slope, and its rate sets nothing but the weights' scale."""
    task, errors = case.task, case.excess
    evidence = Message("E = {error}.", error=number_text(case.error))
    if task.data.binary:
        wrong = round(case.error / 2)
        evidence = Plural("{n} output is wrong.", "{n} outputs are wrong.", n=wrong)
    if len(errors) <= 40 or (case.falls_clearly and case.fall > 0.1):
        return Finding("learning", evidence)
    if (yield from case.traits.needs_hidden_layer()):
        return Finding("plateau", evidence)
    size = float(np.abs(task.network.flat).max())
    if (task.trainer.rate or 0) * len(errors) * case.error / 2 < 0.1 * size:
        return Finding("slow", evidence, advice.rate_that_moves(size))
    if task.network.bias_mode == "trained" and (yield from case.traits.separable()):
        sure = Message("The classes are linearly separable, so this rule will find a boundary.")
        return Finding("learning", evidence, no_remedy(sure))
    return Finding("plateau", evidence)
