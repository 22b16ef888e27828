"""One pattern's arithmetic, phase by phase, for a student to check by hand."""

import html
from collections.abc import Iterator
from typing import Any

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import tr
from nnstudio.core.table import Table
from nnstudio.families.layered.names import layer_mark, weight_name
from nnstudio.families.layered.network import layer_tables, weight_index, weight_place
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers import DELTAS, FORWARD, PHASES, UPDATE, Backprop, WidrowHoff
from nnstudio.families.layered.ui.parts import Frame
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.explain import Explanation, firing_formula
from nnstudio.ui.widgets.worked_text import factor, number, remark, result, symbol, weighted_sum

_NEURONS = 5  # of a layer
_WEIGHTS = 24
_GAP = ",&nbsp; "
_SUM = "Σ<sub>{}</sub> ".format


class WorkedStepView(Explanation):
    key = "worked-step"
    _position, _ran_out = 0, False

    def draw(self, snapshot: Snapshot) -> None:
        frame: Frame = snapshot.frame
        earlier, self._position = self._position, frame.position
        if earlier != frame.position:
            self._ran_out = bool(snapshot.ending) and abs(frame.position - earlier) > PHASES
        if frame.step is None or snapshot.running or self._ran_out:
            hint = (
                tr("Step back or rewind to see the formulas with their numbers filled in.")
                if snapshot.ending
                else tr("The step button, or the right arrow key, fills in one phase's numbers.")
            )
            self.text.show_paragraphs([*_rules(frame.setup), remark(hint)])
            return
        with np.errstate(all="ignore"):
            self.text.show_paragraphs(list(Worked(frame, self.studio.target).paragraphs()))
        if frame.position != earlier:
            self.text.scrollToAnchor(f"phase{frame.step.phase}")

    def table(self) -> Table | None:
        snapshot = self.studio.snapshot
        if not snapshot or not (step := snapshot.frame.step):
            return None
        setup, rows = snapshot.frame.setup, []
        for layer, fields in enumerate(step.fields):
            values = {"u": fields, "P": step.chances}
            if step.phase >= DELTAS or step.chances is None:
                values |= {"R": step.draws, "y": step.outputs[layer + 1]}
            if step.phase >= DELTAS and isinstance(setup.trainer, Backprop):
                values["δ"] = step.deltas[layer]
            for letter, numbers in values.items():
                for j, value in enumerate(() if numbers is None else numbers):
                    rows.append([f"{letter}{j + 1}{layer_mark(layer)}", value, None, None])
        for index in range(len(step.weights) if step.phase == UPDATE else 0):
            after = None if step.updated is None else step.updated[index]
            rows.append([weight_name(setup, index), step.weights[index], step.share[index], after])
        return Table([tr("Quantity"), tr("Value"), tr("This pattern's change"), tr("After")], rows)


def _rules(setup: LearningSetup) -> list[str]:
    """The three phases as formulas, before there are numbers to put in them."""
    u, y, d, delta = (symbol(letter, "j") for letter in "uydδ")
    w, x, trainer = symbol("w", "ji"), symbol("x", "i"), setup.trainer
    field = f"{u} = {_SUM('i')}{w} {x} + {symbol('b', 'j')}"
    output = f"{y} = <i>f</i>(<i>g</i> {u})"
    if isinstance(trainer, Backprop):
        slope = f"d{y}/d{u}"
        last = f"({y} − {d}) {slope}" if trainer.loss == "squared" else f"<i>g</i> ({y} − {d})"
        hidden = f"({_SUM('k')}{symbol('δ', 'k')} {symbol('w', 'kj')}) {slope}"
        momentum = f" + μ Δ{w}" if trainer.momentum else ""
        formulas = [
            field + _GAP + output,
            f"{delta} = {last}{_GAP}{remark(tr('hidden:'))} {delta} = {hidden}",
            f"Δ{w} = −η {delta} {x}{momentum}",
        ]
    elif isinstance(trainer, WidrowHoff):
        formulas = [field + _GAP + output, f"{d} − {y}", f"Δ{w} = η {x} ({d} − {y})"]
        if setup.design.output == "stochastic":
            formulas[0] = f"{field}{_GAP}<i>P</i> = 1 / (1 + exp(−2β{u}))"
            formulas[1] = f"<i>P</i> &gt; <i>R</i> ⇒ {y} = +1{_GAP}<i>P</i> ≤ <i>R</i> ⇒ {y} = −1"
    else:
        echo = f"{_SUM('k')}{symbol('c', 'k')} <i>{{}}</i>(<i>t</i>−<i>k</i>)".format
        drive = f"{_SUM('k')}{symbol('a', 'k')} <i>x</i>(<i>t</i>−<i>k</i>) + " * bool(setup.taps)
        recurrent = trainer.rule == "recurrent"
        formulas = [
            f"<i>y</i>(<i>t</i>) = <i>f</i>({drive}{echo('y' if recurrent else 'd')} + <i>b</i>)",
            "<i>p</i>(<i>t</i>) = <i>f</i>′ "
            + (f"(<i>z</i>(<i>t</i>) + {echo('p')})" if recurrent else "<i>z</i>(<i>t</i>)")
            + f"{_GAP}{remark(tr('z is the value that the weight multiplies'))}",
            "Δ<i>w</i> = η (<i>d</i> − <i>y</i>) <i>p</i>",
        ]
    steps = zip(_phase_names(setup), formulas, strict=True)
    return [f"<b>{k}. {name}</b> &nbsp;{formula}" for k, (name, formula) in enumerate(steps, 1)]


