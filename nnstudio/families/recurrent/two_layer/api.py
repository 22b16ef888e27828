"""Recalling, training and answering from Python."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError
from nnstudio.core.parameters import SEED
from nnstudio.families.recurrent.two_layer.bidirectional import BidirectionalMemory
from nnstudio.families.recurrent.two_layer.boltzmann import (
    EPOCHS,
    BoltzmannMachine,
    ContrastiveDivergence,
    distribution,
    next_curve_point,
)
from nnstudio.families.recurrent.two_layer.hamming import HammingNetwork
from nnstudio.families.recurrent.two_layer.verdicts import diagnosis


def recall(memory: BidirectionalMemory | HammingNetwork, cue: ArrayLike, side: str = "left") -> Any:
    """A bidirectional memory answers with `left` and `right`, a Hamming network with `winners`."""
    if not isinstance(memory, BidirectionalMemory | HammingNetwork):
        raise InputError("nn.recall takes what nn.store_pairs or nn.store_hamming gives.")
    return memory.recall(cue, side)


@dataclass(frozen=True, eq=False)
class BoltzmannFit:
    network: BoltzmannMachine
    errors: Floats  # before training, then after each epoch
    measure: str  # what they are: "divergence" or "reconstruction"
    diagnosis: str


def train(
    machine: BoltzmannMachine,
    data: Dataset,
    trainer: ContrastiveDivergence,
    epochs: int,
    seed: int = 0,
) -> BoltzmannFit:
    machine = _machine(machine)
    if not isinstance(data, Dataset) or not isinstance(trainer, ContrastiveDivergence):
        raise InputError("A Boltzmann machine learns a Dataset by ContrastiveDivergence.")
    rows, epochs, seed = machine.checked(data.inputs), EPOCHS.checked(epochs), SEED.checked(seed)
    if problem := trainer.too_slow(len(rows), machine.visible, machine.hidden):
        raise InputError(problem)
    wanted, errors, points = distribution(rows), np.empty(epochs + 1), [0]
    errors[0] = machine.error(*wanted)
    for epoch in range(epochs):
        machine, _ = trainer.advanced(machine, rows, seed, epoch, 1)
        errors[epoch + 1] = machine.error(*wanted)
    while points[-1] < epochs:
        points.append(min(epochs, next_curve_point(points[-1])))
    found = diagnosis(np.column_stack([points, errors[points]]), trainer.rate, machine.exact)
    return BoltzmannFit(machine, errors, "divergence" if machine.exact else "reconstruction", found)


def predict(machine: BoltzmannMachine, inputs: ArrayLike) -> Floats:
    """For each row, each hidden neuron's probability of +1."""
    return (1 + _machine(machine).hidden_means(machine.checked(inputs))) / 2


def _machine(network: object) -> BoltzmannMachine:
    if not isinstance(network, BoltzmannMachine):
        raise InputError("This memory is not trained. Give it a cue with nn.recall.")
    return network
