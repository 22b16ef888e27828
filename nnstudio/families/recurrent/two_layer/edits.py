"""Edits of a memory's patterns and cue, and the move from one network to another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, with_entry
from nnstudio.core.messages import InputError
from nnstudio.core.pixels import stretch_sources
from nnstudio.core.values import same
from nnstudio.families.recurrent.memory.edits import add_patterns, named_apart
from nnstudio.families.recurrent.memory.patterns import Memory, Pattern, stacked
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.two_layer.boltzmann import EXACT_HIDDEN
from nnstudio.families.recurrent.two_layer.examples import FIRST, examples
from nnstudio.families.recurrent.two_layer.patterns import (
    LayerPatterns,
    bits,
    check_amount,
    spelling,
)
from nnstudio.families.recurrent.two_layer.setup import Cue, MemorySetup

_FIRST_GRID = (7, 5)
_LONGEST_PARTNER = 8  # characters
_SMALLEST_PICTURE, _LONGEST_ROW = 16, 32  # neurons


def with_layer(setup: MemorySetup, side: str, layer: LayerPatterns) -> MemorySetup:
    """The cue and the first weights give way where they no longer fit."""
    cue, resized = setup.cue, layer.size != setup.layer(side).size
    if cue.side == side:
        pattern = max(0, min(cue.pattern, layer.count - 1))
        cue = cue.replace(pattern=pattern, drawn=None if resized else cue.drawn)
    name = "patterns" if side == "left" else "partners"
    return setup.replace(**{name: layer}, cue=cue, start=None if resized else setup.start)


def listed(layer: LayerPatterns) -> list[Pattern]:
    return list(map(Pattern, layer.names, layer.pixels))


def pictures(names: Sequence[str], pixels: Floats, columns: int | None) -> LayerPatterns:
    """Without a grid that they fill, they are rows."""
    size = pixels.shape[1]
    columns = columns if columns and size % columns == 0 else size
    form = "rows" if columns == size <= _LONGEST_ROW else "pictures"
    return LayerPatterns(tuple(names), pixels, (size // columns, columns), form)


def appended(layer: LayerPatterns, new: LayerPatterns) -> LayerPatterns:
    if not layer.count:
        return new
    check_amount(layer.count + new.count, layer.size)
    if layer.form == new.form == "names":
        return LayerPatterns.spelt([*layer.names, *new.names])
    if new.size != layer.size or layer.form == "names":
        raise InputError(
            "The new patterns have {size} pixels, and those in the list have {present}. Clear the "
            "list first.",
            size=new.size,
            present=layer.size,
        )
    names = [*layer.names, *new.names]
    if layer.form == "pictures":
        names = [pattern.name for pattern in named_apart(listed(layer), listed(new))]
    return layer.replace(names=names, pixels=np.vstack([layer.pixels, new.pixels]))


def with_blank(layer: LayerPatterns) -> LayerPatterns:
    paper = np.full((1, layer.size), -1.0)
    name = bits(paper[0]) if layer.form == "rows" else str(layer.count + 1)
    return appended(layer, layer.replace(names=(name,), pixels=paper))


def keeping(layer: LayerPatterns, places: Sequence[int]) -> LayerPatterns:
    names = [layer.names[k] for k in places]
    if layer.form == "names":
        return LayerPatterns.spelt(names)
    return layer.replace(names=names, pixels=layer.pixels[list(places)])


def without(setup: MemorySetup, side: str, place: int) -> MemorySetup:
    """A pair goes whole, or all the later ones would change partners."""
    whole = setup.paired and setup.patterns.count == setup.partners.count
    for each in ("left", "right") if whole else (side,):
        layer = setup.layer(each)
        setup = with_layer(
            setup, each, keeping(layer, [k for k in range(layer.count) if k != place])
        )
    return setup


def renamed(layer: LayerPatterns, place: int, name: str) -> LayerPatterns:
    names = [*layer.names[:place], name, *layer.names[place + 1 :]]
    return LayerPatterns.spelt(names) if layer.form == "names" else layer.replace(names=names)


def redrawn(layer: LayerPatterns, place: int, pixels: Floats) -> LayerPatterns:
    if layer.names[place] == bits(layer.pixels[place]):
        layer = renamed(layer, place, bits(pixels))
    return layer.replace(pixels=with_entry(layer.pixels, place, pixels))


def on_grid(layer: LayerPatterns, grid: tuple[int, int]) -> LayerPatterns:
    check_amount(layer.count, grid[0] * grid[1])
    sources = stretch_sources(layer.grid, grid)
    return layer.replace(pixels=layer.pixels[:, sources], grid=grid)


def in_form(layer: LayerPatterns, form: str) -> LayerPatterns:
    """Patterns that make no sense in the new form leave an empty list."""
    if form == layer.form:
        return layer
    if form == "names":
        return LayerPatterns.spelt(layer.names)
    fits = layer.size <= _LONGEST_ROW if form == "rows" else layer.size >= _SMALLEST_PICTURE
    if fits and layer.form != "names":
        return layer.replace(form=form)
    return LayerPatterns((), np.empty(0), (1, 4) if form == "rows" else _FIRST_GRID, form)


def cue_from(setup: MemorySetup, side: str, place: int) -> MemorySetup:
    place = max(0, min(place, setup.layer(side).count - 1))
    return setup.replace(cue=Cue(side, place, setup.cue.noise))


def drawn_cue(setup: MemorySetup, pixels: Floats, side: str | None = None) -> MemorySetup:
    setup = cue_from(setup, side or setup.cue.side, setup.cue.pattern)
    return setup.replace(cue=setup.cue.replace(drawn=pixels))


def typed_cue(setup: MemorySetup, text: str) -> MemorySetup:
    """A name, perhaps misspelt, or a row of 0 and 1."""
    layer = setup.cued
    if layer.form != "names":
        return drawn_cue(setup, LayerPatterns.of_rows(["".join(text.split()) or "?"]).pixels[0])
    if len(text := text.strip()) > layer.grid[0]:
        raise InputError("A name has at most {limit} characters.", limit=layer.grid[0])
    return drawn_cue(setup, spelling(text, layer.grid[0]))


def set_option(setup: MemorySetup, name: str, value: Any) -> MemorySetup:
    """Its own, or the trainer's."""
    if hasattr(setup.trainer, name):
        return setup.replace(trainer=setup.trainer.replace(**{name: value}))
    return setup.replace(**{name: value}, start=None if name == "hidden" else setup.start)


