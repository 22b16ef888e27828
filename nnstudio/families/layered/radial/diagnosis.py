"""The verdict on a radial network. A width is blamed only when another has been tried."""

from dataclasses import replace
from typing import cast

import numpy as np

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis import HEADLINES, Case, DataTraits, Finding, diagnose
from nnstudio.families.layered.diagnosis.mistakes import MISTAKE_HEADLINES
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.radial import solving
from nnstudio.families.layered.radial.design import MOST_RESPONSES
from nnstudio.families.layered.radial.network import RadialNetwork
from nnstudio.families.layered.radial.objective import response_data
from nnstudio.families.layered.radial.width_trials import (
    ILL_CONDITIONED,
    WidthTrials,
    halfway,
    roughness,
)
from nnstudio.families.layered.remedy import Remedy, no_remedy
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.radial import SMALL_DECAY, Growing, TargetWeights
from nnstudio.families.layered.trainers.radial_rules import OutputRule

_FAULTS = {
    "too-narrow": Message("Width too small"),
    "too-wide": Message("Width too large"),
    "ill-conditioned": Message("Ill-conditioned"),
    "singular": Message("Singular system"),
    "too-few": Message("Too few neurons"),
}
_FITTED = Message("Fitted")
_NEGLIGIBLE, _CLOSE = 2e-3, 0.02  # of the error of guessing
_TO_SEE_NOISE = 40  # patterns. Fewer may just lie too far apart
_SMOOTH, _ROUGH = 0.7, 0.85  # of the mean error. Normal noise gives 1.2


def radial_headlines(trainer: Trainer) -> dict[str, Message]:
    if isinstance(trainer, OutputRule):
        usual = MISTAKE_HEADLINES if trainer.counts_mistakes else HEADLINES
        return usual | {key: _FAULTS[key] for key in ("too-narrow", "too-wide")}
    usual = {key: HEADLINES[key] for key in ("solved", "stopped-early", "overfitted")}
    return usual | {"minimum": _FITTED} | _FAULTS


def diagnose_radial(case: Case) -> Work[Finding]:
    trainer = case.task.trainer
    if isinstance(trainer, OutputRule):
        return (yield from _learnt(case, trainer))
    if case.overflow is not None:
        evidence = Message("The weights would overflow. The last finite ones are kept.")
        return Finding("singular", evidence, trainer.instability_remedy(), {}, _FAULTS["singular"])
    if len(case.errors) == 1:
        return Finding("learning", _error(case), wording=Message("Ready"))
    if isinstance(trainer, Growing):
        finding = yield from _grown(case, trainer)
        if finding.name in ("too-wide", "too-few"):
            finding = _allowing_for_noise(case, trainer, finding)
    else:
        finding = yield from _solved(case)
    return (finding.succeeded and _fails_between(case)) or finding


def _fails_between(case: Case) -> Finding | None:
    """A low E says nothing of the space between the patterns."""
    network, data = _parts(case)
    if case.traits.exhaustive or network.normalised or not network.neurons:
        return None
    between, width = halfway(network, data), _trials(case).width
    variance, at_patterns = case.guessing / len(data), case.error / len(data)
    narrow = width < between.spacing / 2 < np.inf
    wide = width > 1.5 * between.spacing and between.error > variance
    if not (narrow or wide) or between.error <= max(0.1 * variance, 2 * at_patterns):
        return None
    evidence = Message(
        "E = {error}, but halfway between neighbouring patterns the outputs are far from their "
        "targets.",
        error=number_text(case.error),
    )
    remedy = _new_width(float(f"{between.spacing:.2g}"))
    return _fault("too-narrow" if narrow else "too-wide", evidence, remedy, cause=_cause(narrow))


def _parts(case: Case) -> tuple[RadialNetwork, Dataset]:
    return cast(RadialNetwork, case.task.network), cast(Dataset, case.task.data)


def _error(case: Case) -> Message:
    return Message("E = {error}.", error=number_text(case.error))


def _trials(case: Case) -> WidthTrials:
    return WidthTrials(*_parts(case), case.task.trainer, case.traits.exhaustive)


def _fault(name: str, evidence: Message, remedy: Remedy, **remarks: Message) -> Finding:
    return Finding(name, evidence, remedy, remarks, _FAULTS[name])


