import pytest

import nnstudio as nn


@pytest.mark.parametrize(
    ("make", "changes"),
    [
        (nn.Project, {"seed": 1}),
        (nn.Sequential, {"order": "greedy"}),
        (lambda: nn.Dataset([0, 1], [1, 0]), {"targets": [0, 0]}),
        (lambda: nn.Network([[0, 1], [1, 0]]), {"weights": [[0, 2], [2, 0]]}),
    ],
)
def test_equal_and_unequal_both_go_by_content(make, changes):
    one, twin, other = make(), make(), make().replace(**changes)
    assert (one == twin, one != twin) == (True, False)
    assert (one == other, one != other) == (False, True)
