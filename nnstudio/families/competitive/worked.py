"""The last step in its own numbers, as paragraphs of rich text."""

import html
from collections.abc import Iterable, Iterator

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.formulas import advice, factor, number, numbers_for, remark, result, symbol
from nnstudio.core.messages import Plural, tr
from nnstudio.core.noise import denoised
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.rules import (
    BUBBLE,
    CLASSES,
    CONSCIENCE,
    GAUSSIAN,
    MEXICAN_HAT,
    RANKS,
    KMeans,
)
from nnstudio.jit.nearest import Nearest

_MOST_ENTRIES = 4
_MOST_TERMS = 6
_MOST_MEANS = 3


def vector(values: Iterable[float]) -> str:
    entries = list(values)
    shown = [number(entry) for entry in entries[:_MOST_ENTRIES]]
    return f"({',&nbsp;'.join(shown + ['…'] * (len(entries) > _MOST_ENTRIES))})"


def formulas(frame: CompetitiveFrame) -> list[str]:
    rule, w = frame.setup.rule, symbol("w", "i")
    nearest = tr("The winner is the neuron whose weights w are nearest to the pattern x.")
    if isinstance(rule, KMeans):
        return [nearest, rule.convention()]
    return [nearest, f"Δ{w} = <i>η</i> {symbol('h', 'i')} (<i>x</i> − {w})", rule.convention()]


def worked_paragraphs(
    frame: CompetitiveFrame, pointed: int | None, means: Nearest | None = None
) -> list[str]:
    """`means` is the `Nearest` of the weights before a step of k-means."""
    scaled = [remark(tr("The numbers are those of the scaled inputs."))] * frame.setup.scaled
    if frame.step is None:
        return [*formulas(frame), advice(tr("Press the right arrow key for one step."))]
    steps = _presentation(frame, pointed) if frame.presents else _averaging(frame, pointed, means)
    with numbers_for(frame.setup.data):
        return [*steps, *scaled, *map(remark, formulas(frame)[1:])]


def _presentation(frame: CompetitiveFrame, pointed: int | None) -> Iterator[str]:
    step, setup, problem = frame.step, frame.setup, frame.problem
    assert step
    x, winner = problem.points.rows[step.row], step.winner
    distances = np.linalg.norm(x - step.before, axis=1)
    row = html.escape(setup.row_name(int(problem.rows[step.row])))
    now = f"<i>η</i> = {number(frame.scheduled('rate'))}"
    if hasattr(setup.rule, "radius"):
        now += f", <i>r</i> = {number(frame.scheduled('radius'))}"
    yield f"{tr('Pattern {number}', number=row)}: <i>x</i> = {vector(x)}; {now}"
    yield (
        f"<b>{tr('Neuron {number} wins.', number=winner + 1)}</b> "
        f"{_distance(x, step.before[winner], winner)}"
    )
    if setup.rule.code == CONSCIENCE:
        yield from _conscience(frame, distances)
    others = np.where(np.arange(len(distances)) == winner, -1, np.abs(step.pulls))
    other = pointed if pointed is not None else int(others.argmax()) if others.max() > 0 else winner
    for neuron in dict.fromkeys([other, winner] if pointed is not None else [winner, other]):
        h = step.pulls[neuron] / frame.scheduled("rate")
        yield _h(frame, neuron, h, distances)
        w, name = step.before[neuron], symbol("w", neuron + 1)
        change = f"{factor(frame.scheduled('rate'))}·{factor(h)}·{vector(denoised(x - w, abs(x)))}"
        after = denoised(frame.weights[neuron], np.abs(w))
        yield f"{name} = {vector(w)} + {change} = <b>{vector(after)}</b>"


def _distance(x: Floats, w: Floats, neuron: int) -> str:
    terms = [
        f"({number(a)}&nbsp;−&nbsp;{factor(b)})²"
        for a, b in zip(x[:_MOST_ENTRIES], w, strict=False)
    ]
    if len(x) > _MOST_ENTRIES:
        rest = Plural("(from {n} more term)", "(from {n} more terms)", n=len(x) - 2).translated()
        terms[2:] = [f"{number(((x - w)[2:] ** 2).sum())} {remark(rest)}"]
    distance = float(denoised(np.linalg.norm(x - w), np.abs(x).max()))
    return f"‖<i>x</i> − {symbol('w', neuron + 1)}‖ = √({' + '.join(terms)}) = {result(distance)}"


def _conscience(frame: CompetitiveFrame, distances: Floats) -> Iterator[str]:
    assert frame.step
    winner = frame.step.winner
    for neuron in dict.fromkeys([winner, int(distances.argmin())]):
        wins, distance = int(frame.wins[neuron]) - (neuron == winner), distances[neuron]
        lead = tr("With the conscience, for neuron {number}:", number=neuron + 1)
        yield f"{lead} (1 + {wins})·{factor(distance)} = {result((1 + wins) * distance)}"


def _h(frame: CompetitiveFrame, neuron: int, h: float, distances: Floats) -> str:
    step, code, name = frame.step, frame.setup.rule.code, symbol("h", neuron + 1)
    assert step
    r, working, reason = factor(frame.scheduled("radius")), "", ""
    if code == RANKS:
        rank = int(np.argsort(distances, kind="stable").tolist().index(neuron))
        working = f"exp(−{rank} / {r}) = "
    elif code >= GAUSSIAN and neuron != step.winner:
        d = factor(float(frame.setup.grid.distances(step.winner, neuron)))
        hat = f"(1 − {d}² / {r}²)·" if code == MEXICAN_HAT else ""
        working = "" if code == BUBBLE else f"{hat}exp(−{d}² / (2·{r}²)) = "
        reason = tr("On the grid, its distance from the winner is {distance}.", distance=d)
    elif code == CLASSES and neuron == step.winner:
        labels, own = frame.problem.labels, frame.setup.neuron_labels
        assert labels is not None and own is not None
        names = frame.problem.data.class_labels
        reason = tr(
            "Its class is {own}, and the pattern's is {other}.",
            own=html.escape(names[own[neuron]]),
            other=html.escape(names[labels[step.row]]),
        )
    return f"{name} = {working}{result(h)} {remark(reason)}"


def _averaging(
    frame: CompetitiveFrame, pointed: int | None, found: Nearest | None
) -> Iterator[str]:
    assert found
    winners, rows = found.winners, frame.problem.points.rows
    first = [] if pointed is None else [pointed]
    for neuron in list(dict.fromkeys([*first, *range(len(frame.weights))]))[:_MOST_MEANS]:
        own = rows[winners == neuron]
        yield Plural(
            "Neuron {number} wins {n} pattern.",
            "Neuron {number} wins {n} patterns.",
            len(own),
            number=neuron + 1,
        ).translated()
        after = denoised(frame.weights[neuron], np.abs(own).max(initial=0))
        total = vector(denoised(own.sum(axis=0), np.abs(own).sum(axis=0)))
        total = f"({' + '.join(map(vector, own))})" if 1 < len(own) <= _MOST_TERMS else total
        working = f"{total} / {len(own)} = " if len(own) else ""
        yield f"{symbol('w', neuron + 1)} = {working}<b>{vector(after)}</b>"
    if len(frame.weights) > _MOST_MEANS:
        yield remark(tr("Point at another neuron to see its mean."))
