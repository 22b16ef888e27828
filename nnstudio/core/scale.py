"""Between the user's units and a network's."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.limits import MAX_MAGNITUDE


@dataclass(frozen=True)
class Scale:
    """The network sees (value − centre) / unit."""

    centre: Floats | float = 0.0
    unit: Floats | float = 1.0

    def applied(self, values: Floats) -> Floats:
        scaled = (values - self.centre) / self.unit
        return frozen(np.clip(scaled, -MAX_MAGNITUDE, MAX_MAGNITUDE, out=scaled))

    def undone(self, values: Floats) -> Floats:
        return values * self.unit + self.centre

    @property
    def changes_values(self) -> bool:
        return bool(np.any(self.centre) or np.any(self.unit != 1))

    def columns(self, count: int) -> Floats:
        """A row of centres over a row of units."""
        return np.array([np.broadcast_to(part, count) for part in (self.centre, self.unit)])


def standardising(values: Floats) -> Scale:
    deviation = values.std(axis=0)  # rounding can leave a constant column one that is not zero
    varies = (np.ptp(values, axis=0) > 0) & (deviation > 0)
    return Scale(values.mean(axis=0), np.where(varies, deviation, 1.0))
