import numpy as np
import pytest
from scipy.stats import hypergeom

import nnstudio as nn
from nnstudio.core.drawings import Drawings
from nnstudio.core.work import finished
from nnstudio.families.layered.analysis.flipped_pixels import flip_accuracy
from nnstudio.families.layered.drawn_data import drawn_data
from nnstudio.families.layered.edits import with_columns
from nnstudio.families.layered.problems import problem_of

OPPOSITES = Drawings(np.array([[1] * 12, [-1] * 12]), ("ink", "paper"), copies=30, flips=2)


def test_each_copy_differs_from_its_drawing_in_just_so_many_pixels():
    data = drawn_data(OPPOSITES, (4, 3), seed=1)
    assert data.inputs.sum(axis=1).tolist() == [12, -12] + [8, -8] * 30
    assert data.labels.tolist() == [0, 1] * 31
    assert data == drawn_data(OPPOSITES, (4, 3), seed=1) != drawn_data(OPPOSITES, (4, 3), seed=2)


def test_the_accuracy_of_a_vote_of_five_pixels_is_hypergeometric():
    problem = problem_of(nn.suited_setup(drawn_data(OPPOSITES, (4, 3), 0)), 0)
    vote = np.array([1.0] * 5 + [0] * 7)
    network = nn.LayeredNetwork([[vote, -vote]], [[0, 0]], output="linear")
    found = finished(flip_accuracy(problem, network, most=99, trials=600, seed=0))
    assert (found.part, found.pictures) == ("drawings", 2)
    expected = hypergeom.cdf(2, 12, 5, np.arange(1, 13))
    assert found.shares.mean(axis=0) == pytest.approx([1, *expected], abs=0.04)


@pytest.mark.parametrize("shape", [(5, 3), (-4, -3), (12,), 12, (1.5, 8)])
def test_a_shape_must_fit_the_inputs(shape):
    with pytest.raises(nn.InputError, match="which is 12"):
        nn.Dataset(np.eye(12), np.eye(12), picture_shape=shape)


def test_another_number_of_inputs_ends_the_pictures():
    setup = nn.suited_setup(drawn_data(OPPOSITES, (4, 3), 0))
    assert with_columns(setup, 12, 3).data.picture_shape == (4, 3)
    narrower = with_columns(setup, 11, 2).data
    assert narrower.picture_shape is narrower.drawings is None
