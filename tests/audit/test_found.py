"""Runs in which the audit once found a false claim."""

from collections import Counter

import numpy as np

from tests.audit.__main__ import audit
from tests.audit.situations import FRESH, at_random


def test_a_run_that_only_fits_noise_more_closely_is_not_slow():
    name, situation = at_random(FRESH, np.random.default_rng([205, 8]))
    counts = Counter()
    audit(f"{name}, random 8", situation, 205, counts, verbose=False)
    assert (counts["runs"], counts["false"], counts["diagnosis", "slow"]) == (1, 0, 0)