def _solved(case: Case) -> Work[Finding]:
    (network, data), trainer = _parts(case), case.task.trainer
    averages = isinstance(trainer, TargetWeights)
    if not averages and (finding := (yield from _ill_conditioned(case))):
        return finding
    if finding := (yield from _wrong_width(case)):
        return finding
    missed = case.excess[-1] / case.guessing
    if missed < _NEGLIGIBLE and not case.traits.conflicting:
        evidence = Message("E = {error} is negligible.", error=number_text(case.error))
        if not case.error:
            evidence = Message("E = 0: every output equals its target.")
        remarks = {}
        if network.neurons >= len(data) and not (case.traits.exhaustive or averages):
            remarks["exact"] = Message(
                "The network passes through every pattern, including its noise."
            )
        return Finding("solved", evidence, remarks=remarks, succeeded=True)
    evidence = Message(
        "E = {error}. No other weights do better with these neurons.", error=number_text(case.error)
    )
    if averages or trainer.decay:
        evidence = _error(case)
    if not averages and case.underfits and (remedy := _more_neurons(case)):
        return _fault("too-few", evidence, remedy)
    return Finding("minimum", evidence, wording=_FITTED, succeeded=not case.underfits)


def _more_neurons(case: Case) -> Remedy | None:
    network, data = _parts(case)
    count = min(3 * len(network.widths), len(data), solving.MOST_SOLVED)
    count = min(count, MOST_RESPONSES // (2 * len(data)))
    if count <= len(network.widths):
        return None
    if network.next_width:
        words = Message("Raise “Neurons” to {count}.", count=count)
        return Remedy("more-neurons", words, {"design.count": count})
    words = Message("Place {count} centres by competition.", count=count)
    return Remedy("more-neurons", words, {"design.count": count, "design.placement": "k-means"})


def _grown(case: Case, trainer: Growing) -> Work[Finding]:
    network, data = _parts(case)
    evidence = Plural(
        "With {n} neuron the mean error is {error}, and the goal is {goal}.",
        "With {n} neurons the mean error is {error}, and the goal is {goal}.",
        network.neurons,
        error=number_text(_without_rounding(solving.misses_of(network, data), data), 3),
        goal=number_text(trainer.mean_error),
    )
    met = trainer.meets_goal(network, data) or not case.error
    if not (met or case.ended):
        return Finding("learning", evidence, wording=Message("Growing"))
    trials, most = _trials(case), network.neurons // 2 if met else len(network.widths)
    # A goal that is met with a neuron for every other pattern may only have been learnt by rote.
    doubtful = not met or (3 * network.neurons > len(data) > 20 and not case.traits.exhaustive)
    if doubtful and trials.regrows and (trial := (yield from trials.regrown(most))):
        tried = Plural(
            "In a trial, a width of {width} met the goal with {n} neuron.",
            "In a trial, a width of {width} met the goal with {n} neurons.",
            trial.neurons or 0,
            width=number_text(trial.width),
        )
        name = "too-narrow" if trial.width > trials.width else "too-wide"
        return _fault(name, evidence, _new_width(trial.width), trial=tried)
    if met:
        return Finding("solved", evidence, succeeded=True)
    if not network.present.all():  # it stopped by itself, or by its patience
        if not network.neurons or (yield from solving.best_centre(network, data, trainer.decay))[1]:
            return Finding("minimum", evidence, wording=_FITTED)
        narrower = _new_width(float(f"{trials.width / 2:.2g}"))
        stalled = Message("Every further neuron would respond almost as the present ones do.")
        return _fault("too-wide", evidence, narrower, cause=stalled)
    if finding := (yield from _wrong_width(case)):
        return replace(finding, evidence=evidence)
    if remedy := _more_neurons(case):
        return _fault("too-few", evidence, remedy)
    return Finding("minimum", evidence, wording=_FITTED)


def _allowing_for_noise(case: Case, trainer: Growing, finding: Finding) -> Finding:
    """Wide or few neurons leave smooth errors. Rough ones may be the data's own."""
    network, data = _parts(case)
    error = float(np.abs(solving.misses_of(network, data)).mean())
    if data.binary or error <= trainer.mean_error:
        return finding
    if (rough := roughness(network, data) / error) < _SMOOTH:
        return finding
    goal = float(f"{1.5 * error:.2g}")
    # With more inputs, even the nearest patterns lie far apart.
    dense = len(data) >= _TO_SEE_NOISE and data.inputs.shape[1] == 1
    stalled = finding.name == "too-wide"  # or else more neurons may yet follow a fine detail
    if dense and stalled and rough >= _ROUGH and error > _NEGLIGIBLE * data.targets.std():
        words = Message(
            "The errors that remain look like noise, so the goal is too low. Raise “Mean error” "
            "to {goal}.",
            goal=number_text(goal),
        )
        remedy = Remedy("mean-error", words, {"trainer.mean_error": goal})
    else:
        doubt = Message(
            "But if the data is noisy, that would only fit the noise. Then raise “Mean error” to "
            "{goal} instead.",
            goal=number_text(goal),
        )
        remedy = replace(finding.remedy, words=Joined(finding.remedy.words, doubt))
    return Finding("minimum", finding.evidence, remedy, wording=Message("Goal not reached"))


def _without_rounding(misses: np.ndarray, data: Dataset) -> float:
    mean = float(np.abs(misses).mean())
    return mean if mean > 1e-10 * np.ptp(data.targets) else 0.0


def _ill_conditioned(case: Case) -> Work[Finding | None]:
    (network, data), trainer = _parts(case), case.task.trainer
    condition = (yield from solving.solving(network, data, trainer.decay)).condition
    if condition < ILL_CONDITIONED:
        return None
    name, evidence = (
        "ill-conditioned",
        Message(
            "The equations for the weights have a condition number of {number}, so a tiny change "
            "in the data can change the weights greatly.",
            number=number_text(float(f"{condition:.0e}")),
        ),
    )
    if condition >= solving.SINGULAR:
        name, evidence = (
            "singular",
            Message(
                "The equations for the weights have no single solution, so the smallest weights "
                "that fit are used."
            ),
        )
    decay = trainer.instability_remedy() if trainer.decay < SMALL_DECAY else no_remedy()
    if len(np.unique(network.centres[network.present], axis=0)) < network.neurons:
        return _fault(name, evidence, decay, cause=Message("Two centres are in the same place."))
    trials = _trials(case)
    if best := (yield from trials.best()):
        narrow = best.width > trials.width
        name = "too-narrow" if narrow else name
        return _fault(name, evidence, _new_width(best.width), cause=_cause(narrow))
    return _fault(name, evidence, decay)


def _cause(narrow: bool) -> Message:
    if narrow:
        return Message("The neurons are too narrow to cover the space between the centres.")
    return Message("The neurons are so wide that they overlap too much.")


def _new_width(width: float) -> Remedy:
    words = Message("Set “Width” to {width}.", width=number_text(width))
    return Remedy("width", words, {"design.width": width})


def _wrong_width(case: Case) -> Work[Finding | None]:
    if not _parts(case)[0].neurons:
        return None
    trials = _trials(case)
    if not trials.leaves_out and case.all_right:
        return None
    present = yield from trials.present()
    if present.error <= _CLOSE * trials.guessing:
        return None
    best = yield from trials.best()
    if best is None or best.error > 0.5 * present.error:
        return None
    facts = {
        "width": number_text(best.width),
        "fall": min(99, round(100 * (1 - best.error / present.error))),
    }
    evidence = Message("In a trial, a width of {width} lowered E by {fall}%.", **facts)
    if trials.leaves_out:
        evidence = Message(
            "In a trial that predicted each pattern from its neighbours, a width of {width} "
            "lowered the error by {fall}%.",
            **facts,
        )
    narrow = best.width > trials.width
    name = "too-narrow" if narrow else "too-wide"
    return _fault(name, evidence, _new_width(best.width), cause=_cause(narrow))


def _learnt(case: Case, trainer: OutputRule) -> Work[Finding]:
    """As one layer that hears the responses. What that layer lacks, the radial one must give."""
    network, data = _parts(case)
    task = TrainingTask(network.output_layer, response_data(network, data), trainer.rule)
    first = cast(RadialNetwork, case.first).output_layer
    finding = yield from diagnose(replace(case, task=task, first=first, traits=DataTraits(task)))
    if any(not path.startswith(("trainer.", "stop.")) for path in finding.remedy.changes):
        kept = {key: words for key, words in finding.remarks.items() if key == "inseparable"}
        finding = replace(finding, remedy=no_remedy(), remarks=kept)
    settled = finding.name in ("inseparable", "minimum", "plateau") or case.ended
    if settled and not finding.succeeded and finding.name not in ("unstable", "diverged"):
        return (yield from _wrong_width(case)) or finding
    return finding
