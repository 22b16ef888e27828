"""One pattern's arithmetic, phase by phase, for a student to check by hand."""

import re
from collections.abc import Hashable, Iterator
from functools import partial

import numpy as np

from nnstudio.core.formulas import advice, numbers_for, remark
from nnstudio.core.messages import tr
from nnstudio.core.table import Table
from nnstudio.families.layered.arithmetic import GAP, vector_text
from nnstudio.families.layered.names import is_width, weight_name
from nnstudio.families.layered.network import layer_mark
from nnstudio.families.layered.temporal.worked import ArithmeticInTime
from nnstudio.families.layered.ui.parts import Frame
from nnstudio.families.layered.worked_step import DELTAS, FORWARD, PHASES, UPDATE, WorkedStep
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.explain import Explanation

_SHORT_FORMULA = 36  # characters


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
            self.text.show_paragraphs([*formulas(frame), advice(hint)])
            return
        with np.errstate(all="ignore"), numbers_for(frame.setup.data):
            self.text.show_paragraphs(list(worked_paragraphs(frame, self.studio.target)))
        if frame.position != earlier:
            self.text.scrollToAnchor(f"phase{frame.step.phase}")

    def report_caption(self) -> str:
        if self._ran_out or not (self.studio.snapshot and self.studio.snapshot.frame.step):
            return tr("The formulas of one step of training")
        return tr("One step of training, worked out")

    def table(self) -> Table | None:
        snapshot = self.studio.snapshot
        if not snapshot or not (step := snapshot.frame.step):
            return None
        setup, rows = snapshot.frame.setup, []
        for layer, fields in enumerate(step.fields):
            if is_width(setup, layer):
                rows += [[f"φ{k + 1}", value, None, None] for k, value in enumerate(fields)]
                continue
            values = {"u": fields, "P": step.chances}
            if step.phase >= DELTAS or step.chances is None:
                values |= {"R": step.draws, "y": step.outputs[layer + 1]}
            if step.phase >= DELTAS and setup.trainer.backpropagates:
                values["δ"] = step.deltas[layer]
            for letter, numbers in values.items():
                for j, value in enumerate(() if numbers is None else numbers):
                    rows.append([f"{letter}{j + 1}{layer_mark(layer)}", value, None, None])
        parts, part = step.share, tr("This pattern's change")
        if not setup.trainer.adds_changes:
            parts, part = step.gradient, tr("This pattern's part of G")
        for index in range(len(step.weights) if step.phase == UPDATE else 0):
            after = None if step.updated is None else step.updated[index]
            rows.append([weight_name(setup, index), step.weights[index], parts[index], after])
        return Table([tr("Quantity"), tr("Value"), part, tr("After")], rows)


def formulas(frame: Frame) -> list[str]:
    """The three phases, before there are numbers to put in them."""
    trainer, network = frame.setup.trainer, frame.network
    phases = zip(trainer.phase_names(network), trainer.formulas(network), strict=True)
    return [
        f"<b>{k}. {name}</b> &nbsp;{GAP.join(map(_unbroken, formula.split(GAP)))}"
        for k, (name, formula) in enumerate(phases, 1)
    ]


def _unbroken(formula: str) -> str:
    """A line ends between short formulas, and not within one."""
    parts = re.split("(<[^>]*>)", formula)  # text and tags by turns
    if len("".join(parts[::2])) <= _SHORT_FORMULA:
        parts[::2] = [text.replace(" ", "&nbsp;") for text in parts[::2]]
    return "".join(parts)


def worked_paragraphs(frame: Frame, target: Hashable) -> Iterator[str]:
    step, trainer = frame.step, frame.setup.trainer
    assert step
    kind = trainer.arithmetic if step.earlier is None else ArithmeticInTime
    arithmetic = kind(step, frame.network, partial(weight_name, frame.setup), target)
    for phase, name in enumerate(trainer.phase_names(frame.network)[: step.phase], 1):
        note = _pattern(frame, step) if phase == FORWARD else _batch(step) * (phase == UPDATE)
        yield f'<a name="phase{phase}"><b>{phase}. {name}</b></a> &nbsp;{remark(note)}'
        if phase == UPDATE:
            yield "<br>".join(trainer.worked_update(arithmetic))  # they are many
        else:
            yield from (
                arithmetic.forward() if phase == FORWARD else trainer.worked_deltas(arithmetic)
            )


def _pattern(frame: Frame, step: WorkedStep) -> str:
    setup = frame.setup
    text = frame.problem.pattern_words(step)
    text = f"{text} <i>d</i> = {vector_text(step.targets)}" if len(step.targets) else text[:-1]
    if setup.preparation.scaled:
        text += " " + tr("(scaled)")
    elif step.hebbian:
        text += " " + tr("(centred)") * frame.problem.input_scale.changes_values
    elif setup.recodes_classes and frame.problem.target_scale.unit != 1:
        text += " " + tr("(coded for this output)")
    if step.group is not None and len(step.group) < setup.sizes[-1]:
        group = ", ".join(str(j + 1) for j in step.group[:20])
        text += "<br>" + tr("The random group: {neurons}.", neurons=group)
    return text


def _batch(step: WorkedStep) -> str:
    facts = {"place": step.place, "batch": step.batch}
    if step.batch == 1:
        return ""
    if step.updated is None:
        return tr("Pattern {place} of {batch}: its change waits for the batch's end.", **facts)
    return tr("Pattern {place} of {batch}: the whole batch's change is now made.", **facts)
