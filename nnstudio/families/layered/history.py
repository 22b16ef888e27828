"""What a training run remembers of itself, in bounded memory. Each addition gives a new value."""

from functools import reduce

import numpy as np

from nnstudio.core.arrays import Floats, frozen, within_limit
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.values import Value

# The columns of a curve. LOW and HIGH bound E since the row before, so thinning hides no jump.
EPOCH, ERROR, LOW, HIGH, TEST, SAMPLED, CROSS_ENTROPY, VALIDATION = range(8)
Others = tuple[float, float, float, float]  # the last four columns, NaN where they do not apply

RECENT_EPOCHS = 4000  # the diagnosis judges the last half of these
_ROWS = 512
_PATH_BYTES = 4e6
_BLOCK = 4096  # numbers of the path: histories share whole blocks, in memory and in a file
_UNBOUNDED = frozen(np.array([np.inf, -np.inf]))


class TrainingHistory(Value, frozen=True):
    curve: np.ndarray  # a row every `stride` epochs
    recent: np.ndarray  # E after each of the last epochs since the settings changed
    blocks: tuple[np.ndarray, ...]  # of the `path`
    bounds: np.ndarray  # the least and the greatest E since the last row
    stride: int = 1
    path_stride: int = 1
    marks: tuple[int, ...] = ()  # the epochs at which the settings changed
    # Rows of an epoch, and the least, median and greatest of what the trainer then had adapted.
    adapted: np.ndarray | None = None

    @classmethod
    def starting(cls, error: float, others: Others, weights: Floats) -> "TrainingHistory":
        curve = np.array([[0, error, error, error, *others]])
        return cls(curve, np.array([error]), (weights[None],), _UNBOUNDED)

    @property
    def path(self) -> list[Floats]:
        """The weights, every `path_stride` epochs."""
        return [weights for block in self.blocks for weights in block]

    def fits(self, weights: int) -> bool:
        arrays = (self.curve, self.recent, self.bounds, *self.blocks)
        return (
            all(array.dtype == np.float64 and array.size for array in arrays)
            and (self.curve.shape[1:], self.recent.ndim, self.bounds.shape) == ((8,), 1, (2,))
            and {block.shape[1:] for block in self.blocks} == {(weights,)}
            and within_limit(self.curve[:, :TEST], self.recent, *self.blocks)
            and (self.adapted is None or self._adapted_fits(self.adapted))
            and all(0 < stride < 2**53 for stride in (self.stride, self.path_stride))
        )

    @staticmethod
    def _adapted_fits(rows: Floats) -> bool:
        return rows.dtype == np.float64 and rows.shape[1:] == (4,) and within_limit(rows)

    def adapted_to(self, epoch: int, values: Floats) -> Floats:
        """The rows of `adapted` that the stride keeps, ending with one for these values."""
        rows = np.empty((0, 4)) if self.adapted is None else self.adapted
        rows = rows[(rows[:, 0] % self.stride == 0) & (rows[:, 0] < epoch)]
        known = np.sort(values[(values > 0) & (values <= MAX_MAGNITUDE)])
        if not len(known):
            return rows
        return np.vstack([rows, [epoch, known[0], known[len(known) // 2], known[-1]]])

    @property
    def settled_curve(self) -> Floats:
        """Since the settings last changed. Earlier errors may be of another loss or scale."""
        return self.curve[self.curve[:, EPOCH] > max(self.marks, default=-1)]

    def next_row(self, epoch: int) -> int:
        return (epoch // self.stride + 1) * self.stride

    def with_errors(self, errors: Floats) -> "TrainingHistory":
        if not len(errors):
            return self
        recent = np.concatenate([self.recent, errors[-RECENT_EPOCHS:]])[-RECENT_EPOCHS:]
        bounds = min(self.bounds[0], errors.min()), max(self.bounds[1], errors.max())
        return TrainingHistory(
            self.curve,
            recent,
            self.blocks,
            np.array(bounds),
            self.stride,
            self.path_stride,
            self.marks,
            self.adapted,
        )

    def with_row(self, epoch: int, others: Others, weights: Floats) -> "TrainingHistory":
        curve, stride = self.curve_to(epoch, others), self.stride
        if len(curve) > _ROWS:
            pairs = (len(curve) - 1) // 2
            merged, dropped = curve[2::2].copy(), curve[1::2][:pairs]
            merged[:, LOW] = np.minimum(merged[:, LOW], dropped[:, LOW])
            merged[:, HIGH] = np.maximum(merged[:, HIGH], dropped[:, HIGH])
            curve, stride = np.vstack([curve[:1], merged, curve[1 + 2 * pairs :]]), 2 * stride
        blocks, path_stride = self.blocks, self.path_stride
        if epoch % path_stride == 0:
            blocks = _appended(blocks, weights)
        most = min(_ROWS, max(4, _PATH_BYTES // weights.nbytes))
        if sum(map(len, blocks)) > most or path_stride < stride:
            kept = [weights for block in blocks for weights in block][::2]
            blocks, path_stride = reduce(_appended, kept, ()), 2 * path_stride
        return TrainingHistory(
            curve, self.recent, blocks, _UNBOUNDED, stride, path_stride, self.marks, self.adapted
        )

    def curve_to(self, epoch: int, others: Others) -> Floats:
        """The curve, ending with a row for the latest epoch."""
        if epoch <= self.curve[-1, EPOCH] or self.bounds[0] > self.bounds[1]:
            return self.curve
        return np.vstack([self.curve, [epoch, self.recent[-1], *self.bounds, *others]])

    def retuned(self, epoch: int, error: float) -> "TrainingHistory":
        marks = (*(mark for mark in self.marks[-99:] if mark != epoch), epoch)
        return self.replace(recent=np.array([error]), marks=marks)


def _appended(blocks: tuple[Floats, ...], weights: Floats) -> tuple[Floats, ...]:
    if blocks and blocks[-1].size < _BLOCK:
        return *blocks[:-1], np.vstack([blocks[-1], weights])
    return *blocks, weights[None].copy()