def _phase_names(setup: LearningSetup) -> tuple[str, str, str]:
    if isinstance(setup.trainer, Backprop):
        return tr("Forward"), tr("Deltas"), tr("Update")
    if not isinstance(setup.trainer, WidrowHoff):
        return tr("Forward"), tr("Sensitivities"), tr("Update")
    middle = tr("Random draw") if setup.design.output == "stochastic" else tr("Error")
    return tr("Forward"), middle, tr("Update")


class Worked:
    """The text of a step. What the user points at is explained first."""

    def __init__(self, frame: Frame, target: Any) -> None:
        assert frame.step
        self.frame, self.step, self.setup, self.target = frame, frame.step, frame.setup, target
        self.sizes, self.gain = frame.setup.sizes, frame.setup.design.gain
        self.tables = layer_tables(self.step.weights, self.sizes)
        self.names, self.last = frame.network.activations, len(self.tables) - 1
        self.backprop = isinstance(self.setup.trainer, Backprop)

    def paragraphs(self) -> Iterator[str]:
        phases = (self._forward, self._deltas if self.backprop else self._misses, self._update)
        for phase, name in enumerate(_phase_names(self.setup)[: self.step.phase], 1):
            note = self._pattern() if phase == FORWARD else self._batch() * (phase == UPDATE)
            yield f'<a name="phase{phase}"><b>{phase}. {name}</b></a> &nbsp;{remark(note)}'
            lines = phases[phase - 1]()
            yield from ["<br>".join(lines)] if phase == UPDATE else lines  # they are many

    def _pattern(self) -> str:
        step, data = self.step, self.setup.data
        if isinstance(data, Dataset):
            row = self.frame.problem.training_rows[step.row] + 1
            text = (
                tr("Row {row} of the data:", row=row) + f" <i>x</i> = {_vector(step.outputs[0])},"
            )
        else:
            text = f"{html.escape(data.index_name or 't')} = {number(data.times[step.row])}:"
        text += f" <i>d</i> = {_vector(step.targets)}"
        if self.setup.preparation.scaled:
            text += " " + tr("(scaled)")
        elif self.setup.recodes_classes and self.frame.problem.target_scale.unit != 1:
            text += " " + tr("(coded for this output)")
        if step.group is not None and len(step.group) < self.sizes[-1]:
            group = ", ".join(str(j + 1) for j in step.group[:20])
            text += "<br>" + tr("The random group: {neurons}.", neurons=group)
        return text

    def _batch(self) -> str:
        facts = {"place": self.step.place, "batch": self.step.batch}
        if self.step.batch == 1:
            return ""
        if self.step.updated is None:
            return tr("Pattern {place} of {batch}: its change waits for the batch's end.", **facts)
        return tr("Pattern {place} of {batch}: the whole batch's change is now made.", **facts)

    def _neurons(self, layer: int) -> list[int]:
        group = self.step.group if layer == self.last else None
        neurons = list(range(self.sizes[layer + 1]) if group is None else map(int, group))
        pointed = [j for j in neurons if self.target == (layer + 1, j)]
        return list(dict.fromkeys(pointed + neurons))[:_NEURONS]

    def _name(self, letter: str, layer: int, j: int) -> str:
        lone = not self.last and self.sizes[-1] == 1
        return symbol(letter, "" if lone else j + 1) + layer_mark(layer) * bool(self.last)

    def _forward(self) -> Iterator[str]:
        step, gain = self.step, "" if self.gain == 1 else f"{number(self.gain)}·"
        for layer, table in enumerate(self.tables):
            for j in self._neurons(layer):
                u, name = step.fields[layer][j], self.names[layer]
                field = weighted_sum(table[j, :-1], step.outputs[layer], table[j, -1])
                text = f"{self._name('u', layer, j)} = {field} = {result(u)}{_GAP}"
                if step.chances is not None:
                    chance = firing_formula(self.gain, u)
                    text += f"{self._name('P', layer, j)} = {chance}"
                    yield f"{text} = {result(step.chances[j])}"
                    continue
                argument = gain + factor(u) if gain and name != "sign" else number(u)
                applied = f"{ACTIVATIONS[name].symbol}({argument})"
                if name == "linear":
                    applied = argument if gain else self._name("u", layer, j)
                y = result(step.outputs[layer + 1][j])
                yield f"{text}{self._name('y', layer, j)}&nbsp;=&nbsp;{applied}&nbsp;=&nbsp;{y}"

    def _deltas(self) -> Iterator[str]:
        step = self.step
        for layer in reversed(range(self.last + 1)):
            for j in self._neurons(layer):
                y = step.outputs[layer + 1][j]
                slope = _slope(self.names[layer], self.gain * step.fields[layer][j], y)
                if layer < self.last:
                    arriving = weighted_sum(self.tables[layer + 1][:, j], step.deltas[layer + 1])
                else:
                    arriving = f"{number(y)} − {factor(step.targets[j])}"
                    slope = slope if getattr(self.setup.trainer, "loss", "") == "squared" else ""
                gain = "" if self.gain == 1 else f"·{number(self.gain)}"
                delta = result(step.deltas[layer][j])
                yield f"{self._name('δ', layer, j)} = ({arriving}){gain}{slope} = {delta}"

    def _misses(self) -> Iterator[str]:
        step = self.step
        for j in self._neurons(0):
            y, d, text = step.outputs[1][j], step.targets[j], ""
            if step.chances is not None and step.draws is not None:
                text = (
                    f"{self._name('R', 0, j)} = {result(step.draws[j])}{_GAP}<i>P</i> = "
                    f"{number(step.chances[j])} {'&gt;' if y > 0 else '≤'} <i>R</i> &nbsp;⇒&nbsp; "
                    f"{self._name('y', 0, j)} = {result(y)}{_GAP}"
                )
            yield f"{text}<i>d</i> − <i>y</i> = {number(d)} − {factor(y)} = {result(d - y)}"
        if (p := step.sensitivities) is not None:
            slope = _slope(self.names[0], self.gain * step.fields[0][0], step.outputs[1][0])
            slope += "" if self.gain == 1 else f"·{number(self.gain)}"
            echoes = step.weights[self.setup.taps : -1][: len(p) - 1]
            for i in self._weights():
                carried = weighted_sum(echoes, p[1:, i], self._carried(0, i))
                name = weight_name(self.setup, i)
                yield f"<i>p</i>({name}) = ({carried}){slope} = {result(p[0, i])}"

    def _carried(self, layer: int, source: int) -> float:
        return 1.0 if source == self.sizes[layer] else self.step.outputs[layer][source]

    def _weights(self) -> list[int]:
        """From the output backwards, as the deltas came."""
        sizes, chosen = self.sizes, []
        for layer in reversed(range(self.last + 1)):
            sources = [*range(min(sizes[layer], 9))]
            sources += [sizes[layer]] * (self.setup.design.bias_mode == "trained")
            chosen += [
                weight_index(sizes, layer, j, i) for j in self._neurons(layer) for i in sources
            ]
        pointed = isinstance(self.target, int) and self.target < len(self.step.weights)
        return list(dict.fromkeys([self.target] * pointed + chosen))[:_WEIGHTS]

    def _update(self) -> Iterator[str]:
        step, rate = self.step, number(self.step.rate)
        for index in self._weights():
            layer, j, i = weight_place(self.sizes, index)
            name, carried = weight_name(self.setup, index), factor(self._carried(layer, i))
            delta, old = step.deltas[layer][j], step.weights[index]
            if self.backprop:
                product = f"−{rate}·{factor(delta)}·{carried}"
            elif step.sensitivities is None:
                product = f"{rate}·{carried}·{factor(-delta)}"
            else:
                product = f"{rate}·{factor(-delta)}·{factor(step.sensitivities[0, i])}"
            text = f"Δ{name} = {product} = {result(step.share[index])}"
            if step.updated is not None:
                new, push = step.updated[index], ""
                change = step.share[index] if step.batch == 1 else new - old
                if step.previous is not None:
                    momentum = getattr(self.setup.trainer, "momentum", 0)
                    push = f" + {number(momentum)}·{factor(step.previous[index])}"
                    change -= 0 if step.batch == 1 else momentum * step.previous[index]
                if step.batch > 1:
                    text += f"{_GAP}ΣΔ&nbsp;=&nbsp;{number(change)}"
                moved = f"{number(old)} → {result(new)}"
                if push:
                    moved = f"{name} = {number(old)} + {factor(change)}{push} = {result(new)}"
                text += _GAP + moved.replace(" ", "&nbsp;")
            yield text


def _slope(activation: str, z: float, y: float) -> str:
    """The factor f′, in the form that is easiest to work out by hand."""
    return {
        "logistic": f"·{number(y)}·(1 − {number(y)})",
        "tanh": f"·(1 − {factor(y)}²)",
        "relu": f"·{int(z > 0)}",
        "saturating": f"·{int(abs(z) < 1)}",
        "sin": f"·cos({number(z)})",
        "arctan": f"/(1 + (π/2·{factor(z)})²)",
        "linear": "",
        "softmax": "",
    }.get(activation, f"·<i>f</i>′({number(z)})")


def _vector(values: np.ndarray) -> str:
    shown = ", ".join(map(number, values[:6])) + (", …" if len(values) > 6 else "")
    return f"({shown})" if len(values) > 1 else shown
