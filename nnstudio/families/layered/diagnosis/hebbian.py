"""Where a Hebbian rule has got to, judged against where theory says that it ends."""

from typing import Any, cast

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.core.principal_components import angles
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.finding import HEADLINES, Finding
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.remedy import Remedy, lower_rate, no_remedy, raise_rate
from nnstudio.families.layered.trainers.hebbian import Hebb, HebbianRule, Oja, StarRule

HEBBIAN_HEADLINES = {
    **{name: HEADLINES[name] for name in ("diverged", "solved", "unstable", "minimum")},
    **{
        name: HEADLINES[name]
        for name in ("learning", "slow", "plateau", "stopped-early", "overfitted")
    },
    "unbounded": Message("Growing without bound"),
    "uncentred": Message("Data not centred"),
}
_ALIGNED = 5  # degrees
_NEAR = 0.05  # the part by which a length or an error may miss its end
_TOO_EARLY = 8  # epochs


def by_hebbian_rule(case: Case, rule: HebbianRule) -> Finding:
    if isinstance(rule, StarRule):
        return _stars(case, rule)
    if isinstance(rule, Hebb) and rule.rate and (len(case.errors) > 1 or case.overflow):
        return _unbounded(case)
    if case.overflow is not None:
        squares = (_table(case).inputs ** 2).sum(axis=1)
        safe_rate = min(0.5 / squares.max(), 0.012 / squares.mean()) if squares.any() else None
        return Finding("diverged", case.overflow_words, lower_rate(rule.rate, safe_rate))
    if len(case.errors) == 1:
        return Finding("learning", _error(case), wording=Message("Ready"))
    return _components(case, rule)


def _error(case: Case) -> Message:
    return Message("E = {error}.", error=number_text(case.errors[-1]))


def _table(case: Case) -> Dataset:
    return cast(Dataset, case.task.data)


def _weights(network: Any) -> Floats:
    return network.weights[0]


def _stuck(case: Case) -> Finding | None:
    if _weights(case.task.network).any():
        return None
    remedy = Remedy(
        "random-start",
        Message("Leave “Initial range” empty, so that the first weights are drawn."),
        {"design.spread": None, "start": None},
    )
    return Finding(
        "plateau", Message("All the weights are zero, so y = 0 and none changes."), remedy
    )


def _unbounded(case: Case) -> Finding:
    words = Message("Nothing in Hebb's rule limits the weights. Choose the trainer Oja.")
    remedy = Remedy("normalise", words, {"trainer": Oja.key()})
    if case.overflow is not None:
        return Finding(
            "unbounded", case.overflow_words, remedy, wording=HEBBIAN_HEADLINES["unbounded"]
        )
    before, now = (np.linalg.norm(_weights(each)) for each in (case.first, case.task.network))
    evidence = Message(
        "The length of the weights has gone from {before} to {now}.",
        before=number_text(float(before), 3),
        now=number_text(float(now), 3),
    )
    return _stuck(case) or Finding(
        "unbounded", evidence, remedy, wording=HEBBIAN_HEADLINES["unbounded"]
    )


def _components(case: Case, rule: HebbianRule) -> Finding:
    w, found = _weights(case.task.network), case.traits.principal(centred=False)
    if stuck := _stuck(case):
        return stuck
    if found is None:
        return Finding("learning", _error(case))
    if not found.squares[0]:
        return Finding(
            "plateau", Message("The patterns are all equal, so there is nothing to find.")
        )
    count, first_only = len(case.task.data), isinstance(rule, Oja) or len(w) == 1
    wanted = 1 if first_only else min(len(w), int(np.count_nonzero(found.squares)))
    used = w if first_only else w[:wanted]
    turn, lengths = angles(used, found.axes[:wanted]), np.linalg.norm(used, axis=1)
    # Components of almost equal strength are equally good in any order, so their strengths decide.
    strengths = ((used @ found.axes.T) ** 2 @ found.squares) / np.maximum(lengths, 1e-150) ** 2
    if first_only:
        tied = found.squares[1:2].sum() > 0.9 * found.squares[0]
        arrived = (turn.max() < _ALIGNED or tied) and strengths.min() > 0.97 * found.squares[0]
        arrived = arrived and np.abs(lengths - 1).max() < _NEAR
        evidence = Message(
            "The weight vector has length {length:.2f}, and lies {angle:.1f}° from the first "
            "principal axis.",
            length=float(lengths[turn.argmax()]),
            angle=float(turn.max()),
        )
    else:
        least, slack = found.least_error(len(w)), 1e-3 * found.least_error(0)
        arrived = case.errors[-1] < (1 + _NEAR) * least + slack
        arrived = arrived and np.abs(strengths / found.squares[:wanted] - 1).max() < 0.2
        evidence = principal_error_words(float(case.errors[-1]), least, len(w))
    if finding := _uncentred(case, w[0]):
        return finding
    if arrived and first_only and len(w) > 1:
        words = Message(
            "Under Oja's rule every neuron finds the same one. Choose the trainer Sanger."
        )
        remedy = Remedy("sanger", words, {"trainer": "sanger"})
        return Finding("minimum", evidence, remedy, wording=Message("One component only"))
    if arrived:
        wording = Plural("{n} principal component found", "{n} principal components found", wanted)
        equal = Message("The data varies almost equally along two axes, so either will do.")
        remarks = {"tie": equal} if first_only and turn.max() >= _ALIGNED else {}
        return Finding("solved", evidence, remarks=remarks, wording=wording, succeeded=True)
    # A pattern shakes the weights by the first share, and an epoch gains the second of the way.
    shaking = rule.rate * found.squares[0] / count
    pace = rule.rate * found.squares[wanted - 1]
    return _on_the_way(case, rule, evidence, shaking, pace)


