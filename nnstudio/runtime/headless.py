"""`nnstudio run`: a project or a bare matrix, run to its verdict."""

import json
import re
from argparse import Namespace
from pathlib import Path

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError
from nnstudio.core.numbers import parse_number
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.dynamics import (
    DYNAMICS,
    Dynamics,
    Parallel,
    Sequential,
    check_dynamics,
)
from nnstudio.families.recurrent.memory.storage import stored
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.files.matrices import parse_matrix, read_matrix
from nnstudio.project.file import is_project, load
from nnstudio.project.project import Project
from nnstudio.runtime.engines import engine_for

_PRINTED_UP_TO = 40  # neurons
_RECURRENT_OPTIONS = ("dynamics", "blocks", "share", "order", "activation", "gain", "tie", "start")


def run_file(options: Namespace) -> str:
    path = Path(options.file)
    bare = not is_project(path)
    project = Project() if bare else load(path)
    if options.seed is not None:
        project = project.replace(seed=options.seed)
    if project.workspace == "recurrent":
        setup = project.recurrent
        if bare:
            weights = read_matrix(path, decimal=options.decimal, part=options.part)
            setup = edits.set_matrix(setup, weights)
        setup = _overridden(setup, options)
        if options.start is not None:
            setup = setup.replace(start=_start(options.start, setup.network.size))
        elif bare:
            setup = edits.random_start(setup, np.random.default_rng(project.seed))
        project = project.replace(recurrent=stored(setup))
    elif given := [name for name in _RECURRENT_OPTIONS if getattr(options, name) is not None]:
        raise InputError("--{option} does not apply to a Learning project.", option=given[0])
    engine = engine_for(project)(project)
    facts, verdict = engine.report(), engine.verdict()
    assert verdict is not None
    sentence = f"{verdict.headline}. {verdict.evidence}"
    if options.json:
        return json.dumps({**facts, "verdict": sentence, "advice": str(verdict.advice)})
    lines = [sentence, str(verdict.advice)]
    if bare and options.start is None and len(facts["start"]) <= _PRINTED_UP_TO:
        start = " ".join(f"{value:g}" for value in facts["start"])
        lines.append(f"Start, drawn from seed {project.seed}: {start}")
    return "\n".join(lines).strip()


def _overridden(setup: RecurrentSetup, options: Namespace) -> RecurrentSetup:
    gain = None if options.gain is None else parse_number(options.gain)
    given = {"activation": options.activation, "gain": gain, "tie": options.tie}
    given = {name: value for name, value in given.items() if value is not None}
    dynamics = _dynamics(options, setup)
    check_dynamics(setup.network.replace(**given), dynamics)  # the window would swap one of them
    return edits.set_dynamics(edits.set_neurons(setup, **given), dynamics)


def _start(text: str, size: int) -> Floats:
    """The number of neurons tells whether the comma in 0,1 parts two numbers or one's digits."""
    words = text.strip("[]() ").split(",")
    if len(words) == size and all(len(word.split()) == 1 and ";" not in word for word in words):
        return np.array([parse_number(word) for word in words])
    return parse_matrix(text).ravel()


def _dynamics(options: Namespace, setup: RecurrentSetup) -> Dynamics:
    size, asked = setup.network.size, options.dynamics
    parallel = options.blocks is not None or options.share is not None
    implied = {"parallel"} if parallel else set()
    if len(implied | ({"sequential"} if options.order else set()) | ({asked} - {None})) > 1:
        raise InputError("--blocks and --share need parallel dynamics, and --order sequential.")
    if parallel:
        blocks = options.blocks and tuple(_neurons(b, size) for b in options.blocks.split(";"))
        return Parallel(blocks, options.share and parse_number(options.share))
    if options.order:
        listed = options.order.strip()[:1].isdigit()
        return Sequential(_neurons(options.order, size) if listed else options.order)
    if asked == "parallel" and not isinstance(setup.dynamics, Parallel):
        raise InputError("Parallel dynamics needs --blocks or --share.")
    kind = DYNAMICS.get(asked)
    return setup.dynamics if kind is None or isinstance(setup.dynamics, kind) else kind()


def _neurons(text: str, size: int) -> tuple[int, ...]:
    words = re.findall(r"[^\s,]+", text)
    for word in words:
        if not (word.isdecimal() and len(word) < 9 and 1 <= int(word) <= size):
            raise InputError("{word!r} is not a neuron from 1 to {size}.", word=word, size=size)
    return tuple(int(word) - 1 for word in words)
