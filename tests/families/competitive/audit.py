"""Verdicts against evidence that is worked out here. For many seeds:

python -m tests.families.competitive.audit 20
"""

import sys
from collections import Counter

import numpy as np

from nnstudio.core.work import finished
from nnstudio.families.competitive.edits import built_in, with_layer, with_rule
from nnstudio.families.competitive.engine import CompetitiveEngine
from nnstudio.families.competitive.examples import EXAMPLES

GOOD = ("organised", "classified")


def situations():
    """Each with the verdicts that it may get."""
    square, blobs = built_in("square"), built_in("eight-blobs", "winner-takes-all")
    scattered, iris = with_layer(square, first="box"), built_in("iris")
    few = scattered.replace(data=square.data.replace(inputs=square.data.inputs[:200]), source=None)
    fast, lvq = {"shrank-too-fast", "twisted", "poor-fit", "organised"}, built_in("iris", "lvq")
    cases = {key: (built_in(key), {"organised"}) for key in ("square", "disc", "iris", "colours")}
    shapes = ("triangle", "annulus", "cross", "eight-blobs", "moons", "cities", "random-cities")
    cases |= {key: (built_in(key), {"organised", "twisted"}) for key in shapes}
    dead = {"dead-neurons", "poor-fit", "organised"}
    return cases | {
        "small radius": (EXAMPLES["twisted"].setup(), {"twisted", "organised"}),
        "small radius on iris": (
            with_rule(with_layer(iris, first="box"), radius=0.3, last_radius=0.2),
            {"twisted", "poor-fit"},
        ),
        "hurried": (with_rule(few, last_radius=0.01).replace(epochs=1), fast),
        "hurried on iris": (
            with_rule(with_layer(iris, first="box"), last_radius=0.01).replace(epochs=1),
            fast,
        ),
        "far too hurried": (EXAMPLES["hurried"].setup(), {"shrank-too-fast"}),
        "plunge": (with_rule(scattered, last_radius=0.001).replace(epochs=1), fast),
        "large map, hurried": (
            with_layer(with_rule(few, last_radius=0.01), rows=20, columns=20).replace(epochs=1),
            fast,
        ),
        "large map": (with_layer(square, rows=25, columns=25), {"organised"}),
        "large map of iris": (with_layer(iris, rows=20, columns=20), {"organised"}),
        "small map of iris": (with_layer(iris, rows=4, columns=4), {"organised"}),
        "chain on iris": (with_layer(iris, layout="chain"), {"organised"}),
        "digits": (built_in("digits"), {"organised"}),
        "slow rate": (with_rule(scattered, rate=1e-4, last_rate=None), {"twisted", "poor-fit"}),
        "wide radius": (with_rule(square, last_radius=None), {"poor-fit"}),
        "hurried chain": (
            with_rule(with_layer(few, layout="chain"), last_radius=0.01).replace(epochs=1),
            fast,
        ),
        "hat": (with_rule(square, neighbourhood="mexican-hat"), {"diverged"}),
        "rate 3": (with_rule(blobs, rate=3), {"diverged", "dead-neurons", "poor-fit"}),
        "map at rate 3": (with_rule(square, rate=3, last_rate=None), {"diverged", "twisted"}),
        "centre": (EXAMPLES["dead"].setup(), dead),
        "anywhere": (with_layer(blobs, first="box"), dead),
        "conscience": (
            with_rule(EXAMPLES["dead"].setup(), conscience=True),
            {"organised", "poor-fit"},
        ),
        "k-means": (with_layer(built_in("eight-blobs", "k-means"), first="box"), dead),
        "gas": (built_in("eight-blobs", "neural-gas"), dead),
        "lvq": (lvq, {"classified"}),
        "lvq at rate 2": (
            with_rule(lvq, rate=2, last_rate=None),
            {"diverged", "poor-fit", "classified"},
        ),
    }


def run(setup, seed):
    engine = CompetitiveEngine(setup, seed)
    return np.array(finished(engine.concluding())["weights"]), engine.finding


def crossing_links(setup, w):
    """By solving for where each two lines meet."""
    a, b = (w[setup.grid.links] @ [1, 1j]).T
    if setup.is_ring:
        return None
    u, gap = b - a, a[None] - a[:, None]
    with np.errstate(all="ignore"):
        along = (gap.conj() * u).imag / (u[:, None].conj() * u).imag
    inside = (along > 1e-6) & (along < 1 - 1e-6)
    return (inside & inside.T).sum() // 2


def disorder(setup, w):
    """The share of neighbours on the grid that are no closer than the median pair."""
    gaps, every = np.linalg.norm(w[:, None] - w, axis=2), np.arange(len(w))
    near = np.isclose(setup.grid.distances(every[:, None], every), 1)
    return (gaps[near] > np.median(gaps)).mean()


def audit(setup, seed):
    """The verdict's name, and what is false in it."""
    (w, finding), x = run(setup, seed), setup.data.inputs
    far = np.linalg.norm(x[:, None] - w, axis=2)
    name, idle, faults = finding.name, len(w) - len(set(far.argmin(axis=1))), []
    escaped = far.min(axis=0).max() > 2 * np.linalg.norm(np.ptp(x, axis=0))
    if (name == "diverged" and not escaped) or (name == "organised" and escaped):
        faults.append("divergence")
    if not setup.is_map and name in ("organised", "dead-neurons") and bool(idle) == (name in GOOD):
        faults.append("dead neurons")
    if setup.is_map and not setup.is_ring and name != "diverged":
        flat = x.shape[1] == 2
        sign = crossing_links(setup, w) / len(w) if flat else disorder(setup, w)
        if name == "twisted" and not sign:
            faults.append("no twist")
        if name in GOOD and sign > 0.25:
            faults.append("twist missed")
    if finding.confirmed:
        cured = run(finding.remedy.setup, seed + finding.remedy.later_seed)[1].name
        faults += [f"the remedy ends in {cured}"] * (cured not in GOOD)
    if name == "shrank-too-fast":
        fresh = [run(finding.remedy.setup, seed + 100 + k)[1].name in GOOD for k in range(4)]
        faults += ["slower does not help"] * (sum(fresh) < 2)
    return name, finding.remedy and finding.remedy.key, faults


if __name__ == "__main__":
    for title, (setup, allowed) in situations().items():
        found = [audit(setup, seed) for seed in range(int(sys.argv[1]))]
        faults = [fault for *_, each in found for fault in each]
        faults += [f"unexpected {name}" for name, *_ in found if name not in allowed]
        print(title, dict(Counter(each[:2] for each in found)), dict(Counter(faults)) or "")
