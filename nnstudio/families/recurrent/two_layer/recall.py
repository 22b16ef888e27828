"""Recall from Python."""

from typing import Any

from numpy.typing import ArrayLike

from nnstudio.core.messages import InputError
from nnstudio.families.recurrent.two_layer.bidirectional import BidirectionalMemory
from nnstudio.families.recurrent.two_layer.hamming import HammingNetwork


def recall(memory: BidirectionalMemory | HammingNetwork, cue: ArrayLike, side: str = "left") -> Any:
    """A bidirectional memory answers with `left` and `right`, a Hamming network with `winners`."""
    if not isinstance(memory, BidirectionalMemory | HammingNetwork):
        raise InputError("nn.recall takes what nn.store_pairs or nn.store_hamming gives.")
    return memory.recall(cue, side)
