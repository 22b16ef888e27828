"""What a training run remembers of itself, in bounded memory. Each addition gives a new value."""

from dataclasses import dataclass, replace

import numpy as np

from nnstudio.core.arrays import Floats

# The columns of a curve. LOW and HIGH bound E since the row before, so thinning hides no jump.
EPOCH, ERROR, LOW, HIGH, TEST, SAMPLED, CROSS_ENTROPY = range(7)
Others = tuple[float, float, float]  # the last three columns, NaN where they do not apply

RECENT_EPOCHS = 4000  # the diagnosis judges the last half of these
_ROWS = 512
_PATH_BYTES = 4e6


@dataclass(frozen=True, eq=False)
class TrainingHistory:
    curve: Floats  # a row every `stride` epochs
    recent: Floats  # E after each of the last epochs since the settings changed
    path: tuple[Floats, ...]  # the weights, every `path_stride` epochs
    stride: int = 1
    path_stride: int = 1
    bounds: tuple[float, float] = (np.inf, -np.inf)  # of E since the last row
    marks: tuple[int, ...] = ()  # the epochs at which the settings changed

    @classmethod
    def starting(cls, error: float, others: Others, weights: Floats) -> "TrainingHistory":
        return cls(np.array([[0, error, error, error, *others]]), np.array([error]), (weights,))

    def next_row(self, epoch: int) -> int:
        return (epoch // self.stride + 1) * self.stride

    def with_errors(self, errors: Floats) -> "TrainingHistory":
        if not len(errors):
            return self
        recent = np.concatenate([self.recent, errors[-RECENT_EPOCHS:]])[-RECENT_EPOCHS:]
        bounds = min(self.bounds[0], errors.min()), max(self.bounds[1], errors.max())
        return replace(self, recent=recent, bounds=bounds)

    def with_row(self, epoch: int, others: Others, weights: Floats) -> "TrainingHistory":
        curve, stride = self.curve_to(epoch, others), self.stride
        if len(curve) > _ROWS:
            pairs = (len(curve) - 1) // 2
            merged, dropped = curve[2::2].copy(), curve[1::2][:pairs]
            merged[:, LOW] = np.minimum(merged[:, LOW], dropped[:, LOW])
            merged[:, HIGH] = np.maximum(merged[:, HIGH], dropped[:, HIGH])
            curve, stride = np.vstack([curve[:1], merged, curve[1 + 2 * pairs :]]), 2 * stride
        path, path_stride = self.path, self.path_stride
        if epoch % path_stride == 0:
            path += (weights,)
        if len(path) > min(_ROWS, max(4, _PATH_BYTES // weights.nbytes)) or path_stride < stride:
            path, path_stride = path[::2], 2 * path_stride
        return TrainingHistory(curve, self.recent, path, stride, path_stride, marks=self.marks)

    def curve_to(self, epoch: int, others: Others) -> Floats:
        """The curve, ending with a row for the latest epoch."""
        if epoch <= self.curve[-1, EPOCH] or self.bounds[0] > self.bounds[1]:
            return self.curve
        return np.vstack([self.curve, [epoch, self.recent[-1], *self.bounds, *others]])

    def retuned(self, epoch: int, error: float) -> "TrainingHistory":
        marks = (*(mark for mark in self.marks[-99:] if mark != epoch), epoch)
        return replace(self, recent=np.array([error]), marks=marks)
