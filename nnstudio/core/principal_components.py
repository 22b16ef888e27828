"""The directions along which data varies most, which linear neurons are measured against."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.noise import denoised

_MOST_WORK = 6e9  # multiplications


@dataclass(frozen=True, eq=False)
class PrincipalComponents:
    axes: Floats  # a row each, of length 1, the strongest first
    squares: Floats  # Σ (axis·x)² over the patterns

    def least_error(self, neurons: int) -> float:
        """½ Σ |x − x′|², where x′ is x as the first so many axes rebuild it."""
        return float(self.squares[neurons:].sum()) / 2


def principal_components(rows: Floats, centred: bool = False) -> PrincipalComponents | None:
    """About the origin unless `centred`. None if they would take more than a moment to find."""
    if (rows.size + 4 * min(rows.shape) ** 2) * min(rows.shape) > _MOST_WORK:
        return None
    rows = rows - rows.mean(axis=0) if centred else rows
    if len(rows) < rows.shape[1]:
        _, lengths, axes = np.linalg.svd(rows, full_matrices=False)
        squares = lengths**2
    else:
        squares, columns = np.linalg.eigh(rows.T @ rows)
        squares, axes = squares[::-1], columns.T[::-1]
    largest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    return PrincipalComponents(axes * np.sign(largest)[:, None], denoised(squares, squares[0]))


def angles(weights: Floats, axes: Floats) -> Floats:
    """In degrees, between each row and its axis, whichever way along it the row points."""
    cosines = np.abs((weights * axes).sum(axis=1)) / (np.linalg.norm(weights, axis=1) + 1e-300)
    return np.degrees(np.arccos(cosines.clip(0, 1)))
