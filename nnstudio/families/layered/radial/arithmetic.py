"""A radial network's worked step, as rich text."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.formulas import factor, number, result, symbol
from nnstudio.core.messages import tr
from nnstudio.core.noise import denoised
from nnstudio.families.layered.arithmetic import GAP, Arithmetic, vector_text
from nnstudio.families.layered.radial.network import RadialNetwork, squared_distances
from nnstudio.families.layered.worked_step import WorkedStep

PHI, CENTRE, SIGMA = symbol("φ", "k"), symbol("c", "k"), symbol("σ", "k")
RESPONSE = f"{PHI} = exp(−|<i>x</i> − {CENTRE}|² / 2{SIGMA}²)"
_NEURONS = 8
_WEIGHTS = 12
_INPUTS = 4  # beyond these, a squared distance is given whole


def output_step(step: WorkedStep, network: RadialNetwork) -> WorkedStep:
    """The same step, of the output layer alone."""
    fixed = network.centres.size + network.widths.size

    def learnt(state: Arrays) -> Arrays:
        return state | {name: state[name][fixed:] for name in ("weights", "safe")}

    return replace(
        step,
        fields=step.fields[1:],
        outputs=step.outputs[1:],
        deltas=step.deltas[1:],
        gradient=step.gradient[fixed:],
        before=learnt(step.before),
        after=step.after and learnt(step.after),
    )


class RadialArithmetic(Arithmetic):
    """That of the output layer, whose inputs it first works out."""

    def __init__(
        self, step: WorkedStep, network: Any, weight_name: Callable[[int], str], target: Any
    ) -> None:
        self.whole, self.radial = step, network.with_flat(step.weights)
        fixed = network.centres.size + network.widths.size
        layer, place = target if isinstance(target, tuple) else (0, 0)
        self._pointed = [place] if layer == 1 and place < len(network.widths) else []
        if isinstance(target, int) and target >= fixed:
            target -= fixed
        else:
            target = (1, place) if layer == 2 else None
        super().__init__(
            output_step(step, network),
            network.output_layer,
            lambda index: weight_name(fixed + index),
            target,
        )

    def forward(self) -> Iterator[str]:
        yield from self._responses()
        yield from super().forward()

    def _responses(self) -> Iterator[str]:
        network, (x, responses) = self.radial, self.whole.outputs[:2]
        squares = squared_distances(x[None], network.centres)[0]
        plain = network.replace(normalised=False).responses(x[None])[0]
        strongest = np.sort(np.argsort(-responses, kind="stable")[:_NEURONS]).tolist()
        listed = [k for k in dict.fromkeys(self._pointed + strongest) if network.present[k]]
        for k in listed:
            distance = number(squares[k])
            if len(x) <= _INPUTS:
                pairs = zip(x, network.centres[k], strict=True)
                distance = " + ".join(f"({number(a)} − {factor(c)})²" for a, c in pairs)
                distance = f"({distance})" if len(x) > 1 else distance
            width = factor(network.widths[k])
            text = f"{symbol('φ', k + 1)} = exp(−{distance} / (2·{width}²)) = {result(plain[k])}"
            if network.normalised:
                total = f" = {number(plain[k])} / {number(plain.sum())}" * bool(plain.sum())
                text += f"{GAP}{symbol('φ', k + 1)} / Σ<i>φ</i>{total} = {result(responses[k])}"
            yield text
        if not network.neurons:
            yield tr("There are no radial neurons yet.")
        elif network.neurons > len(listed):
            yield tr("The other neurons respond less.")

    def solved(self) -> Floats:
        """The output layer's weights after the step."""
        assert self.whole.after
        weights = self.whole.after["weights"][-len(self.step.weights) :]
        return denoised(weights, np.abs(weights).max())

    def new_weights(self, neurons: int) -> str:
        """The first few of the first output, and the biases."""
        weights, row = self.solved(), self.sizes[0] + 1
        biases = [*range(row - 1, len(weights), row)]
        texts = [
            f"{self.weight_name(k)}&nbsp;=&nbsp;{result(weights[k])}"
            for k in (*range(min(neurons, _WEIGHTS)), *biases[:_WEIGHTS])
        ]
        if neurons > _WEIGHTS or len(biases) > 1:
            texts.insert(min(neurons, _WEIGHTS), "…")
        return GAP.join(texts)

    def new_centre(self) -> str:
        assert self.whole.updated is not None
        k, grown = self.radial.neurons, self.radial.with_flat(self.whole.updated)
        return f"{symbol('c', k + 1)} = <b>{vector_text(grown.centres[k])}</b>"
