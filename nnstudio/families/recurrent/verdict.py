"""A limit state in words."""

import math
from dataclasses import replace

from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.core.symbols import exponent_text
from nnstudio.families.recurrent.analysis.broken_symmetry import broken_symmetry
from nnstudio.families.recurrent.dynamics import Synchronous, is_random
from nnstudio.families.recurrent.memory.patterns import stacked
from nnstudio.families.recurrent.memory.recall import is_recall, picture_of, recognised, stored_as
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.guarantees import Guarantee
from nnstudio.families.recurrent.simulation.limit_state import NEUTRAL, REGIME_LABELS, Limit, Regime

_LISTED = 8

_FORECASTS: dict[str, Message] = {
    Regime.STATIONARY: Message("Will settle"),
    Regime.PERIODIC: Message("Will cycle"),
    Regime.QUASI_PERIODIC: Message("Will be quasi-periodic"),
    Regime.CHAOTIC: Message("Will be chaotic"),
}


def verdict_of(
    setup: RecurrentSetup, limit: Limit | None, guarantee: Guarantee, from_start: bool = True
) -> Verdict:
    """`from_start` is false once the settings have been changed on the way."""
    advice = guarantee.message
    if guarantee.outcome in ("gibbs", "peretto") and setup.annealing.sweeps:
        advice = Joined(
            Message("Annealing changes β, so what follows holds only after it."), advice
        )
    if not setup.ready:
        evidence = Message("The weights are being built from the patterns.")
        return Verdict("pending", Message("Storing"), evidence, Joined())
    if limit is None:
        evidence = Message("The run is being simulated to find how it ends.")
        return Verdict("pending", Message("Working it out"), evidence, advice)
    evidence = Joined(*_evidence(setup, limit))
    if limit.regime == Regime.UNDECIDED and guarantee.outcome == "stationary":
        evidence = Joined(Message("The run is still slowly approaching rest."), evidence)
    elif limit.regime == Regime.UNDECIDED and guarantee.outcome == "period-2":
        creeping = Message("The run is still slowly approaching rest or a cycle of period 2.")
        evidence = Joined(creeping, evidence)
    elif limit.regime == Regime.UNDECIDED and limit.shrinking:
        creeping = Message("The oscillation is still shrinking, so the run may yet come to rest.")
        evidence = Joined(creeping, evidence)
    together = setup.continuous or isinstance(setup.dynamics, Synchronous)
    if (
        from_start
        and together
        and (pair := broken_symmetry(setup.network, setup.start, limit.state))
    ):
        rounding = Message(
            "In exact arithmetic, neurons {i} and {j} would stay equal in size for ever. Rounding "
            "has broken that symmetry, so a hand calculation ends differently.",
            i=pair[0] + 1,
            j=pair[1] + 1,
        )
        advice = Joined(rounding, advice)
    verdict = Verdict(limit.regime, REGIME_LABELS[limit.regime], evidence, advice)
    if limit.regime == Regime.STATIONARY and setup.memory.stored:
        verdict = _as_recall(verdict, setup, limit, from_start)
    if limit.regime in (Regime.CHAOTIC, Regime.QUASI_PERIODIC) or math.isnan(_largest(limit)):
        return verdict
    exponent = Message(
        "The largest Lyapunov exponent is {exponent}.", exponent=exponent_text(_largest(limit))
    )
    return replace(verdict, evidence=Joined(verdict.evidence, exponent), on_screen=verdict)


def as_forecast(verdict: Verdict) -> Verdict:
    """For a run that has not yet come to what the verdict says."""
    plain = verdict.on_screen or verdict
    headline = _FORECASTS.get(plain.name, plain.headline)
    evidence = Message("Forecast: {outcome}", outcome=plain.evidence)
    return replace(
        verdict, on_screen=replace(plain, headline=headline, evidence=evidence, forecast=True)
    )


def _largest(limit: Limit) -> float:
    return math.nan if limit.lyapunov is None else float(limit.lyapunov[0])


