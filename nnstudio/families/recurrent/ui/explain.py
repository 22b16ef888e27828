"""The last tick's arithmetic, for a student to check by hand."""

import numpy as np

from nnstudio.core.formulas import (
    advice,
    factor,
    firing_formula,
    number,
    remark,
    result,
    symbol,
    weighted_sum,
    worked_out,
)
from nnstudio.core.messages import Plural, tr
from nnstudio.core.table import Table
from nnstudio.families.recurrent.frame import RecurrentFrame
from nnstudio.families.recurrent.network import TIES, Network
from nnstudio.families.recurrent.simulation.guarantees import has_energy
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.explain import Explanation

_SHOWN = 6  # neurons


class ExplainView(Explanation):
    key = "explain"

    def draw(self, snapshot: Snapshot) -> None:
        frame: RecurrentFrame = snapshot.frame.denoised()
        target = self.studio.target if isinstance(self.studio.target, int) else None
        explain = _flow if frame.setup.continuous else _tick
        self.text.show_paragraphs([*explain(frame, snapshot.position, target), *_energy(frame)])

    def report_caption(self) -> str:
        return tr("One update of the network, worked out")

    def table(self) -> Table | None:
        snapshot = self.studio.snapshot
        if not snapshot or not (tick := snapshot.frame.denoised().tick):
            return None
        headers = [tr("Neuron"), tr("Before"), tr("Weighted sum"), tr("After")]
        return Table(headers, np.column_stack([tick.active + 1, tick.old, tick.fields, tick.new]))


def _first(neurons: list[int], target: int | None) -> list[int]:
    """The places of the few neurons to explain: the one pointed at comes first."""
    places = list(range(min(len(neurons), _SHOWN)))
    if target in neurons:
        places = list(dict.fromkeys([neurons.index(target), *places]))[:_SHOWN]
    return places


def _tick(frame: RecurrentFrame, position: int, target: int | None) -> list[str]:
    network, tick = frame.setup.network, frame.tick
    if tick is None:
        return [
            f"{symbol('u', 'i')} = Σ<sub>j</sub> {symbol('w', 'ij')} {symbol('x', 'j')} + "
            f"{symbol('b', 'i')}",
            _rule(network),
            advice(tr("The step button, or the right arrow key, fills in one tick's numbers.")),
        ]
    active, before = tick.active.tolist(), frame.outputs_before_tick()
    if len(active) == 1:
        heading = tr("Tick {tick}: neuron {neuron} updates.", tick=position, neuron=active[0] + 1)
    else:
        heading = Plural(
            "Tick {tick}: {n} neuron updates, from the old state.",
            "Tick {tick}: {n} neurons update together, each from the old state.",
            n=len(active),
            tick=position,
        ).translated()
    lines = [remark(heading)]
    for k in _first(active, target):
        i, u, x = active[k], tick.fields[k], symbol("x", active[k] + 1)
        field = weighted_sum(frame.weights[i], before, network.bias[i])
        lines.append(f"{symbol('u', i + 1)} = {worked_out(field, u)}<br>")
        if tick.probabilities is not None and tick.draws is not None:
            chance, draw = tick.probabilities[k], tick.draws[k]
            lines[-1] += (
                f"<i>P</i> = {firing_formula(tick.gain, u)} = {result(chance)}"
                f", &nbsp;<i>R</i> = {result(draw)}<br><i>P</i> {'&gt;' if chance > draw else '≤'} "
                f"<i>R</i> &nbsp;⇒&nbsp; {x} = {result(tick.new[k])}"
            )
            continue
        argument = f"{factor(tick.gain)}·{factor(u)}" if network.kind.has_gain else number(u)
        lines[-1] += f"{x} = {network.kind.symbol}({argument}) = {result(tick.new[k])} &nbsp;"
        if _on_a_tie(network, u):
            lines[-1] += remark(tr("a tie: {rule}", rule=TIES[network.tie]))
        else:
            lines[-1] += remark(tr("was {old}", old=number(tick.old[k])))
    return lines


def _on_a_tie(network: Network, field: float) -> bool:
    if not network.kind.has_ties:
        return False
    if network.kind.two_state:
        return field == 0
    states = network.neuron_states
    return bool(np.abs((states[1:] + states[:-1]) / 2 - network.gain * field).min() < 1e-12)


def _rule(network: Network) -> str:
    x, u = symbol("x", "i"), symbol("u", "i")
    if network.activation == "stochastic":
        chance = f"<i>P</i> = 1 / (1 + exp(−2 β {u}))"
        return f"{chance}; &nbsp;<i>P</i> &gt; <i>R</i> &nbsp;⇒&nbsp; {x} = +1"
    gain = "<i>g</i> " if network.kind.has_gain else ""
    return f"{x} ← {network.kind.symbol}({gain}{u})"


def _flow(frame: RecurrentFrame, _position: int, target: int | None) -> list[str]:
    network = frame.setup.network
    lines = [
        remark(
            f"{symbol('τ', 'i')} d{symbol('u', 'i')}/d<i>t</i> = −{symbol('u', 'i')} + "
            f"Σ<sub>j</sub> {symbol('w', 'ij')} {symbol('y', 'j')} + {symbol('b', 'i')}"
        )
    ]
    for i in _first(list(range(network.size)), target):
        u, field = frame.state[i], weighted_sum(frame.weights[i], frame.outputs, network.bias[i])
        lines.append(
            f"{symbol('y', i + 1)} = {network.kind.symbol}({factor(network.gain)}·{factor(u)}) = "
            f"{result(frame.outputs[i])}<br>d{symbol('u', i + 1)}/d<i>t</i> = "
            f"({number(-u)} + ({field})) / {factor(network.tau[i])} = {result(frame.rate(i))}"
        )
    return lines


def _energy(frame: RecurrentFrame) -> list[str]:
    network = frame.setup.network
    if not has_energy(network):
        return []
    own = "" if network.kind.two_state else " + <i>L</i>(<i>x</i>)"
    formula = f"−½ <i>x·Wx</i> − <i>b·x</i>{own}"
    if frame.setup.continuous:
        formula = formula.replace("x", "y")
    return [f"<i>E</i> = {formula} = {result(frame.trace.energies[-1, 0])}"]
