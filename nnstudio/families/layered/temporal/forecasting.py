"""A network's or a dynamic neuron's outputs over a series, and after its end."""

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError
from nnstudio.families.layered import series_objective
from nnstudio.families.layered.dynamic_neuron import DynamicNeuron
from nnstudio.families.layered.series_objective import AHEAD
from nnstudio.families.layered.temporal.networks import TemporalNetwork
from nnstudio.families.layered.temporal.objective import TemporalObjective


def forecast(
    network: TemporalNetwork | DynamicNeuron,
    series: Series,
    free: bool = False,
    *,
    ahead: int | None = None,
) -> Floats:
    """The output at each time. The first values, as many as the longest delay, are the series'.

    One step ahead it is given the series' true past; running `free`, only its own outputs.
    With `ahead`, it gives only that many values after the last, each from those before it.
    """
    if not (isinstance(network, TemporalNetwork | DynamicNeuron) and isinstance(series, Series)):
        raise InputError("A forecast needs a DynamicNeuron or a time-series network, and a Series.")
    if isinstance(network, DynamicNeuron):
        return series_objective.forecast(network, series, free, ahead=ahead)
    objective, free_from = TemporalObjective(network, series), 0 if free else None
    if ahead is None:
        return objective.outputs(free_from)
    ahead = AHEAD.checked(ahead)
    if ahead > min(objective.network.input_delays, default=ahead):
        raise InputError("The network needs the input's later values to go past the last sample.")
    return objective.outputs(free_from, ahead)[len(series) :]
