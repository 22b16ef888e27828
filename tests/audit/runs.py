"""A training, what its remedy makes of it, and how each answers unseen data."""

from functools import cached_property

import numpy as np

import nnstudio as nn
from nnstudio.families.layered.edits import with_remedy
from nnstudio.families.layered.problems import problem_of
from tests.audit.reference import reference


class Run:
    def __init__(self, setup, drawn, seed):
        self.setup, self.drawn, self.seed = setup, drawn, seed
        self.fit, self.problem = nn.train_setup(setup, seed).fit, problem_of(setup, seed)
        self.model = reference(self.fit.network, self.problem.training, setup.trainer)
        self.weights = self.fit.network.flat

    @cached_property
    def error(self):
        return self.model.error(self.weights)

    def again(self, setup):
        return Run(setup, self.drawn, self.seed)

    def continued(self, setup):
        """For as many epochs again, from the present weights."""
        return self.again(setup.replace(start=self.weights))

    def remedied(self):
        remedy = self.fit.finding.remedy
        setup = with_remedy(self.setup, remedy)
        return self.again(setup) if remedy.rewinds else self.continued(setup)

    def answers(self, data):
        """In the user's units."""
        unseen = data is self.drawn.unseen
        inputs, targets = self.problem.input_scale, self.problem.target_scale
        if isinstance(data, nn.Series):
            drive = None if data.drive is None else inputs.applied(data.drive)
            data = nn.Series(targets.applied(data.values), drive=drive)
        else:
            data = nn.Dataset(inputs.applied(data.inputs), targets.applied(data.targets))
        model = reference(self.fit.network, data, self.setup.trainer)
        if isinstance(data, nn.Series) and data.drive is None and unseen:
            model.free = False  # with no input, only a forecast one step ahead can follow a series
        return targets.undone(model.outputs(self.weights))

    def squared_miss(self, data):
        """One measure for every loss and network, since a remedy may change those."""
        answers = self.answers(data)
        miss = np.mean((answers - data.targets[-len(answers) :]) ** 2)
        return miss if np.isfinite(miss) else np.inf

    @property
    def noise(self):
        """The squared miss of the data's own law, on the training data."""
        return np.mean((self.drawn.ideal - self.drawn.data.targets) ** 2)
