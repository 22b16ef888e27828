"""Which remedy the evidence supports. Where it supports none, none is given."""

from dataclasses import replace

import numpy as np

from nnstudio.core.messages import Joined, Message
from nnstudio.core.work import Work
from nnstudio.families.layered.defaults import round_rate, suited_epochs
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.finding import Finding
from nnstudio.families.layered.diagnosis.rates import largest_rate, safe_rate
from nnstudio.families.layered.diagnosis.size_remedies import hidden_layer, larger_model
from nnstudio.families.layered.diagnosis.start_remedies import (
    bad_start,
    large_inputs,
    large_numbers,
    unreachable_targets,
)
from nnstudio.families.layered.diagnosis.trainer_remedies import better_trainer
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.remedy import Remedy, new_rate, no_remedy, raise_rate

_WORTH_MORE_EPOCHS = 0.03  # the part of E that the last of them have removed
_CRAWL = 0.25  # the same part, under which another trainer is the quicker way
_ADAPTING = 1000  # epochs, in which an adaptive rate gets away from any first one
_SHAKEN = 1.1  # times the least recent E


def for_finding(case: Case, finding: Finding) -> Work[Remedy]:
    remedy = yield from _chosen(case, finding)
    epochs = suited_epochs(case.task.data)
    learns_anew = remedy.rewinds or remedy.key == "raise-rate"
    if learns_anew and case.ended and 1 < len(case.errors) < epochs / 2:
        words = Message("Allow {epochs} epochs.", epochs=epochs)
        return remedy.then(Remedy("", words, {"stop.epochs": epochs}))
    return remedy


def _chosen(case: Case, finding: Finding) -> Work[Remedy]:
    name, task = finding.name, case.task
    if name == "unstable":
        return (yield from for_instability(case))
    if remedy := (yield from unreachable_targets(case)):
        return remedy
    if len(case.errors) == 1 and name == "learning":
        return _go_on(case)
    if name in ("learning", "plateau") and _still_finding_rate(case):
        words = Message("The rate is still adapting: allow {epochs} epochs.", epochs=_ADAPTING)
        return Remedy("go-on", words, {"stop.epochs": _ADAPTING}, rewinds=False)
    # While E falls well, or the run is still going, nothing needs to be changed yet.
    hopeful = name == "learning" and (not case.ended or case.fall_of_error > _WORTH_MORE_EPOCHS)
    if hopeful and case.ended and case.underfits and (remedy := (yield from large_numbers(case))):
        return remedy
    if hopeful and case.ended and _crawls(case):
        return (yield from bad_start(case)) or better_trainer(case) or _go_on(case)
    if case.underfits and not hopeful:
        if remedy := _less_decay(case):
            return remedy
        if name != "minimum" and (remedy := (yield from bad_start(case))):
            return remedy
        if remedy := task.trainer.unsuited_remedy(task.network):
            return remedy
    if (case.ended or name != "learning") and (yield from case.traits.needs_hidden_layer()):
        return (yield from hidden_layer(case))
    if name == "paralysed":
        return (yield from _after_large_steps(case))
    if name == "learning" and finding.remedy.words.template:
        return finding.remedy
    if hopeful:
        return _go_on(case) if case.has_more_to_learn else no_remedy()
    # Once most is learnt, what biases alone could learn stays wrong at any rate.
    unbiased = task.network.bias_mode != "trained" and case.excess[-1] < 0.5 * case.guessing
    if name == "slow" and not (unbiased and case.underfits):
        return finding.remedy if case.has_more_to_learn else no_remedy()
    if name == "plateau" and (remedy := _calmer(case)):
        return remedy
    return (yield from larger_model(case, name)) or no_remedy()


def for_instability(case: Case) -> Work[Remedy]:
    if remedy := (yield from large_inputs(case)):
        return remedy
    if case.creeps_up:
        words = Message("Each rise is under 4%, so the rate is never cut. Choose Rprop.")
        return Remedy("better-trainer", words, {"trainer": "rprop"})
    trainer = case.task.trainer
    if case.overflow is None and np.median(case.window) < 0.8 * case.guessing:
        # What has been learnt between the jumps is worth keeping.
        return replace(trainer.instability_remedy(), rewinds=False)
    return (yield from _slower_from_the_start(case))