def example_of(setup: MemorySetup) -> str | None:
    """The example that it holds, unchanged, if any."""
    for key, each in examples().items():
        if each.patterns == setup.patterns and (
            not setup.paired or each.partners == setup.partners
        ):
            return key
    return None


def with_example(setup: MemorySetup, key: str) -> MemorySetup:
    example = examples()[key]
    cue, partners = Cue(noise=example.noise), example.partners or setup.partners
    setup = setup.replace(
        patterns=example.patterns, partners=partners, cue=cue, start=None, inhibition=None
    )
    if not setup.trains:
        return setup
    return setup.replace(hidden=example.hidden, trainer=setup.trainer.replace(rate=example.rate))


def with_network(setup: MemorySetup, network: str, own: LayerPatterns | None = None) -> MemorySetup:
    """The user's patterns stay, or `own` come in. An example gives way to the network's own."""
    if network == setup.network and own is None:
        return setup
    is_example = own is None and example_of(setup) is not None
    cue = setup.cue if setup.cue.side == "left" else Cue(noise=setup.cue.noise)
    setup = setup.replace(network=network, cue=cue)
    if own and not same(own.pixels, setup.patterns.pixels):
        setup = with_layer(setup, "left", own)
    names, partners = setup.patterns.names, setup.partners
    own_partners = all(partners != each.partners for each in examples().values())
    if is_example and not (setup.paired and own_partners and partners.count == len(names)):
        return with_example(setup, FIRST[network])
    if setup.trains and setup.patterns.size > _SMALLEST_PICTURE:
        return _tuned_for_pictures(setup)
    if not setup.paired or example_of(setup) or (own_partners and partners.form != "names"):
        return setup
    # A pattern that has no partner yet is paired with its own name.
    kept = partners.names[: len(names)] if own_partners else ()
    added = [name[:_LONGEST_PARTNER] for name in names[len(kept) :]]
    return setup.replace(partners=LayerPatterns.spelt([*kept, *added]))


def _tuned_for_pictures(setup: MemorySetup) -> MemorySetup:
    """XOR's settings fail on pictures. Those that the user chose stay."""
    xor, digits = examples()["xor"], examples()["digits"]
    if (setup.hidden, setup.trainer.rate) != (xor.hidden, xor.rate):
        return setup
    few = 2 * setup.patterns.count <= EXACT_HIDDEN  # for these the divergence can still be summed
    hidden, rate = (EXACT_HIDDEN, digits.rate / 2) if few else (digits.hidden, digits.rate)
    return set_option(set_option(setup, "hidden", hidden), "rate", rate)


def from_hopfield(hopfield: RecurrentSetup) -> LayerPatterns | None:
    """Its stored patterns. Too many, or too large ones, raise an error."""
    if not (stored := hopfield.memory.stored):
        return None
    names = [pattern.name for pattern in stored]
    return pictures(names, stacked(stored, hopfield.network.size), hopfield.grid[1])


def into_hopfield(hopfield: RecurrentSetup, layer: LayerPatterns) -> RecurrentSetup:
    """In place of its own patterns, unless it stores these already."""
    present = stacked(hopfield.memory.stored, hopfield.network.size)
    if not layer.count or same(present, layer.pixels):
        return hopfield
    emptied = hopfield.replace(memory=Memory(storage=hopfield.memory.storage))
    return add_patterns(emptied, listed(layer), layer.grid[1])
