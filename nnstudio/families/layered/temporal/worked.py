"""A step of backpropagation through time, in its own numbers."""

from collections.abc import Iterator

import numpy as np

from nnstudio.core.formulas import factor, remark, result, weighted_sum
from nnstudio.core.messages import Plural, tr
from nnstudio.families.layered.arithmetic import Arithmetic, slope_factor
from nnstudio.families.layered.network import weight_place

_WORKED_STEPS = 3  # before the present one


class ArithmeticInTime(Arithmetic):
    """For a step whose miss is carried back to `earlier` ones."""

    def _history(self) -> tuple[list[list[np.ndarray]], list[list[np.ndarray]]]:
        """The outputs and the deltas, by steps back and then by layer."""
        step, ends = self.step, np.cumsum(self.sizes)[:-1]
        assert step.earlier is not None
        outputs, deltas = ([np.split(row, ends) for row in part] for part in step.earlier)
        return [list(step.outputs), *outputs], [list(step.deltas), *(each[1:] for each in deltas)]

    def deltas(self, squared: bool) -> Iterator[str]:
        yield from super().deltas(squared)
        (outputs, deltas), copied = self._history(), self.network.context_layer - 1  # type: ignore[union-attr]
        context = self.tables[0][:, -1 - self.sizes[copied + 1] : -1]
        gain = "" if self.gain == 1 else f"·{factor(self.gain)}"
        for back in range(1, min(len(deltas), 1 + _WORKED_STEPS)):
            yield remark(tr("Back through the context, to t − {steps}:", steps=back))
            for layer in reversed(range(copied + 1)):
                weights, later = (
                    (context, deltas[back - 1][0])
                    if layer == copied
                    else (self.tables[layer + 1], deltas[back][layer + 1])
                )
                for j in self.neurons(layer):
                    y = outputs[back][layer + 1][j]
                    z = self.gain * self.tables[layer][j] @ np.append(outputs[back][layer], 1)
                    delta = result(deltas[back][layer][j])
                    yield (
                        f"{self.name('δ', layer, j)}(<i>t</i>−{back}) = "
                        f"({weighted_sum(weights[:, j], later)}){gain}"
                        f"{slope_factor(self.names[layer], z, y)} = {delta}"
                    )
        if (left := len(deltas) - 1 - _WORKED_STEPS) > 0:
            more = Plural("It goes on for {n} more step.", "It goes on for {n} more steps.", left)
            yield remark(more.translated())

    def over_time(self, index: int) -> str | None:
        layer, j, i = weight_place(self.sizes, index)
        if layer >= self.network.context_layer:  # type: ignore[union-attr]
            return None
        outputs, deltas = self._history()
        terms = [
            f"{factor(delta[layer][j])}·{factor(np.append(y[layer], 1)[i])}"
            for y, delta in zip(outputs[: 1 + _WORKED_STEPS], deltas, strict=False)
        ]
        return f"({' + '.join(terms)}{' + …' * (len(deltas) > len(terms))})"