def _as_recall(verdict: Verdict, setup: RecurrentSetup, limit: Limit, from_start: bool) -> Verdict:
    """Coming to rest is a success only at the pattern that the cue was nearest to."""
    network, stored = two_sided(setup), setup.memory.stored
    if stored_as(network, limit.state, stored)[1] <= 0:
        return replace(verdict, headline=Message("Spurious state"), colour="not-recalled")
    if from_start and not is_recall(network, setup.start, limit.state, stored):
        likeness = stacked(stored, network.size) @ picture_of(network, setup.start)
        nearer = Message("The cue was nearer to “{name}”.", name=stored[likeness.argmax()].name)
        evidence, headline = Joined(verdict.evidence, nearer), Message("Another pattern")
        return replace(verdict, headline=headline, evidence=evidence, colour="not-recalled")
    return verdict


def two_sided(setup: RecurrentSetup) -> Network:
    """In continuous time only the side of each potential matters."""
    return setup.network.replace(activation="tanh") if setup.continuous else setup.network


def _evidence(setup: RecurrentSetup, limit: Limit) -> list[Message]:
    largest = _largest(limit)
    if limit.regime == Regime.FLUCTUATING:
        return [Message("Stochastic neurons have a distribution of states, and no limit state.")]
    if limit.regime == Regime.CHAOTIC:
        return [
            Message(
                "The largest Lyapunov exponent is {exponent}, so nearby starts move apart quickly.",
                exponent=exponent_text(largest),
            )
        ]
    if limit.regime == Regime.QUASI_PERIODIC:
        return [Message("The state never repeats, and the largest Lyapunov exponent is zero.")]
    sentences = {Regime.STATIONARY: _rest, Regime.PERIODIC: _cycle}.get(limit.regime, _doubt)(
        setup, limit
    )
    # A cycle in continuous time always has one zero exponent, which noise may lift.
    exact = limit.regime == Regime.STATIONARY or (limit.period and not setup.continuous)
    if exact and largest > NEUTRAL:
        sentences.append(
            Message("It is unstable: the smallest disturbance moves the network away from it.")
        )
    return sentences


def _rest(setup: RecurrentSetup, limit: Limit) -> list[Message]:
    sentence = Message("The network comes to rest.")
    if limit.transient == 0:
        sentence = Message("The start is already at rest.")
    elif limit.transient and setup.continuous:
        sentence = Message("At rest by about time {time:g}.", time=round(limit.transient, 1))
    elif limit.transient:
        sentence = Plural(
            "At rest after {n} sweep.", "At rest after {n} sweeps.", n=int(limit.transient)
        )
    if not (stored := setup.memory.stored):
        return [sentence]
    return [sentence, recognised(two_sided(setup), limit.state, stored)]


def _cycle(setup: RecurrentSetup, limit: Limit) -> list[Message]:
    if setup.continuous:
        sentences = [Message("The period is {period:.4g} time units.", period=limit.period)]
    else:
        period, transient = int(limit.period or 0), int(limit.transient or 0)
        sentences = [Plural("The period is {n} sweep.", "The period is {n} sweeps.", n=period)]
        if transient:
            sentences.append(
                Plural("It begins after {n} sweep.", "It begins after {n} sweeps.", n=transient)
            )
    count, size = len(limit.cycling), setup.network.size
    if count == size:
        return [*sentences, Message("Every neuron cycles.")]
    if count > _LISTED:
        return [*sentences, Message("Cycling neurons: {count} of {size}.", count=count, size=size)]
    neurons = ", ".join(str(i + 1) for i in limit.cycling)
    return [*sentences, Message("Cycling neurons: {neurons}.", neurons=neurons)]


def _doubt(setup: RecurrentSetup, limit: Limit) -> list[Message]:
    if setup.continuous:
        return [Message("No regime could be identified by time {time:.0f}.", time=limit.examined)]
    if is_random(setup.dynamics, setup.network.size):
        return [
            Message(
                "Not at rest by sweep {sweep}, and under a random schedule no cycle can be proved.",
                sweep=limit.examined,
            )
        ]
    return [Message("No cycle was found by sweep {sweep}.", sweep=limit.examined)]
