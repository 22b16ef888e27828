"""How a recall or a training ends, in words."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Joined, Message, Plural, quoted
from nnstudio.families.recurrent.two_layer.boltzmann import not_exact
from nnstudio.families.recurrent.two_layer.frames import BoltzmannFrame, HammingFrame, PairFrame
from nnstudio.families.recurrent.two_layer.setup import MemorySetup

LEARNT = 0.1  # nats of divergence
_NAMED_WINNERS = 6
RECALL_HEADLINES = {
    "recalled": Message("Recalled"),
    "mistaken": Message("Wrong pattern"),
    "inverse": Message("Inverse"),
    "spurious": Message("Spurious state"),
    "tie": Message("A tie"),
}
TRAINING_HEADLINES = {
    "solved": Message("Learnt"),
    "unstable": Message("Unstable"),
    "unfinished": Message("Still learning"),
    "stalled": Message("Stalled"),
    "stored": Message("Patterns stored"),
    "unmeasured": Message("Training ended"),
}
_HEADLINES = {
    **RECALL_HEADLINES,
    **TRAINING_HEADLINES,
    "ready": Message("Ready"),
    "recalling": Message("Recalling"),
    "learning": Message("Learning"),
    "incomplete": Message("Cannot run"),
}


def verdict(name: str, evidence: Message, *advice: Message) -> Verdict:
    return Verdict(name, _HEADLINES[name], evidence, Joined(*advice))


def _wanted(setup: MemorySetup) -> int:
    """The pattern that the cue was made from, or else the one that it is most like."""
    drawn = setup.cue.drawn
    return setup.cue.pattern if drawn is None else int((setup.cued.pixels @ drawn).argmax())


def _mistaken(setup: MemorySetup, found: int) -> list[Message]:
    """A copy of the cue's own pattern, under another name, is no mistake."""
    source, layers = _wanted(setup), (setup.patterns, setup.partners)[: 1 + setup.paired]
    if setup.cue.drawn is not None:
        own, best = setup.cued.pixels[[found, source]] @ setup.cue.drawn
        nearer = Message("The cue was nearer to “{name}”.", name=setup.cued.names[source])
        return [nearer] if own < best else []
    if all(np.array_equal(*each.pixels[[source, found]]) for each in layers):
        return []
    return [Message("But the cue was made from “{name}”.", name=setup.cued.names[source])]


def pair_verdict(frame: PairFrame) -> Verdict:
    setup, recall, memory = frame.setup, frame.recall, frame.memory
    guarantee = Message("Every change lowers the energy E, so the run always comes to rest.")
    if frame.position < recall.steps:
        evidence = Message("The two layers update in turn, until one of them does not change.")
        return verdict("recalling" if frame.position else "ready", evidence, guarantee)
    rest = Plural("At rest after {n} tick.", "At rest after {n} ticks.", n=recall.steps - 1)
    wrong = (memory.left != recall.left).sum(axis=1) + (memory.right != recall.right).sum(axis=1)
    nearest, farthest = int(wrong.argmin()), int(wrong.argmax())
    if recall.pair is not None:
        found = Message("It is the stored pair “{name}”.", name=setup.name_of(recall.pair))
        if not (mistake := _mistaken(setup, recall.pair)):
            return verdict("recalled", Joined(rest, found), guarantee)
        name, found = "mistaken", Joined(found, *mistake)
    elif wrong[farthest] == setup.patterns.size + setup.partners.size:
        pair = setup.name_of(farthest)
        name, found = (
            "inverse",
            Message("It is the inverse of the stored pair “{name}”.", name=pair),
        )
    else:
        name, found = (
            "spurious",
            Plural(
                "It is a spurious state, {n} pixel away from “{name}”.",
                "It is a spurious state, {n} pixels away from “{name}”.",
                n=int(wrong[nearest]),
                name=setup.name_of(nearest),
            ),
        )
    return verdict(name, Joined(rest, found), _pair_remedy(frame, _wanted(setup)))


def _pair_remedy(frame: PairFrame, wanted: int) -> Message:
    setup, memory = frame.setup, frame.memory
    clean = memory.recall(setup.cued.pixels[wanted], setup.cue.side).pair
    if clean is not None and setup.name_of(clean) == setup.name_of(wanted):
        return Message(
            "A clean “{name}” is recalled, so give a cue with less noise.",
            name=setup.cued.names[wanted],
        )
    likeness = sum(abs(x @ x[wanted]) / x.shape[1] for x in (memory.left, memory.right))
    likeness = np.where(np.arange(len(memory.left)) == wanted, -1, likeness)
    return Message(
        "Even a clean cue does not recall “{name}”: the pairs are too many or too alike. The one "
        "most like it is “{other}”, so delete or redraw that first.",
        name=setup.name_of(wanted),
        other=setup.name_of(int(likeness.argmax())),
    )


