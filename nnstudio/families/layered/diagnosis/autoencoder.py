"""An autoencoder with linear outputs, judged against the principal components."""

from dataclasses import replace

import numpy as np

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.finding import Finding
from nnstudio.families.layered.diagnosis.hebbian import principal_error_words
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.remedy import no_remedy

_NEAR = 0.03


def _principal_error(case: Case) -> tuple[float, int] | None:
    """The least E of a linear code of the same size, and that size."""
    network, data = case.task.network, case.task.data
    if not (isinstance(network, LayeredNetwork) and isinstance(data, Dataset)):
        return None
    size = min(network.sizes)
    narrow = size < network.sizes[0] == network.sizes[-1] and network.output == "linear"
    if not narrow or network.bias_mode == "frozen" or len(case.errors) == 1:
        return None
    if not (data.inputs is data.targets or np.array_equal(data.inputs, data.targets)):
        return None
    found = case.traits.principal(centred=network.bias_mode == "trained")
    return (found.least_error(size), size) if found else None


def as_good_as_possible(case: Case) -> Finding | None:
    """Linear outputs that hear the code span a flat space, and the components' one is the best."""
    if not (found := _principal_error(case)) or not 0 < case.error <= (1 + _NEAR) * found[0]:
        return None
    (least, size), network = found, case.task.network
    if network.sizes[-2] != size and set(network.activations) != {"linear"}:
        return None
    words = Message(
        "No weights of this network do better than the principal components. A longer code loses "
        "less."
    )
    return Finding(
        "minimum",
        principal_error_words(case.error, least, size),
        no_remedy(words),
        wording=Message("As good as principal components"),
        succeeded=True,
    )


def with_principal_error(case: Case, finding: Finding) -> Finding | None:
    """What the code cannot hold is lost by design, so that is neither underfitting nor noise."""
    if finding.name in ("unstable", "paralysed") or not (found := _principal_error(case)):
        return None
    words = Message("Principal components would give E = {least}.", least=number_text(found[0]))
    compared = {"principal": words}
    remedy = no_remedy() if "design.hidden_sizes" in finding.remedy.changes else finding.remedy
    better = case.error < found[0] and finding.name != "learning"
    return replace(
        finding, remarks={**compared, **finding.remarks}, remedy=remedy, succeeded=better
    )
