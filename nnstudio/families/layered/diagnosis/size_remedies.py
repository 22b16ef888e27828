"""Remedies for a network that is too small for its data."""

from dataclasses import replace

from nnstudio.core.messages import Message
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.rates import with_fitting_rate
from nnstudio.families.layered.diagnosis.start_remedies import with_usual_start
from nnstudio.families.layered.diagnosis.trainer_remedies import better_trainer
from nnstudio.families.layered.network import LayeredNetwork, weight_count
from nnstudio.families.layered.remedy import Remedy, more_neurons, nonlinear_hidden

_MOST_ADVISED = 20_000  # weights
_ENOUGH_HIDDEN = 8  # neurons of a layer. Beyond it, a stall seldom comes from their number


def larger_model(case: Case, diagnosis: str) -> Work[Remedy | None]:
    network = case.task.network
    suited = not case.task.trainer.unsuited_remedy(network)
    if suited and (delays := case.traits.better_delays(case.misses)):
        words = Message(
            "Earlier values predict part of the error: raise “Feedback delays” to {delays}.",
            delays=delays,
        )
        return Remedy("more-delays", words, {"design.feedback_delays": delays})
    if not case.underfits:
        return None
    if network.bias_mode != "trained":
        words = Message("The biases do not learn: set them to “Trained”, and rewind.")
        return Remedy("train-biases", words, {"design.bias_mode": "trained"})
    if not isinstance(network, LayeredNetwork):
        return None
    hidden = network.sizes[1:-1]
    if not hidden:  # only at a minimum is it sure that one layer has done what it can
        judged = (yield from case.traits.separable()) is not None  # by the shape of the border
        return (yield from hidden_layer(case)) if "minimum" in diagnosis and not judged else None
    if network.hidden == "linear":
        remedy = nonlinear_hidden()
        return (yield from _redrawn(case, remedy, hidden, "tanh"))
    if network.hidden == "logistic" and len(hidden) > 1:
        words = Message("Each logistic layer shrinks the gradient: choose tanh hidden neurons.")
        remedy = Remedy("steeper-hidden", words, {"design.hidden": "tanh"})
        return (yield from _redrawn(case, remedy, hidden, "tanh"))
    enough = max(_ENOUGH_HIDDEN, network.sizes[-1] // 2)
    if 2 * min(hidden) > enough:
        # At a minimum, another trainer is no surer to help than other first weights.
        if "minimum" not in diagnosis and (better := better_trainer(case)):
            return better
        if diagnosis == "paralysed" or not _could_double(case, hidden):
            return None
        enough = 2 * min(hidden)
    wider = tuple(max(size, enough) for size in hidden)
    remedy = more_neurons(enough, wider)
    return (yield from _redrawn(case, remedy, wider, network.hidden))


def _could_double(case: Case, hidden: tuple[int, ...]) -> bool:
    """Whether the trainer could take twice the neurons, and the data could tell them apart."""
    sizes = case.task.network.sizes
    weights = weight_count((sizes[0], *(max(n, 2 * min(hidden)) for n in hidden), sizes[-1]))
    supported = case.traits.exhaustive or 2 * weights <= case.task.targets.size
    return supported and weights <= (case.task.trainer.most_weights or _MOST_ADVISED)


def hidden_layer(case: Case) -> Work[Remedy]:
    remedy = case.task.trainer.hidden_layer_remedy(_ENOUGH_HIDDEN)
    if "method" in remedy.changes:  # which brings settings of its own
        return remedy
    return (yield from _redrawn(case, remedy, (_ENOUGH_HIDDEN,), "tanh"))


def _redrawn(case: Case, remedy: Remedy, hidden: tuple[int, ...], activation: str) -> Work[Remedy]:
    old = case.task.network
    sizes = (old.sizes[0], *hidden, old.sizes[-1])
    new = LayeredNetwork.random(sizes, activation, old.output, gain=old.gain)
    remedy = with_usual_start(case, remedy)
    return (yield from with_fitting_rate(remedy, replace(case.task, network=new)))