def principal_error_words(error: float, least: float, neurons: int) -> Message:
    return Plural(
        "E = {error}, and the first principal component gives {least}.",
        "E = {error}, and the first {n} principal components give {least}.",
        neurons,
        error=number_text(error),
        least=number_text(least),
    )


def _uncentred(case: Case, w: Floats) -> Finding | None:
    """Once the first neuron is where the rule takes it, if the mean has moved that place."""
    uncentred, true = (case.traits.principal(centred) for centred in (False, True))
    if not (uncentred and true) or true.squares[0] > 0.99 * uncentred.squares[0]:
        return None
    off = float(angles(w[None], true.axes[:1])[0])
    if angles(w[None], uncentred.axes[:1])[0] > _ALIGNED or off < 2 * _ALIGNED:
        return None
    evidence = Message(
        "The data's mean is not zero, and has pulled the weight vector {angle:.0f}° away from the "
        "first principal axis.",
        angle=off,
    )
    remedy = Remedy("centre", Message("Turn on “Centre the data”."), {"design.centred": True})
    return Finding("uncentred", evidence, remedy, wording=HEBBIAN_HEADLINES["uncentred"])


def _stars(case: Case, rule: StarRule) -> Finding:
    data = _table(case)
    activities, values = rule.sides(data.inputs, data.targets)
    strongest, totals = float(activities.max()), activities.sum(axis=0)
    if activities.min() < 0:
        return Finding(
            "diverged" if case.overflow else "unstable", _error(case), no_remedy(rule.needs)
        )
    if case.overflow is not None:
        return Finding("diverged", case.overflow_words, lower_rate(rule.rate, 0.5 / totals.max()))
    if len(case.errors) == 1 or not strongest:
        return Finding("learning", _error(case), wording=Message("Ready"))
    means = activities.T @ values / np.maximum(totals, 1e-300)[:, None]
    best = LayeredNetwork((rule.means(means),))
    least = rule.objective(best, data).error()
    evidence = Message(
        "E = {error}, and weights at the exact means give {least}.",
        error=number_text(case.errors[-1] * (case.errors[-1] > 1e-12 * totals.sum())),
        least=number_text(least * (least > 1e-12 * totals.sum())),
    )
    slack = 1e-6 * float(totals @ (means**2).sum(axis=1))
    if case.errors[-1] <= (1 + _NEAR) * least + slack:
        return Finding("solved", evidence, wording=Message("Means found"), succeeded=True)
    pace = rule.rate * totals[totals > 0].min()
    return _on_the_way(case, rule, evidence, rule.rate * strongest, pace)


def _on_the_way(
    case: Case, rule: HebbianRule, evidence: Message, shaking: float, pace: float
) -> Finding:
    recent = case.errors[len(case.errors) // 2 :]
    rises = np.diff(recent) > 1e-3 * recent[:-1]
    if len(case.errors) > _TOO_EARLY and shaking > 0.015 and rises.mean() > 0.25:
        remedy = lower_rate(rule.rate, rule.rate * 0.01 / shaking)
        return Finding("unstable", evidence, remedy)
    if len(case.errors) > _TOO_EARLY and shaking < 0.004 and pace < 0.05:
        rate = rule.rate * min(0.012 / shaking, 0.4 / pace) if rule.rate else 0.001
        faster = raise_rate(rate)
        return Finding("slow", evidence, faster)
    longer = Message("Train for more epochs.") if case.ended else Joined()
    return Finding("learning", evidence, Remedy("longer", longer, rewinds=False))
