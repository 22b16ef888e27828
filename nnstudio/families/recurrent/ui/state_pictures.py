"""A state as a small picture."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.edits import to_bipolar
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.ui.widgets.picture_sheet import Tile


def state_tile(setup: RecurrentSetup, outputs: Floats, caption: str) -> Tile:
    rows, columns = setup.grid
    pixels = np.pad(to_bipolar(setup.network, outputs), (0, rows * columns - len(outputs)))
    return Tile(pixels.reshape(rows, columns), caption)