def hamming_verdict(frame: HammingFrame) -> Verdict:
    setup, winners = frame.setup, frame.winners
    guarantee = Message("MAXNET always ends with the patterns that are nearest to the cue.")
    if not frame.position:
        first = Message("The first step counts the pixels that the cue shares with each pattern.")
        return verdict("ready", first, guarantee)
    if not winners:
        left = Message("Neurons still above zero: {count}.", count=np.count_nonzero(frame.outputs))
        return verdict("recalling", left, guarantee)
    names, size = setup.patterns.names, setup.patterns.size
    shared = int(frame.recall.scores[winners[0]])
    took = Plural(
        "MAXNET stopped after {n} iteration.",
        "MAXNET stopped after {n} iterations.",
        n=frame.position - 1,
    )
    if len(winners) > 1:
        listed = [quoted(names[k]) for k in winners[:_NAMED_WINNERS]]
        tie = Message(
            "These patterns each share {shared} of {size} pixels with the cue: {names}.",
            names=Joined(*listed, *["…"] * (len(winners) > _NAMED_WINNERS), separator=", "),
            shared=shared,
            size=size,
        )
        remedy = Message(
            "MAXNET cannot choose between equal counts. Change a pixel of the cue in which those "
            "patterns differ."
        )
        if not np.ptp(setup.patterns.pixels[winners], axis=0).any():
            remedy = Message("They are copies of one pattern. Delete all but one.")
        return verdict("tie", Joined(took, tie), remedy)
    won = Message(
        "“{name}” wins: it shares {shared} of {size} pixels with the cue.",
        name=names[winners[0]],
        shared=shared,
        size=size,
    )
    if mistake := _mistaken(setup, winners[0]):
        remedy = Message("The noise has brought the cue nearer to another pattern. Use less noise.")
        return verdict("mistaken", Joined(took, won, *mistake), remedy)
    return verdict("recalled", Joined(took, won), guarantee)


def diagnosis(curve: Floats, rate: float, exact: bool) -> str:
    """Of a finished training, from its rows of an epoch and an error."""
    epochs, errors = curve.T
    if not exact:
        return "unmeasured"
    if errors[-1] < LEARNT:
        return "solved"
    late = errors[epochs >= epochs[-1] / 2]
    earlier, later = late[: (len(late) + 1) // 2].mean(), late[len(late) // 2 :].mean()
    jumps = np.median(abs(np.diff(late, prepend=late[0])))
    if later > 1.25 * errors.min() + LEARNT / 2 or jumps > 0.05 * later or later < LEARNT:
        return "unstable"
    # With small weights XOR sits on a plateau for a while, which is no proof of a stall.
    return "unfinished" if later < 0.97 * earlier or rate * epochs[-1] < 50 else "stalled"


def training_verdict(frame: BoltzmannFrame) -> Verdict:
    machine, name = frame.machine, "learning" if frame.position else "ready"
    if frame.position >= frame.setup.epochs:
        name = diagnosis(frame.curve, frame.setup.trainer.rate, machine.exact)
    if not machine.exact:
        evidence = Message(
            "The reconstruction error is {share:.1%} of the pixels.", share=frame.error
        )
        stable = machine.stable(frame.states)
        name = "stored" if name == "unmeasured" and stable.all() else name
        kept = Message(
            "Patterns that are stable states: {count} of {total}.",
            count=int(stable.sum()),
            total=len(stable),
        )
        doubt = Message("A low reconstruction error does not prove that the distribution is right.")
        return verdict(name, Joined(kept, evidence), not_exact(), doubt)
    evidence = Message(
        "The divergence is {now:.3f}, and the data's patterns have {share:.0%} of the machine's "
        "probability.",
        now=frame.error,
        share=float(np.exp(machine.log_probabilities(frame.states)).sum()),
    )
    scale = Message(
        "Equal distributions have divergence 0, and a divergence under {goal:g} counts as learnt.",
        goal=LEARNT,
    )
    epoch, least = frame.curve[frame.curve[:, 1].argmin()]
    remedies = {
        "unstable": Message(
            "The divergence was {least:.3f} at epoch {epoch}, and has risen since. Lower the "
            "learning rate, or stop there.",
            least=float(least),
            epoch=int(epoch),
        )
        if epoch < frame.position
        else Message("The divergence jumps up and down. Lower the learning rate."),
        "unfinished": Message(
            "Training has been too short. Allow more epochs, or raise the learning rate."
        ),
        "stalled": Message("The divergence has stopped falling. Add hidden neurons."),
    }
    return verdict(name, evidence, remedies.get(name, scale))
