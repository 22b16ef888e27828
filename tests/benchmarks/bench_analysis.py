"""Regime maps against JAX and pynamicalsys, and the waits that the window's analyses cause."""

import time

import numpy as np

import nnstudio as nn
from nnstudio.families.recurrent.analysis.maps import mapping
from tests.benchmarks.harness import Row, race

SIDE, TRANSIENT, DURATION = 128, 500, 1000
SHOWCASE = [[0, 4, -3, 3], [4, 0, 2, -2], [-3, 2, 0, 3], [3, -2, 3, 0]]


def measure():
    for size, seed, goal in [(4, 24, 3.5), (7, 56, 3)]:  # maps that are about a third chaotic
        yield from exponent_map(size, seed, goal)
    yield from showcase_map()
    yield from waits()


def waits():
    rng = np.random.default_rng(0)
    sixteen, twenty = (nn.Network(w + w.T) for w in (rng.normal(size=(n, n)) for n in (16, 20)))
    pair, flow = nn.Network([[2, -1.5], [1.5, 2]], activation="tanh"), nn.ContinuousTime()
    x, y = nn.Gain(np.linspace(0.1, 3, 64)), nn.Bias(0, np.linspace(-2, 2, 64))
    chaotic = nn.Network([[2, -1.2, 0], [1.995, 1.71, 1.15], [-4.75, 0, 1.1]], activation="tanh")
    near = nn.Gain(np.linspace(0.9, 1.1, 32)), nn.Weight(1, 0, np.linspace(1.9, 2.1, 32))
    works = {
        "32 × 32 regime map around chaos in continuous time, N = 3": (
            lambda: nn.regime_map(chaotic, [0.1, 0.2, 0.1], flow, *near, workers=1),
            None,
        ),
        "State space, 2^16 states": (lambda: nn.state_space(sixteen, nn.Synchronous()), 1),
        "State space, 2^20 states": (lambda: nn.state_space(twenty, nn.Synchronous()), None),
        "64 × 64 regime map in continuous time, N = 2": (
            lambda: nn.regime_map(pair, [0.1, 0.2], flow, x, y, workers=1),
            None,
        ),
    }
    seconds, _ = race({name: work for name, (work, _) in works.items()}, rounds=2)
    return [Row(name, seconds[name], "s", goal) for name, (_, goal) in works.items()]


def exponent_map(size, seed, goal):
    rng = np.random.default_rng(seed)
    weights, bias = rng.normal(size=(size, size)) / np.sqrt(size), 0.1 * rng.normal(size=size)
    bias[0] = 0
    start = rng.uniform(-0.5, 0.5, size)
    x, y = nn.Gain(np.linspace(0.5, 6, SIDE)), nn.Bias(0, np.linspace(-0.3, 0.3, SIDE))
    cells = np.column_stack([grid.ravel() for grid in np.meshgrid(x.values, y.values)])
    net, thinning = nn.Network(weights, bias, "tanh"), 61

    def ours():
        chart = nn.regime_map(net, start, nn.Synchronous(), x, y, TRANSIENT, DURATION, workers=1)
        return chart.lyapunov.ravel()

    seconds, exponents = race(
        {
            "ours": ours,
            "jax": with_jax(weights, bias, start, cells),
            "pynamicalsys": with_pynamicalsys(weights, bias, start, cells[::thinning]),
        }
    )
    for rival, step, wanted in [("jax", 1, goal), ("pynamicalsys", thinning, None)]:
        theirs = exponents[rival]
        assert np.mean(np.abs(exponents["ours"][::step] - theirs)[theirs > -10] < 0.05) > 0.9
        ratio = seconds[rival] * len(cells) / len(theirs) / seconds["ours"]
        yield Row(f"{SIDE} × {SIDE} regime map, N = {size}, against {rival}", ratio, "×", wanted)


def with_jax(weights, bias, start, cells):
    """Tuned: 512 cells at a time, renormalised every tenth sweep."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    size = len(start)

    def exponent(cell):
        gain, offset = cell[0], bias + cell[1] * np.eye(size)[0]

        def sweep(x, _=None):
            return jnp.tanh(gain * (weights @ x + offset)), None

        def ten_sweeps(carried, _):
            x, tangent, growth = carried
            for _ in range(10):
                x, _ = sweep(x)
                tangent = (1 - x * x) * gain * (weights @ tangent)
            length = jnp.sqrt(tangent @ tangent) + 1e-300
            return (x, tangent / length, growth + jnp.log(length)), None

        settled, _ = jax.lax.scan(sweep, jnp.asarray(start), length=TRANSIENT)
        carried = settled, jnp.full(size, size**-0.5), 0.0
        return jax.lax.scan(ten_sweeps, carried, length=DURATION // 10)[0][2] / DURATION

    whole = jax.jit(lambda chunks: jax.lax.map(jax.vmap(exponent), chunks))
    return lambda: np.asarray(whole(cells.reshape(-1, 512, 2))).ravel()


def with_pynamicalsys(weights, bias, start, cells):
    from numba import njit
    from pynamicalsys import DiscreteDynamicalSystem

    size = len(start)

    @njit
    def sweep(x, cell):
        new = np.empty(size)
        for i in range(size):
            field = bias[i] if i else cell[1]
            for j in range(size):
                field += weights[i, j] * x[j]
            new[i] = np.tanh(cell[0] * field)
        return new

    @njit
    def jacobian(x, cell, *_):
        new, slopes = sweep(x, cell), np.empty((size, size))
        for i in range(size):
            for j in range(size):
                slopes[i, j] = (1 - new[i] ** 2) * cell[0] * weights[i, j]
        return slopes

    system = DiscreteDynamicalSystem(
        mapping=sweep, jacobian=jacobian, system_dimension=size, number_of_parameters=2
    )
    budget = {"total_time": TRANSIENT + DURATION, "transient_time": TRANSIENT, "num_exponents": 1}
    return lambda: np.ravel([system.lyapunov(start, parameters=c, **budget) for c in cells])


def showcase_map():
    """The four-neuron network, with the default budget, and a sample of its cells by `settle`."""
    net, dynamics = nn.Network(SHOWCASE, activation="tanh"), nn.Parallel([[0, 1], [2, 3]])
    start = [0.5, -0.3, 0.1, 0.2]
    x, y = nn.Gain(np.linspace(0.1, 2, SIDE)), nn.Bias(0, np.linspace(-2, 2, SIDE))
    began = time.process_time()
    pictures = [
        (time.process_time() - began, chart)
        for chart in mapping(net, start, dynamics, x, y, workers=1)
        if chart
    ]
    full = next(seconds for seconds, chart in pictures if chart.progress >= 0.5)
    yield Row("Four neurons: the coarse picture", pictures[0][0], "s", 0.05)
    yield Row(f"Four neurons: the first full {SIDE} × {SIDE} picture", full, "s", 0.5)
    yield Row("Four neurons: the finished map", pictures[-1][0], "s")
    chart = pictures[-1][1]
    regimes, wrong = chart.regime, []
    for cell in np.random.default_rng(0).integers(0, SIDE, (400, 2)):
        found, limit = regimes[*cell], nn.settle(chart.network_at(*cell), start, dynamics)
        agrees = (found, chart.period[*cell]) == (limit.regime, limit.period or 0)
        wrong.append(not agrees and "undecided" not in (found, limit.regime))
    yield Row("Four neurons: cells that disagree with settle", 100 * np.mean(wrong), "%", 2)
    yield Row("Four neurons: undecided cells", 100 * np.mean(regimes == "undecided"), "%", 10)
