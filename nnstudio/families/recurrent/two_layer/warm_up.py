"""A small run that calls every kernel of these networks."""

import nnstudio as nn


def _boltzmann() -> None:
    machine = nn.BoltzmannMachine.random(2, 1)
    nn.train(machine, nn.Dataset([[0, 1]]), nn.ContrastiveDivergence(), 1).network.dream(1)


WARM_UPS = (_boltzmann,)
