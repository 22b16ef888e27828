"""Starting the network from a listed pattern: clean, noisy, half erased, or mixed with others."""

from collections.abc import Callable

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Number
from nnstudio.families.recurrent.memory import edits
from nnstudio.families.recurrent.ui.pattern_list import PatternList
from nnstudio.ui.pattern_controls import count_field
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.controls import Bar, button, label, row

_FLIPS = Number(Message("Pixels"), Message("How many pixels the noise flips."), low=0, whole=True)


class CueBar(Bar):
    def __init__(self, studio: Studio, patterns: PatternList) -> None:
        super().__init__(margin=3)
        self._studio, self._list, self._side = studio, patterns, 0
        patterns.clicked.connect(self._clean)
        patterns.activated.connect(self._clean)
        self._flips = count_field(studio, _FLIPS, self._noisy)
        self._flips.set_value(8)
        tip = tr("Start from the chosen pattern with this many pixels flipped.")
        noise = row(button(tr("Add noise"), tip, self._noisy), self._flips, label(tr("pixels")))
        tip = tr("Start from half of the chosen pattern. Press again for another half.")
        erase = button(tr("Erase half"), tip, self._erased)
        tip = tr("Start from the majority vote of the selected patterns, or of three stored ones.")
        self.add(label(tr("Cue")), noise, erase, button(tr("Mix"), tip, self._mixed))

    def _cue(self, spoil: Callable[[Floats], Floats]) -> None:
        if (index := self._list.currentIndex().row()) >= 0:
            pixels = self._list.patterns[index].pixels
            self._studio.edit_setup(
                Message("Set the cue"), lambda s: edits.cue(s, spoil(pixels)), self
            )

    def _clean(self) -> None:
        self._cue(lambda pixels: pixels)

    def _noisy(self) -> None:
        flips, rng = self._flips.value(), np.random.default_rng()
        self._cue(lambda pixels: edits.with_noise(pixels, _FLIPS.checked(flips), rng))

    def _erased(self) -> None:
        side, self._side = self._side, (self._side + 1) % 4
        self._cue(lambda pixels: edits.half_erased(pixels, self._list.grid[1], side))

    def _mixed(self) -> None:
        chosen = [self._list.patterns[k] for k in self._list.selected()]
        if mixed := chosen if len(chosen) > 1 else self._studio.project.recurrent.memory.stored[:3]:
            self._cue(lambda _: edits.mixture(mixed))
