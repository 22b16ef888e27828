"""The LMS rule: Widrow-Hoff for an adaptive linear filter, sample by sample and in order."""

from typing import Annotated, Any, ClassVar

from nnstudio.core.dataset import Series
from nnstudio.core.formulas import symbol
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.families.layered.arithmetic import SUM
from nnstudio.families.layered.temporal.descent import DescentInTime
from nnstudio.families.layered.temporal.formulas import conventions_in_time
from nnstudio.families.layered.temporal.objective import TemporalObjective
from nnstudio.families.layered.trainers.delta_rule import DeltaRule
from nnstudio.families.layered.trainers.settings import RATE
from nnstudio.families.layered.training import Training


class LMS(DeltaRule, frozen=True, tag="lms"):
    """dw = rate (d - y) x."""

    label: ClassVar = Message("LMS")
    learns: ClassVar = Series
    outputs: ClassVar = ("linear",)

    rate: Annotated[float, RATE] = 0.01
    batch, momentum, reduction, shuffle = 1, 0.0, "sum", False

    def check_learner(self, learner: Any) -> None:
        if not learner.temporal or learner.has_context or learner.gain != 1:
            raise self._refusal()

    def check(self, layers: int, output: str, targets: Any) -> None:
        if (layers, output) != (1, "linear"):
            raise self._refusal()

    def _refusal(self) -> InputError:
        return InputError(
            "LMS trains one linear neuron on a window of a series. Train this network by "
            "backpropagation."
        )

    def objective(self, network: Any, data: Series) -> TemporalObjective:
        return TemporalObjective(network, data)

    def training(self, network: Any, data: Series, seed: int, goal: float | None) -> Training:
        return DescentInTime(self.objective(network, data), self, seed, goal)

    def conventions(self, network: Any) -> list[str]:
        rule = tr("After each sample, Δw = η (d − y) x, with the rate η; E = ½ Σ (d − y)².")
        return [*conventions_in_time(network), rule]

    def formulas(self, network: Any) -> tuple[str, str, str]:
        w, x = symbol("w", "k"), "<i>x</i>(<i>t</i>−<i>k</i>)"
        e, d, y = (f"<i>{letter}</i>(<i>t</i>)" for letter in "edy")
        return f"{y} = {SUM('k')}{w} {x} + <i>b</i>", f"{e} = {d} − {y}", f"Δ{w} = η {e} {x}"

    def rate_factor(self, count: int) -> float:
        return 1.0
