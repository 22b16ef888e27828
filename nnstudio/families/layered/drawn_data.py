"""Drawings and their noisy copies as data to learn from."""

import numpy as np

from nnstudio.core.dataset import Dataset
from nnstudio.core.drawings import Drawings
from nnstudio.core.messages import tr
from nnstudio.families.layered.defaults import ENOUGH_TO_SPLIT
from nnstudio.families.layered.edits import with_data, with_edited_data
from nnstudio.families.layered.problems.base import TEST_SHARE
from nnstudio.families.layered.separate_test import (
    separate_test,
    with_separate_test,
    without_separate_test,
)
from nnstudio.families.layered.setup import LearningSetup

_COPY_STREAM = 40
_FEWEST_HIDDEN, _SPREAD = 4, 0.05
_LONGER = 10  # times the usual epochs, since so small a network nears the goal slowly


def drawn_data(drawings: Drawings, shape: tuple[int, int], seed: int) -> Dataset:
    """The drawings themselves, then a noisy copy of each, then another, and so on."""
    clean, classes, rounds = drawings.pixels, drawings.classes, 1 + drawings.copies
    signs = np.ones((drawings.count, clean.shape[1]))
    signs[len(clean) :, : drawings.flips] = -1
    signs = np.random.default_rng([seed, _COPY_STREAM]).permuted(signs, axis=1)
    labels = [classes.index(name) for name in drawings.names]
    return Dataset(
        np.tile(clean, (rounds, 1)) * signs,
        np.eye(len(classes))[labels * rounds],
        classes=classes,
        name=tr("Drawn pictures"),
        picture_shape=shape,
        drawings=drawings,
    )


def with_drawn_data(setup: LearningSetup, data: Dataset) -> LearningSetup:
    """Drawings that were only changed keep the network and the settings chosen for them."""
    if isinstance(setup.data, Dataset) and setup.data.drawings:
        edited = with_edited_data(without_separate_test(setup), data)
        alike = (data.picture_shape, data.classes) == (setup.data.picture_shape, setup.data.classes)
        return with_separate_test(edited, separate_test(setup)) if alike else edited
    suited = with_data(setup, data)
    if len(suited.sizes) == 3 and suited.trainer.backpropagates:
        # With many neurons, or large first weights, their pictures would show the random start.
        hidden = min(suited.sizes[1], max(_FEWEST_HIDDEN, len(data.classes)))
        suited = suited.replace(
            design=suited.design.replace(hidden_sizes=(hidden,), spread=_SPREAD),
            stop=suited.stop.replace(epochs=min(5000, _LONGER * suited.stop.last_epoch)),
        )
    if len(data) < ENOUGH_TO_SPLIT:
        return suited
    # Unlike the rows of a truth table, noisy copies can be spared for a test.
    return suited.replace(preparation=suited.preparation.replace(test_share=TEST_SHARE))
