"""The equations and conventions of a network in time."""

from typing import Any

from nnstudio.core.formulas import remark, symbol
from nnstudio.core.messages import tr
from nnstudio.families.layered.arithmetic import DELTA, GAP, SUM
from nnstudio.families.layered.temporal.networks import TemporalNetwork
from nnstudio.families.layered.temporal.time_kernels import REMEMBERED

_T = "<i>t</i>"


def _at(letter: str, back: int) -> str:
    return f"<i>{letter}</i>({_T}{f'−{back}' * bool(back)})"


def _listed(letter: str, delays: tuple[int, ...]) -> list[str]:
    names = [_at(letter, k) for k in delays]
    return names if len(names) <= 4 else [*names[:2], "…", names[-1]]


def formulas_in_time(network: Any, plain: tuple[str, str, str]) -> tuple[str, str, str]:
    """A trainer's `plain` formulas, with what time adds to them."""
    if not isinstance(network, TemporalNetwork):
        return plain
    forward, deltas, update = plain
    given = _listed("x", network.input_delays) + _listed("d", network.value_delays)
    if network.context:
        given.append(_at("y" if network.context_layer == len(network.sizes) - 1 else "h", 1))
        carried = f"{SUM('k')}{symbol('δ', 'k')}({_T}+1) {symbol('w', 'kj')}"
        deltas += f"{GAP}{remark(tr('back through the context:'))} "
        deltas += f"{DELTA}({_T}) = ({carried}) d<i>y</i>/d<i>u</i>"
        update += f"{GAP}{remark(tr('δ x is summed over those steps'))}"
    return f"{remark(tr('inputs:'))} {', '.join(given)};&nbsp; {forward}", deltas, update


def conventions_in_time(network: Any) -> list[str]:
    if not isinstance(network, TemporalNetwork):
        return []
    lines = [tr("Each time t is a pattern. The series' value is d(t), and its input is x(t).")]
    if network.context:
        lines.append(
            tr(
                "The context neurons hold outputs of the step before, and 0 at the start of the "
                "series. The δ of each step is carried back through them for “Depth” steps, "
                "itself included, and δ x is summed over those. A batch's gradient reaches at "
                "most {steps} steps before the batch.",
                steps=REMEMBERED,
            )
        )
    return lines
