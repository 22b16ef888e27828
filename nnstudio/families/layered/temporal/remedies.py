"""What a diagnosis adds for a network in time, from the training part alone."""

from dataclasses import replace
from typing import Any

import numpy as np

from nnstudio.core.messages import Message
from nnstudio.families.layered.defaults import round_rate
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.finding import Finding
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.problems.base import root_mean_square
from nnstudio.families.layered.problems.forecast_verdict import CLEARLY_BETTER, blows_up
from nnstudio.families.layered.remedy import Remedy, more_neurons, nonlinear_hidden
from nnstudio.families.layered.temporal.lags import lag_text, lags_in
from nnstudio.families.layered.temporal.networks import TemporalNetwork, WindowNetwork
from nnstudio.families.layered.temporal.objective import TemporalObjective

_STALLED = ("minimum", "local-minimum", "plateau")
_ENOUGH_HIDDEN = 8
_LONGER = (1, 2, 4, 8, 16, 30)  # lags to add


def in_time(case: Case, finding: Finding) -> Finding:
    network = case.task.network
    finished = finding.name in _STALLED or (case.ended and finding.name == "learning")
    if not isinstance(network, TemporalNetwork) or not finished or len(case.errors) == 1:
        return finding
    if finding.remedy.key not in ("", "go-on"):
        return finding
    # While E falls well, a fault may be no more than a lack of training.
    falling = finding.remedy.key == "go-on"
    remedy = _more_lags(case, network) if not falling or case.fall_of_error < 0.2 else None
    remedy = remedy or (None if falling else _full_depth(case, network))
    remedy = remedy or (None if falling else _more_neurons(case, network))
    if remedy := remedy or _steadier(case, network):
        kept = {key: said for key, said in finding.remarks.items() if key in ("halted", "guessing")}
        return replace(finding, remedy=remedy, remarks=kept, succeeded=False)
    good = not (falling or case.underfits or case.only_guesses)
    if not (good and (_is_filter(network) or _beats_baseline(case))):
        return replace(finding, succeeded=False)
    wording = Message("Learnt") if finding.name == "plateau" else finding.wording
    return replace(finding, succeeded=True, wording=wording)


def _is_filter(network: TemporalNetwork) -> bool:
    return not (network.context or network.value_delays)


def _beats_baseline(case: Case) -> bool:
    values, ahead = case.traits.sample.targets, case.task.network.steps_ahead  # type: ignore[union-attr]
    baseline = root_mean_square(values[ahead:] - values[:-ahead])
    return root_mean_square(case.misses) < CLEARLY_BETTER * baseline


def _full_depth(case: Case, network: TemporalNetwork) -> Remedy | None:
    trainer = case.task.trainer
    if not network.context or trainer.depth is None:
        return None
    exact = TemporalObjective(network, case.sample.data, None, trainer.decays(network))  # type: ignore[arg-type]
    cut = case.probe.gradient()
    left_out = np.linalg.norm(exact.gradient() - cut)
    if trainer.halt is None and not (case.underfits and left_out > np.linalg.norm(cut)):
        return None
    words = Message(
        "The gradient is cut off at this depth, so it is not the true gradient of E: leave "
        "“Depth” empty, and rewind."
    )
    return Remedy("full-depth", words, {"trainer.depth": None})


def _more_lags(case: Case, network: TemporalNetwork) -> Remedy | None:
    if not isinstance(network, WindowNetwork):
        return None
    data, of_input = case.traits.sample.data, _is_filter(network)
    name, least = ("input_lags", 0) if of_input else ("lags", 1)
    own = lags_in(getattr(network, name))
    for more in _LONGER:
        lags = sorted({*own, *range(least, least + len(own) + more)})
        if lags[-1] + network.steps_ahead > len(data) // 6:
            break
        inputs = network.sizes[0] + len(lags) - len(own)
        settings: dict[str, Any] = {
            "lags": network.lags,
            "input_lags": network.input_lags,
            name: lags,
        }
        longer = WindowNetwork.random([inputs, 1], steps_ahead=network.steps_ahead, **settings)
        if not case.traits.predicts_more(longer.windows(data), case.misses):
            continue
        if not of_input:
            words = Message(
                "Other earlier values predict part of the error: set “Lags” to {lags}.",
                lags=lag_text(lags),
            )
            return Remedy("more-lags", words, {"design.lags": lag_text(lags)})
        if case.task.trainer.backpropagates:  # it is not the filter, whose setting is its taps
            return None
        if not case.traits.predicts_more(longer.windows(data), case.misses, whitened=True):
            continue
        words = Message(
            "Earlier inputs predict part of the error: raise “Taps” to {taps}.", taps=len(lags)
        )
        return Remedy("more-taps", words, {"design.length": len(lags)})
    return None


def _more_neurons(case: Case, network: TemporalNetwork) -> Remedy | None:
    hidden = network.sizes[1:-1]
    if not (case.underfits and case.task.trainer.backpropagates):
        return None
    if hidden and network.layers.hidden == "linear":
        return nonlinear_hidden()
    if 2 * min(hidden, default=0) > _ENOUGH_HIDDEN:
        return None
    wider = tuple(max(size, _ENOUGH_HIDDEN) for size in hidden or (0,))
    return more_neurons(_ENOUGH_HIDDEN, wider)


def _steadier(case: Case, network: TemporalNetwork) -> Remedy | None:
    trainer, data = case.task.trainer, case.traits.sample.data
    if not (trainer.backpropagates and network.value_delays):
        return None
    if not blows_up(TemporalObjective(network, data).outputs(0), data.targets):  # type: ignore[arg-type]
        return None
    decay = round_rate(max(10 * trainer.decay, 0.01))
    words = Message(
        "Running free over the training part, small errors grow without end. Smaller weights "
        "steady it: set “Decay” to {decay}, and rewind.",
        decay=number_text(decay),
    )
    return Remedy("steadier", words, {"trainer.decay": decay})
