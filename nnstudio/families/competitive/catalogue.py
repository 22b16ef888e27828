"""This family's entries in the Networks menu."""

from functools import partial

from nnstudio.core.dataset import Dataset
from nnstudio.core.family import ReadyNetwork
from nnstudio.families.competitive.edits import built_in, suited, with_method
from nnstudio.families.competitive.rules import RULES
from nnstudio.families.competitive.setup import CompetitiveSetup

_FIRST_DATA = {"kohonen": "square", "neural-gas": "cross", "lvq": "iris"}


def _ready(method: str, present: CompetitiveSetup) -> CompetitiveSetup:
    """On the user's own data, or else on the data that shows the method best."""
    if present.source is None:
        return with_method(present, method)
    return built_in(_FIRST_DATA.get(method, "eight-blobs"), method)


def setup_for(data: Dataset) -> CompetitiveSetup:
    """For data that comes from another workspace."""
    return suited(data)


NETWORKS = tuple(ReadyNetwork(rule.label, partial(_ready, key)) for key, rule in RULES.items())
