import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.jit import nearest
from nnstudio.jit.nearest import Points, k_means


@pytest.mark.parametrize(("count", "centres", "inputs"), [(1, 2, 1), (37, 5, 2), (200, 16, 7)])
def test_the_two_nearest_are_those_of_a_stable_sort(count, centres, inputs, monkeypatch):
    monkeypatch.setattr(nearest, "_SLICE", 1)
    rng = np.random.default_rng(count)  # whole numbers far from the origin: many exact ties
    x, w = (1e9 + rng.integers(0, 4, (rows, inputs)) for rows in (count, centres))
    squares = ((x[:, None] - w) ** 2).sum(axis=2)
    order = np.argsort(squares, axis=1, kind="stable")
    assert (Points(x).nearest(w).winners == order[:, 0]).all()
    found = finished(Points(x).searching(w, runners_up=True))
    assert (found.winners == order[:, 0]).all() and (found.runners_up == order[:, 1]).all()
    assert (found.squares == squares.min(axis=1)).all()


def test_k_means_finds_the_means_of_separate_clusters():
    rng = np.random.default_rng(0)
    clusters = 10.0 * np.arange(6)[:, None, None] + rng.normal(size=(6, 30, 2))
    for seed in range(5):
        centres = finished(k_means(clusters.reshape(-1, 2), 6, seed))
        assert np.allclose(np.sort(centres, axis=0), clusters.mean(axis=1))
    with pytest.raises(nn.InputError, match="more centres"):
        finished(k_means(np.zeros((2, 1)), 3))


def test_data_without_targets_is_refused_by_a_teacher():
    data = nn.Dataset([[0, 1], [1, 0]])
    assert data.labels is None and data.replace(inputs=[[1, 2]]).targets.shape == (1, 0)
    with pytest.raises(nn.InputError, match="no targets"):
        nn.train(nn.LayeredNetwork.random([2, 1]), data, nn.Backprop())


@pytest.mark.parametrize(("inputs", "count", "epochs"), [(2, 30, 100), (2, 1, 9), (20, 9, 3)])
def test_k_means_that_skips_sure_points_takes_the_plain_course(inputs, count, epochs):
    x = np.random.default_rng(0).integers(0, 12, (400, inputs)).astype(float)  # with many ties
    w, errors = x[:count].copy(), []
    found = finished(nearest.averaging(Points(x), x[:count], epochs))
    for _ in found.errors:
        squares = ((x[:, None] - w) ** 2).sum(axis=2)
        errors.append(np.sqrt(squares.min(axis=1)).mean())
        last = w.copy()
        for k in np.unique(winners := squares.argmin(axis=1)):
            w[k] = x[winners == k].mean(axis=0)
    assert found.settled == (epochs > 3)
    assert np.allclose(found.centres, last) and np.allclose(found.errors, errors)
