import numpy as np
import pytest

from nnstudio.families.recurrent.analysis.ensemble_flow_kernels import inverse_fifth_root


def test_the_root_that_sets_the_step_length_agrees_with_the_power():
    errors = np.geomspace(1e-9, 1e9, 1001)
    assert [inverse_fifth_root(x) for x in errors] == pytest.approx(errors**-0.2, rel=1e-9)


def test_a_step_without_error_asks_for_more_than_the_largest_growth():
    assert 5 / 0.9 < inverse_fifth_root(0.0) < np.inf
