"""Edits of the list of patterns, and cues made from them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError
from nnstudio.core.pixels import stretch_sources
from nnstudio.core.values import same
from nnstudio.families.recurrent.dynamics import Sequential
from nnstudio.families.recurrent.edits import blank, from_bipolar, set_neurons, set_start
from nnstudio.families.recurrent.memory.patterns import Pattern
from nnstudio.families.recurrent.setup import RecurrentSetup


def add_patterns(
    setup: RecurrentSetup, patterns: Sequence[Pattern], columns: int | None = None
) -> RecurrentSetup:
    """Append patterns and cue the first. Another size begins a new memory, of sign neurons."""
    size = len(patterns[0].pixels)
    if size != setup.network.size:
        setup = set_neurons(blank(setup, size).replace(dynamics=Sequential()), activation="sign")
    setup = _with_patterns(setup, named_apart(setup.memory.patterns, patterns))
    return cue(setup.replace(columns=columns or setup.columns), patterns[0].pixels)


def change_pattern(setup: RecurrentSetup, index: int, **changes: Any) -> RecurrentSetup:
    patterns = list(setup.memory.patterns)
    patterns[index] = patterns[index].replace(**changes)
    if "pixels" in changes and same(cue(setup, setup.memory.patterns[index].pixels), setup):
        setup = cue(setup, patterns[index].pixels)  # a clean cue follows its pattern's drawing
    if "stored" not in changes and not ("pixels" in changes and patterns[index].stored):
        return setup.replace(memory=setup.memory.replace(patterns=patterns))
    return _with_patterns(setup, patterns)


def remove_patterns(setup: RecurrentSetup, indices: Collection[int]) -> RecurrentSetup:
    patterns = enumerate(setup.memory.patterns)
    return _with_patterns(setup, [pattern for k, pattern in patterns if k not in indices])


def store_only(setup: RecurrentSetup, indices: Collection[int]) -> RecurrentSetup:
    patterns = [p.replace(stored=k in indices) for k, p in enumerate(setup.memory.patterns)]
    return store_again(_with_patterns(setup, patterns))


def store_again(setup: RecurrentSetup, **storage: Any) -> RecurrentSetup:
    memory = setup.memory
    source = "pending" if memory.patterns else memory.weights_from
    memory = memory.replace(storage=memory.storage.replace(**storage), weights_from=source)
    return setup.replace(memory=memory)


def resize_grid(setup: RecurrentSetup, rows: int, columns: int) -> RecurrentSetup:
    """Fold the same pixels into another shape, or else stretch each picture to the new grid."""
    if rows * columns == setup.network.size:
        return setup.replace(columns=columns)
    resized = blank(setup, rows * columns).replace(columns=columns)
    if not setup.memory.patterns:
        return resized
    sources = np.minimum(stretch_sources(setup.grid, (rows, columns)), setup.network.size - 1)
    return add_patterns(
        resized, [p.replace(pixels=p.pixels[sources]) for p in setup.memory.patterns]
    )


def cue(setup: RecurrentSetup, pixels: Floats) -> RecurrentSetup:
    return set_start(setup, pixels if setup.continuous else from_bipolar(setup.network, pixels))


def with_noise(pixels: Floats, flips: int, rng: np.random.Generator) -> Floats:
    if flips > len(pixels):
        raise InputError("There are only {count} pixels to flip.", count=len(pixels))
    noisy = pixels.copy()
    noisy[rng.choice(len(pixels), flips, replace=False)] *= -1
    return noisy


def half_erased(pixels: Floats, columns: int, side: int) -> Floats:
    """With the lower, right, upper or left half (side 0 to 3) turned to background."""
    row, column = np.divmod(np.arange(len(pixels)), columns)
    place = column if side % 2 else row
    far = place > place.max() / 2
    return np.where(far if side < 2 else ~far, -1.0, pixels)


def mixture(patterns: Sequence[Pattern]) -> Floats:
    """Each pixel's majority vote; the first pattern breaks a tie."""
    return np.sign(sum(pattern.pixels for pattern in patterns) + patterns[0].pixels / 2)


def named_apart(old: Sequence[Pattern], new: Sequence[Pattern]) -> list[Pattern]:
    """Both lists as one. A new name that is taken gets the pattern's place in it."""
    patterns, taken = list(old), {pattern.name for pattern in old}
    for place, pattern in enumerate(new, len(old) + 1):
        if pattern.name in taken:
            name = str(place) if pattern.name.isdecimal() else f"{pattern.name} ({place})"
            pattern = pattern.replace(name=name)
        taken.add(pattern.name)
        patterns.append(pattern)
    return patterns


def _with_patterns(setup: RecurrentSetup, patterns: Sequence[Pattern]) -> RecurrentSetup:
    """The weights follow the list, unless they were edited by hand since it was last stored."""
    memory = setup.memory
    follows = memory.weights_from != "hand" or not memory.patterns
    source = "pending" if follows else "hand"
    return setup.replace(memory=memory.replace(patterns=tuple(patterns), weights_from=source))
