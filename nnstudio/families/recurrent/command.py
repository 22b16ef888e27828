"""What the command line does with a recurrent network."""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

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
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.files.matrices import parse_matrix, read_matrix

_PRINTED_UP_TO = 40  # neurons


def setup_from(path: Path, options: Namespace) -> RecurrentSetup:
    """For a file that is not a project: a bare matrix."""
    weights = read_matrix(path, decimal=options.decimal, part=options.part)
    return edits.set_matrix(RecurrentSetup.default(), weights)


def overridden(setup: RecurrentSetup, options: Namespace, seed: int, bare: bool) -> RecurrentSetup:
    setup = _with_options(setup, options)
    if options.start is not None:
        return setup.replace(start=_start(options.start, setup.network.size))
    return edits.random_start(setup, np.random.default_rng(seed)) if bare else setup


def remarks(facts: dict[str, Any], options: Namespace, seed: int) -> list[str]:
    """On what was chosen for a bare file."""
    if options.start is not None or len(facts["start"]) > _PRINTED_UP_TO:
        return []
    return [f"Start, drawn from seed {seed}: {' '.join(f'{x:g}' for x in facts['start'])}"]


def _with_options(setup: RecurrentSetup, options: Namespace) -> RecurrentSetup:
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
