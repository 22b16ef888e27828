"""What the command line does with a memory."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from nnstudio.core.messages import InputError
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.setup import MemorySetup
from nnstudio.files.matrices import parse_matrix
from nnstudio.files.patterns import patterns_from
from nnstudio.files.sheet import Reading
from nnstudio.files.source import open_source


def setup_from(path: Path, options: Namespace) -> MemorySetup:
    """For a file that is not a project: patterns."""
    if options.memory is None:
        raise InputError("Give --memory, to say which network stores the patterns.")
    if options.memory == "bidirectional" and options.partners is None:
        raise InputError("A bidirectional memory needs --partners.")
    return MemorySetup.default().replace(network=options.memory, patterns=_read(path, options))


def overridden(setup: MemorySetup, options: Namespace, seed: int, bare: bool) -> MemorySetup:
    if options.memory and options.memory != setup.network:
        setup = edits.with_network(setup, options.memory, setup.patterns)
    for name, applies in (
        ("partners", setup.paired),
        ("side", setup.paired),
        ("cue", not setup.trains),
    ):
        if getattr(options, name) is not None and not applies:
            raise InputError("--{option} does not apply to this network.", option=name)
    if options.partners is not None:
        setup = edits.with_layer(setup, "right", _read(Path(options.partners), options))
    if options.side not in (None, setup.cue.side):
        setup = edits.cue_from(setup, options.side, setup.cue.pattern)
    if options.cue is None:
        return setup
    if setup.cued.form == "names" or set(options.cue) <= {"0", "1"}:
        return edits.typed_cue(setup, options.cue)
    return edits.drawn_cue(setup, parse_matrix(options.cue.replace(",", " ")).ravel())


def remarks(facts: dict[str, Any], options: Namespace, seed: int) -> list[str]:
    if options.cue is not None or "cue" not in facts:
        return []
    return [f"The cue is the first pattern, with noise drawn from seed {seed}."]


def _read(path: Path, options: Namespace) -> LayerPatterns:
    found = patterns_from(open_source(path), Reading(decimal=options.decimal, part=options.part))
    return edits.pictures(found.names, found.pixels, found.columns)
