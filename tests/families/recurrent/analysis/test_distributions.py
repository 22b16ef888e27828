import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.families.recurrent.analysis.distributions import Tally

NET = nn.Network([[0, 1, -0.5], [1, 0, 0.5], [-0.5, 0.5, 0]], [0.2, 0, -0.1], "stochastic")
GIBBS = [0.18206, 0.14906, 0.00906, 0.05484, 0.09992, 0.01107, 0.27161, 0.22237]
PERETTO = [0.06811, 0.05040, 0.26278, 0.04577, 0.08086, 0.26041, 0.13178, 0.09989]


def test_the_exact_laws():
    assert nn.gibbs(NET) == pytest.approx(GIBBS, abs=6e-6)
    assert nn.peretto(NET) == pytest.approx(PERETTO, abs=6e-6)
    assert nn.gibbs(NET.replace(gain=1e9)).tolist() == [0, 0, 0, 0, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("dynamics", "law"),
    [(nn.Sequential(), GIBBS), (nn.Sequential("random"), GIBBS), (nn.Synchronous(), PERETTO)],
)
def test_runs_visit_states_by_their_law(dynamics, law):
    assert nn.visit_frequencies(NET, 1, dynamics, 400_000) == pytest.approx(law, abs=0.006)


def test_a_tally_counts_the_very_run_that_the_seed_fixes_even_backwards():
    annealing = nn.Annealing(20)
    tally = Tally(NET, 1, nn.Sequential("shuffled"), 5, annealing)
    finished(tally.counting(90))
    finished(tally.counting(40))
    states = nn.simulate(NET, 1, nn.Sequential("shuffled"), 40, 1, 5, annealing).states[1:]
    assert tally.visits.tolist() == np.bincount((states > 0) @ [4, 2, 1], minlength=8).tolist()


@pytest.mark.parametrize(
    ("net", "cause"),
    [
        (NET.replace(activation="sign"), "Only stochastic"),
        (NET.replace(weights=np.tri(3)), "symmetric"),
        (nn.Network(np.zeros((17, 17)), activation="stochastic"), "at most 16 neurons"),
    ],
)
def test_refusals(net, cause):
    with pytest.raises(nn.InputError, match=cause):
        nn.gibbs(net)
