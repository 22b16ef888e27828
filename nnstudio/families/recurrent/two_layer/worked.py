"""The last step's arithmetic, for a student to check by hand."""

import html

import numpy as np

from nnstudio.core.formulas import factor, number, remark, result, symbol, weighted_sum, worked_out
from nnstudio.core.messages import quoted, tr
from nnstudio.core.noise import denoised
from nnstudio.families.recurrent.network import TIES
from nnstudio.families.recurrent.two_layer.frames import (
    BoltzmannFrame,
    HammingFrame,
    MemoryFrame,
    PairFrame,
)

_SHOWN = 4  # neurons


def paragraphs(frame: MemoryFrame, pointed: object = None) -> list[str]:
    """`pointed` is a layer and a neuron in it or, in a Boltzmann machine, a weight's place."""
    place = pointed if isinstance(pointed, tuple) and len(pointed) == 2 else (None, None)
    if isinstance(frame, PairFrame):
        return _tick(frame, place)
    if isinstance(frame, HammingFrame):
        return _iteration(frame, place)
    return _epoch(frame, place) if isinstance(frame, BoltzmannFrame) else []


def _chosen(ranked: np.ndarray, layer: str, place: tuple) -> list[int]:
    first = [place[1]] if place[0] == layer and place[1] in ranked else []
    return list(dict.fromkeys([*first, *ranked[:_SHOWN].tolist()]))[:_SHOWN]


def _tick(frame: PairFrame, place: tuple) -> list[str]:
    recall, tick = frame.recall, frame.position
    energy = f"<i>E</i> = −<i>a</i>·<i>Mb</i> = {result(recall.energies[tick])}"
    a, b, m = symbol("a", "i"), symbol("b", "j"), symbol("m", "ij")
    if not tick:
        return [
            f"{m} = Σ {a} {b} &nbsp;" + remark(tr("summed over the pairs")),
            f"{b} ← sign(Σ<sub>i</sub> {m} {a}), &nbsp;{a} ← sign(Σ<sub>j</sub> {m} {b})",
            energy,
        ]
    side = recall.updated(tick)
    letter, other = ("a", "right") if side == "left" else ("b", "left")
    heading = (
        tr("Tick {tick}: the left layer updates.", tick=tick)
        if side == "left"
        else tr("Tick {tick}: the right layer updates.", tick=tick)
    )
    (old, new), sums = recall.states(side)[tick - 1 : tick + 1], frame.sums(tick)
    lines = [remark(heading)]
    for i in _chosen(np.argsort(old == new, kind="stable"), side, place):
        terms = weighted_sum(frame.memory.incoming(side)[i], frame.state(other))
        note = tr("was {old}", old=number(old[i]))
        note = note if sums[i] else tr("a tie: {rule}", rule=TIES["keep"])
        lines.append(
            f"{symbol('u', i + 1)} = {worked_out(terms, sums[i])}<br>{symbol(letter, i + 1)} = "
            f"sign({number(sums[i])}) = {result(new[i])} &nbsp;{remark(note)}"
        )
    return [*lines, energy]


def _iteration(frame: HammingFrame, place: tuple) -> list[str]:
    network, outputs, y = frame.memory, frame.outputs, symbol("y", "i")
    size, epsilon = len(frame.cue), network.inhibition
    counting = f"{y} = (<i>x</i>·{symbol('ξ', 'i')} + <i>N</i>) / 2"
    competing = (
        f"{y} ← max(0, {y} − ε Σ<sub>k≠i</sub> {symbol('y', 'k')}), &nbsp;ε = {number(epsilon)}"
    )
    if not frame.position:
        symbols = tr("x is the cue, ξ a stored pattern, and N the number of pixels.")
        return [counting, remark(symbols), competing]
    if frame.position == 1:
        lines, old = (
            [remark(tr("The first layer counts the shared pixels.")) + f"<br>{counting}"],
            outputs,
        )
    else:
        heading = tr("MAXNET, iteration {count}.", count=frame.position - 1)
        lines, old = [f"{remark(heading)}<br>{competing}"], frame.recall.outputs[frame.position - 2]
    alive = np.argsort(-old, kind="stable")[: max(1, np.count_nonzero(old))]
    for i in _chosen(alive, "maxnet", place):
        if frame.position == 1:
            formula = f"({number(network.patterns[i] @ frame.cue)} + {size}) / 2"
        else:
            others = np.delete(old, i)
            terms = others[others > 0]
            total = " + ".join(map(number, terms)) if 0 < len(terms) < 4 else number(terms.sum())
            total = f"({total})" if 1 < len(terms) < 4 else total
            formula = f"max(0, {number(old[i])} − {factor(epsilon)}·{total})"
        name = remark(html.escape(quoted(frame.setup.patterns.names[i]).translated()))
        lines.append(f"{symbol('y', i + 1)} = {formula} = {result(outputs[i])} &nbsp;{name}")
    return lines


def _epoch(frame: BoltzmannFrame, place: tuple) -> list[str]:
    training, data = frame.training, frame.setup.patterns.pixels
    before, pair = training.before, f"⟨{symbol('h', 'j')} {symbol('v', 'i')}⟩"
    tags = [f"<sub>{word}</sub>" for word in (tr("data"), tr("model"))]
    if not frame.position:
        return [
            f"Δ{symbol('w', 'ji')} = η ({pair}{tags[0]} − {pair}{tags[1]})",
            f"{symbol('h', 'j')} = tanh(Σ<sub>i</sub> {symbol('w', 'ji')} {symbol('v', 'i')} + "
            f"{symbol('c', 'j')})",
            remark(tr("The model's states v are the patterns after k Gibbs steps.")),
        ]
    changes = abs(frame.machine.weights - before.weights)
    pointed = place[0] in range(before.hidden) and place[1] in range(before.visible)
    j, i = place if pointed else divmod(int(changes.argmax()), before.visible)
    weight, h = symbol("w", f"{j + 1},{i + 1}"), symbol("h", j + 1)
    u = weighted_sum(before.weights[j], data[0], before.hidden_bias[j])
    name = html.escape(tr("for “{name}”", name=frame.setup.patterns.names[0]))
    lines = [
        f"{h} = tanh({u}) = {result(before.hidden_means(data[:1])[0, j])} &nbsp;{remark(name)}"
    ]
    averages = []
    for tag, states in zip(tags, (data, training.samples), strict=True):
        means = before.hidden_means(states)[:, j]
        averages.append(float(denoised(means @ states[:, i] / len(states), 1)))
        lines.append(
            f"⟨{h} {symbol('v', i + 1)}⟩{tag} = ({weighted_sum(means, states[:, i])}) / "
            f"{len(states)} = {result(averages[-1])}"
        )
    lines.append(
        f"{weight} = {number(before.weights[j, i])} + {factor(training.rate)}·"
        f"({number(averages[0])} − {factor(averages[1])}) = {result(frame.machine.weights[j, i])}"
    )
    return lines