def _slower_from_the_start(case: Case) -> Work[Remedy]:
    safe = yield from safe_rate(replace(case.task, network=case.first))
    remedy = case.task.trainer.instability_remedy(safe)
    return replace(remedy, words=Joined(remedy.words, Message("Then rewind.")))


def higher_rate(case: Case, share: float) -> Work[Remedy | None]:
    """If the rate is under this share of the largest stable one, and a larger one would show."""
    rate, limit = case.task.trainer.rate, (yield from largest_rate(case.task))
    if rate is None or limit is None or not rate < share * limit < 1e6:
        return None
    if case.fall * limit < 0.1 * rate:
        return None
    return raise_rate(limit / 5)


def rate_that_moves(largest_weight: float) -> Remedy:
    return new_rate(
        "raise-rate",
        lambda rate: Message("The weights have hardly moved: raise the rate to {rate}.", rate=rate),
        largest_weight / 10,
        rewinds=False,
    )


def _less_decay(case: Case) -> Remedy | None:
    """If the penalty is a fair part of what is minimised, or has shrunk the weights away."""
    trainer = case.task.trainer
    penalty, first = trainer.penalty(case.task.network), trainer.penalty(case.first)
    if not (penalty > 0.05 * case.excess[-1] or penalty < 0.1 * first):
        return None
    decay = round_rate(trainer.decay / 100)
    words = Message(
        "The decay keeps the weights too small: lower it to {decay}. Then rewind.",
        decay=number_text(decay),
    )
    return Remedy("lower-decay", words, {"trainer.decay": decay})


def _crawls(case: Case) -> bool:
    """Whether a long run of a wide network ends far from a fit, with E falling only slowly."""
    network = case.task.network
    if not isinstance(network, LayeredNetwork) or network.hidden == "linear":
        return False
    wide = min(network.sizes[1:-1], default=0) > 4 and network.bias_mode == "trained"
    slow = len(case.errors) > 100 and case.fall_of_error < _CRAWL
    return wide and slow and case.underfits and not _less_decay(case)


def _still_finding_rate(case: Case) -> bool:
    """Whether a run ended while an adaptive rate had only ever grown, or only ever shrunk."""
    changes = np.diff(case.errors)
    if not case.adapts_rate or not case.ended:
        return False
    one_way = (changes < 0).all() or not changes.any()
    return bool(one_way) and case.epoch < _ADAPTING / 2 and case.underfits


def _go_on(case: Case) -> Remedy:
    words = Message("Train for more epochs.") if case.ended else Message("More training is needed.")
    return Remedy("go-on", words, rewinds=False)


def _after_large_steps(case: Case) -> Work[Remedy]:
    """Neurons that began unsaturated were driven there by training."""
    trainer = case.task.trainer
    safe = yield from safe_rate(replace(case.task, network=case.first))
    if trainer.rate is not None and safe is not None and trainer.rate > safe:
        return (yield from _slower_from_the_start(case))
    return (yield from larger_model(case, "paralysed")) or no_remedy()


def _calmer(case: Case) -> Remedy | None:
    task, floor = case.task, case.traits.least_error
    # A trainer with a usual rate takes steps of about that size, however near a minimum it is.
    restless = not task.is_exact or task.trainer.usual_rate
    if not restless or not task.trainer.rate or task.network.output == "sign":
        return None
    window = case.window + floor
    shaken = min(np.median(window), case.error) > _SHAKEN * window.min()
    if task.network.output == "stochastic":  # its E may be under that of the best weights
        shaken = window.max() > _SHAKEN * window.min()
    if not shaken or (case.has_spare_weights and not case.underfits) or case.all_right:
        return None

    def words(rate: str) -> Message:
        if task.is_exact:
            return Message("The steps overshoot the minimum: lower the rate to {rate}.", rate=rate)
        return Message(
            "The updates pull the weights to and fro: lower the rate to {rate}.", rate=rate
        )

    return new_rate("calmer-rate", words, task.trainer.rate / 10, rewinds=False)
