"""The diagnosis of a rule that counts mistakes. It has no slope to read, only separability."""

from nnstudio.core.messages import Message, Plural
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.finding import HEADLINES, Finding
from nnstudio.families.layered.remedy import Remedy, new_rate, no_remedy

MISTAKE_HEADLINES = {
    **{key: HEADLINES[key] for key in ("diverged", "stopped-early", "overfitted", "solved")},
    "learning": HEADLINES["learning"],
    "inseparable": Message("Not separable"),
}
_HIDDEN_NEURONS = 5


def by_mistakes(case: Case) -> Work[Finding]:
    mistakes, untried = round(case.errors[-1]), len(case.errors) == 1
    if not mistakes:
        return Finding("solved", _no_mistakes(case), succeeded=True)
    if untried:
        evidence = Plural(
            "{n} pattern is answered wrongly.", "{n} patterns are answered wrongly.", n=mistakes
        )
        return Finding("learning", evidence, wording=Message("Ready"))
    evidence = Plural(
        "{n} mistake was made in the last epoch.",
        "{n} mistakes were made in the last epoch.",
        n=mistakes,
    )
    separable = yield from case.traits.separable()
    if separable is False:
        return (yield from _inseparable(case, evidence))
    return Finding("learning", evidence, _prospect(case, separable))


def _no_mistakes(case: Case) -> Message:
    if len(case.errors) == 1:
        return Message("These weights make no mistakes.")
    return Plural(
        "The perceptron makes no mistakes after {n} epoch.",
        "The perceptron makes no mistakes after {n} epochs.",
        n=case.epoch,
    )


def _inseparable(case: Case, evidence: Message) -> Work[Finding]:
    said = (
        Message("The classes are not linearly separable, so the mistakes will never end.")
        if case.task.network.sizes[-1] == 1
        else Message(
            "For at least one output, the classes are not linearly separable, so the mistakes "
            "will never end."
        )
    )
    remedy = no_remedy()
    if (yield from case.traits.needs_hidden_layer()):
        remedy = case.task.trainer.hidden_layer_remedy(_HIDDEN_NEURONS)
    return Finding(
        "inseparable", evidence, remedy, {"inseparable": said}, MISTAKE_HEADLINES["inseparable"]
    )


def _prospect(case: Case, separable: bool | None) -> Remedy:
    """Convergence is promised only where the conditions of its theorem are known to hold."""
    if not case.task.trainer.rate:
        return new_rate(
            "higher-rate",
            lambda rate: Message(
                "At a rate of 0 no weight changes. Raise it to {rate}.", rate=rate
            ),
            1.0,
            rewinds=False,
        )
    if case.task.network.bias_mode != "trained":
        words = Message("The biases are not trained, so the mistakes may never end.")
        return no_remedy(words)
    if separable:
        words = Message("The classes are linearly separable, so the mistakes will end.")
        return Remedy("go-on", words, rewinds=False)
    words = Message("The mistakes will end only if the classes are linearly separable.")
    return no_remedy(words)
