"""What is worth saying beside a diagnosis."""

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.messages import Message, Plural
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.network import LayeredNetwork, weight_count
from nnstudio.families.layered.remedy import Remedy

_STALLED = ("minimum", "local-minimum", "plateau")


def remarks(case: Case, diagnosis: str, remedy: Remedy) -> Work[dict[str, Message]]:
    network, stalled = case.task.network, diagnosis in _STALLED
    if len(case.errors) == 1 or diagnosis in ("unstable", "paralysed"):
        return {}
    said: dict[str, Message] = {}
    if case.underfits and (case.ended or stalled):
        said["underfitting"] = Message("The network underfits: the data allows a much lower E.")
    elif stalled and case.only_guesses:
        said["guessing"] = Message("The answers are little better than guessing.")
    restless = stalled and network.output == "sign"
    if (restless or remedy.key == "hidden-layer") and (yield from case.traits.separable()) is False:
        said["inseparable"] = (
            Message("The classes are not linearly separable.")
            if network.sizes[-1] == 1
            else Message("For at least one output, the classes are not linearly separable.")
        )
    if remedy.words.template:
        return said
    if stalled and not said and (yield from _leaves_noise(case)):
        said["noise"] = Message("The remaining errors look like noise in the data.")
    elif diagnosis == "local-minimum":
        said["other-starts"] = Message("Another seed may or may not give a lower E.")
        if isinstance(network, LayeredNetwork) and len(network.sizes) > 2:
            said["other-starts"] = Message(
                "Another seed may or may not give a lower E, so try several. With twice as many "
                "hidden neurons, such a trap is rarer."
            )
    elif case.all_right:
        said["all-right"] = Message("Every training pattern is answered correctly.")
    elif case.has_spare_weights and not case.has_more_to_learn and diagnosis != "minimum":
        said["spare-weights"] = Plural(
            "With {weights} weights for {n} pattern, a lower E need not mean better answers on "
            "new data.",
            "With {weights} weights for {n} patterns, a lower E need not mean better answers on "
            "new data.",
            weights=weight_count(network.sizes),
            n=len(case.task.data) - network.lag,
        )
    elif diagnosis == "learning" and not said:
        said["little-left"] = Message("A lower E need not mean better answers on new data.")
    return said


def _leaves_noise(case: Case) -> Work[bool]:
    """A border slightly out of place also gives scattered mistakes, so classes must overlap."""
    if not case.misses_are_random:
        return False
    if (middle := case.traits.middle) is None:
        return True
    fitting = ACTIVATIONS[case.task.network.output].low == 2 * middle - 1
    return fitting and (yield from case.traits.separable()) is False
