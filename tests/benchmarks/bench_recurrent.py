"""Recall, stochastic sweeps and continuous time against their rivals."""

import numpy as np

import nnstudio as nn
from tests.benchmarks.harness import Row, race


def measure():
    yield from (recall(size, goal) for size, goal in [(900, 30), (3600, 10)])
    yield from (sweeps(*work) for work in [(80, 20_000, 3), (900, 300, 6)])
    yield from (continuous(size, goal) for size, goal in [(2, 40), (120, 6)])


def memory(size, load, cues):
    rng = np.random.default_rng(0)
    patterns = rng.choice([-1.0, 1.0], (round(load * size), size))
    starts = patterns[:cues].copy()
    for start in starts:
        start[rng.choice(size, size // 5, replace=False)] *= -1
    return nn.store(patterns, "hebb"), starts, patterns[:cues]


def recall(size, goal):
    from hopfieldkit import HopfieldNetwork

    net, starts, targets = memory(size, 0.05, cues=5)
    rival = HopfieldNetwork(size)
    rival.weights = net.weights
    order = nn.Sequential("shuffled")
    seconds, states = race(
        {
            "ours": lambda: [nn.settle(net, x, order, seed=k).state for k, x in enumerate(starts)],
            "rival": lambda: [
                rival.recall(x, order="random", seed=k) for k, x in enumerate(starts)
            ],
        }
    )
    assert all(np.mean(found == targets) > 0.999 for found in states.values())
    ratio = seconds["rival"] / seconds["ours"]
    return Row(f"Sequential recall, N = {size}, against hopfieldkit", ratio, "×", goal)


def sweeps(size, count, goal):
    import dimod
    from dwave.samplers import SimulatedAnnealingSampler

    rng = np.random.default_rng(0)
    upper = np.triu(rng.normal(size=(size, size)), 1) / np.sqrt(size)
    start = rng.choice([-1, 1], size)
    net = nn.Network(upper + upper.T, activation="stochastic", gain=1.0)
    model = dimod.BinaryQuadraticModel(np.zeros(size), -upper, 0.0, "SPIN")

    def rival(length, reads=1):
        return SimulatedAnnealingSampler().sample(
            model,
            num_reads=reads,
            seed=1,
            initial_states=(start.astype(np.int8)[None], list(range(size))),
            initial_states_generator="tile",
            beta_schedule_type="custom",
            beta_schedule=[1.0],
            num_sweeps_per_beta=length,
            proposal_acceptance_criteria="Gibbs",
        )

    seconds, _ = race(
        {
            "ours": lambda: nn.simulate(net, start, nn.Sequential(), count, every=count),
            "rival": lambda: rival(count),
            "rival's set-up": lambda: rival(1),
        }
    )
    ours = nn.simulate(net, start, nn.Sequential(), 2000, every=10).energy[10:]
    theirs = rival(100, reads=30).record.energy
    assert abs(ours.mean() - theirs.mean()) < ours.std()
    ratio = (seconds["rival"] - seconds["rival's set-up"]) / seconds["ours"]
    return Row(f"Stochastic sweeps, N = {size}, against dwave-samplers", ratio, "×", goal)


def continuous(size, goal):
    from scipy.integrate import odeint

    weights, start = np.array([[2.0, -1.5], [1.5, 2.0]]), np.array([0.1, 0.2])
    if size > 2:
        hebb, starts, _ = memory(size, 0.1, cues=1)
        weights, start = 4 * hebb.weights, 0.1 * starts[0]
    net, dynamics = nn.Network(weights, activation="tanh"), nn.ContinuousTime(1e-6)

    def rate(u, _):
        return weights @ np.tanh(u) - u

    seconds, ends = race(
        {
            "ours": lambda: nn.simulate(net, start, dynamics, 50, every=50).states[-1],
            "rival": lambda: odeint(rate, start, [0, 50], rtol=1e-6, atol=1e-9, mxstep=10**5)[-1],
        }
    )
    assert np.allclose(ends["ours"], ends["rival"], atol=1e-3)
    ratio = seconds["rival"] / seconds["ours"]
    return Row(f"Continuous time, N = {size}, against SciPy odeint", ratio, "×", goal)
