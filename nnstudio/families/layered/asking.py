"""What a network answers for rows that the user gives."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.asking import AskedAnswers
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.families.layered.frame import LearningFrame
from nnstudio.families.layered.layer_objective import inspecting

_SHOWN_CODE = 8  # numbers
_LISTED_OUTPUTS = 30


@dataclass(frozen=True, eq=False)
class NetworkAnswers(AskedAnswers):
    frame: LearningFrame
    data: Dataset
    rows: Floats
    chosen: int
    outputs: Floats
    classes: Integers
    signal: tuple[Floats, ...]  # for the chosen row: the scaled inputs, then each layer's outputs

    @property
    def untrained(self) -> bool:
        return not self.frame.position and self.frame.setup.start is None

    def input_ranges(self) -> tuple[Floats, Floats]:
        return self.frame.problem.input_ranges

    def meaning(self) -> Message:
        if self.data.labels is not None and self.gives_probabilities:
            return Message("Probability of each class")
        return Message("Outputs")

    @property
    def gives_probabilities(self) -> bool:
        setup = self.frame.setup
        return setup.design.output == "softmax" or setup.trainer.loss == "cross-entropy"

    def class_of(self, row: int) -> int | None:
        return None if self.data.labels is None else int(self.classes[row])

    def table(self) -> Table:
        if self.data.labels is None:
            return Table(self.data.target_labels, self.outputs)
        return self.frame.problem.answer_table(self.outputs, self.classes)

    def headline(self) -> Message:
        data, outputs = self.data, self.outputs[self.chosen]
        if not np.isfinite(outputs).all():
            return Message("There is no answer, because the outputs overflow.")
        if data.labels is not None:
            name = data.class_labels[self.classes[self.chosen]]
            return Message("The answer is {answer}.", answer=name)
        if len(outputs) > 1:
            return Message("The answer has {count} outputs.", count=len(outputs))
        return Message("The answer is {answer}.", answer=short(float(outputs[0])))

    def bars(self) -> list[tuple[str, float, str]]:
        data, outputs = self.data, self.outputs[self.chosen]
        low, high = data.targets.min(axis=0), data.targets.max(axis=0)
        if data.binary:
            low, high = np.array(data.off), np.array(1.0)
        shares = np.clip(np.nan_to_num((outputs - low) / np.where(high > low, high - low, 1)), 0, 1)
        if data.labels is None or not self.gives_probabilities:
            texts = [short(float(y) if data.labels is None else round(y, 3)) for y in outputs]
            return list(zip(data.target_labels, shares.tolist(), texts, strict=True))
        shares = shares if len(shares) > 1 else np.append(1 - shares, shares)
        pairs = zip(data.class_labels, shares.tolist(), strict=True)
        return [(name, share, f"{share:.1%}") for name, share in pairs]

    def listed_headers(self) -> list[str]:
        names = self.data.target_labels[:_LISTED_OUTPUTS]
        if self.data.labels is not None or len(names) == 1:
            return [tr("Answer")]
        return [tr("Output for {name}", name=name) for name in names]

    def listed_answer(self, row: int) -> list[str]:
        texts = list(map(short, self.outputs[row, :_LISTED_OUTPUTS].tolist()))
        if self.data.labels is not None:
            texts = [self.data.class_labels[self.classes[row]]]
        return texts if np.isfinite(self.outputs[row]).all() else ["?"] * len(texts)


@dataclass(frozen=True, eq=False)
class CodedAnswers(NetworkAnswers):
    """The outputs are reconstructions."""

    codes: Floats

    def headline(self) -> Message:
        code = self.codes[self.chosen]
        if not np.isfinite(code).all():
            return super().headline()
        numbers = [short(value, 3) for value in code[:_SHOWN_CODE].tolist()]
        numbers += ["…"] * (len(code) > _SHOWN_CODE)
        return Message("The code is ({code}).", code=", ".join(numbers))

    def meaning(self) -> Message:
        return Message("Reconstruction")

    def picture(self) -> Floats:
        return self.outputs[self.chosen]

    def table(self) -> Table:
        return self.frame.problem.code_table(self.codes, self.outputs)


def answers_of(frame: LearningFrame, rows: Floats, chosen: int) -> NetworkAnswers:
    problem, network = frame.problem, frame.layers
    scaled = problem.input_scale.applied(rows[chosen : chosen + 1])
    signal = tuple(layer[0] for layer in inspecting(network, scaled).signals().outputs)
    outputs = problem.outputs(network, rows)
    found = problem.data, rows, chosen, outputs, problem.classes(network, rows, outputs), signal
    if frame.setup.encodes:
        return CodedAnswers(frame, *found, problem.codes(network, rows))
    return NetworkAnswers(frame, *found)
