"""A memory's answers to new rows: each is a cue or, for a Boltzmann machine, a visible state."""

from nnstudio.core.messages import InputError, tr
from nnstudio.core.symbols import numbered
from nnstudio.core.table import Table
from nnstudio.families.recurrent.two_layer.api import predict
from nnstudio.families.recurrent.two_layer.frames import (
    BoltzmannFrame,
    HammingFrame,
    MemoryFrame,
    PairFrame,
)
from nnstudio.families.recurrent.two_layer.patterns import bits
from nnstudio.files.patterns import patterns_from
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source


def answer_rows(frame: MemoryFrame, source: Source, reading: Reading) -> Table:
    setup = frame.setup
    if problem := setup.problem:
        raise InputError(problem)
    rows = patterns_from(source, reading).pixels
    if isinstance(frame, PairFrame):
        ends = [frame.memory.recall(cue, setup.cue.side) for cue in rows]
        return Table(
            [tr("Pair"), tr("Left"), tr("Right")],
            [
                [
                    "" if end.pair is None else setup.name_of(end.pair),
                    bits(end.left),
                    bits(end.right),
                ]
                for end in ends
            ],
        )
    if isinstance(frame, HammingFrame):
        names, counts = setup.patterns.names, map(frame.memory.scores, rows)
        return Table(
            [tr("Winners"), tr("Shared pixels")],
            [
                [" | ".join(names[k] for k in (y == y.max()).nonzero()[0]), int(y.max())]
                for y in counts
            ],
        )
    assert isinstance(frame, BoltzmannFrame)
    machine = frame.machine
    headers = [f"P({name} = 1)" for name in numbered("h", machine.hidden)]
    firing = predict(machine, rows).tolist()
    if not machine.exact:
        return Table(headers, firing)
    pairs = zip(machine.probabilities(rows).tolist(), firing, strict=True)
    return Table(["P(v)", *headers], [[chance, *row] for chance, row in pairs])
