"""A student who has nothing but the sheet. Each rule is taken from the sentence that states it."""

import math
import re
from fractions import Fraction
from itertools import product

import numpy as np

from nnstudio.core.blocks import Grid, Words

_FORMULAS = {
    "f(z) = tanh z": np.tanh,
    "f(z) = 1 / (1 + exp(−z))": lambda z: 1 / (1 + np.exp(-z)),
    "f(z) = (2/π) arctan(π z / 2)": lambda z: 2 / np.pi * np.arctan(np.pi * z / 2),
    "f(z) = max(−1, min(1, z))": lambda z: np.clip(z, -1, 1),
    "f(z) = sin z": np.sin,
    "f(z) = z": lambda z: z,
    "f(z) = max(0, z)": lambda z: np.maximum(0, z),
    "f(zⱼ) = exp(zⱼ) / Σ exp(zₖ)": lambda z: np.exp(z) / np.exp(z).sum(),
}
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_NUMBER = r"−?[\d./]*\d"


def number(text):
    """Exactly as printed."""
    return Fraction(text.replace("×10", "e").translate(_PLAIN))


def listed(text):
    return [number(part) for part in text.strip("(){}").split(", ")]


def cells(grid):
    """Without the first column, which names the rows."""
    return np.array([[number(cell) for cell in row[1:]] for row in grid.rows], object)


class Sheet:
    def __init__(self, blocks):
        words = [block for block in blocks if isinstance(block, Words)]
        self.text = " ".join(block.text for block in words)
        self.facts = dict(fact.split(":\N{NO-BREAK SPACE}") for fact in words[0].text.split(" · "))
        self.grids = {block.caption: block for block in blocks if isinstance(block, Grid)}
        self.gain = number(self.facts.get("Gain", "1"))

    def says(self, words):
        return words in self.text

    def find(self, pattern):
        return re.search(pattern.replace("#", f"({_NUMBER})"), self.text).groups()

    def pick(self, options):
        """The one option whose words the sheet has."""
        (chosen,) = (option for words, option in options.items() if self.says(words))
        return chosen

    def function(self, lead):
        return self.pick({f"{lead}{text}.": f for text, f in _FORMULAS.items()})


class Recurrent(Sheet):
    def __init__(self, blocks):
        super().__init__(blocks)
        self.start, self.size = listed(self.facts["Start"]), int(self.facts["Neurons"])
        given = self.grids.get("Weights and biases")
        self.table = cells(given) if given else self._by_hebb()
        self.weights, self.bias = self.table[:, :-1], self.table[:, -1]

    def _by_hebb(self):
        assert self.says("sum of xᵢ xⱼ over the patterns") and self.says("diagonal of W at zero")
        x = cells(self.grids["Stored patterns"])
        w = x.T @ x / (self.size if self.says("divided by the number of neurons") else 1)
        np.fill_diagonal(w, 0)
        converted = "minus the sum of its row of W, and after that every weight is doubled"
        options = {"The biases are zero": (w, 0 * w[0]), converted: (2 * w, -w.sum(axis=1))}
        return np.column_stack(self.pick(options))

    def rates(self):
        assert self.says("τ du/dt = −u + W y + b and y = f(g·u)")
        u, tau = np.array(self.start, float), np.array(listed(self.facts["Inertias τ"]), float)
        y = self.function("and ")(float(self.gain) * u)
        return (-u + self.weights @ y + self.bias) / tau

    def states(self):
        if self.says("The levels are"):
            return listed(self.find(r"The levels are (.*?)\. ")[0])
        return [number(self.find("gives 1 if u > 0, and # if u < 0")[0]), 1]

    def respond(self, i, x, tick=1, draw=None):
        u = self.weights[i] @ x + self.bias[i]
        if self.says("gives +1 if P = 1 / (1 + exp(−2βu)) is above a random R"):
            return 1 if 1 / (1 + math.exp(-2 * self.beta(tick) * u)) > draw else -1
        if self.says("takes the output f(g·u)"):
            return self.function("and ")(float(self.gain * u))
        states = self.states()
        if self.says("takes the level nearest to g·u"):
            gaps = [abs(level - self.gain * u) for level in states]
            near = [level for level, gap in zip(states, gaps, strict=True) if gap == min(gaps)]
            ties = {
                "takes the higher": near[-1],
                "takes the lower": near[0],
                "nearer to its old output": min(near, key=lambda level: abs(level - x[i])),
            }
            return self.pick(ties)
        if u:
            return states[u > 0]
        return x[i] if self.says("it keeps its output") else number(self.find("tie, it gives #")[0])

    def beta(self, tick):
        if "First β" not in self.facts:
            return self.gain
        law = r"β = # · r\^\(\(t − 1\)/#\), where r = # ÷ #\. After tick #, β stays at #"
        first, ticks, above, below, until, last = map(number, self.find(law))
        return first * (above / below) ** ((tick - 1) / ticks) if tick <= until else last

    def _ticks(self, x):
        """The neurons of each tick, and their draws. `x` changes as they are taken."""
        everyone = range(self.size)
        if chance := self.grids.get("Use these random choices"):
            for tick in dict.fromkeys(row[0] for row in chance.rows):
                rows = (row for row in chance.rows if row[0] == tick)
                yield {int(row[1]) - 1: number(row[-1]) for row in rows}
            return

        def greed(i):
            return abs(self.respond(i, x) - x[i]), abs(self.weights[i] @ x + self.bias[i]), -i

        def given(text):
            return [int(i) - 1 for i in listed(text)]

        whole = f"updates {self.size} of the {self.size} neurons"
        schedules = {
            "Every neuron updates at each tick": lambda: [everyone],
            whole: lambda: [everyone],
            "the next block": lambda: map(given, self.facts["Blocks"].split("}, {")),
            "in the order of their numbers": lambda: ([i] for i in everyone),
            "in the given order": lambda: ([i] for i in given(self.facts["Order"])),
            "from the largest output": lambda: ([i] for i in sorted(everyone, key=lambda i: -x[i])),
            "would change most": lambda: ([max(everyone, key=greed)] for _ in everyone),
        }
        yield from map(dict.fromkeys, self.pick(schedules)())

    def sweep(self, state):
        x = list(state)
        for tick, draws in enumerate(self._ticks(x), 1):
            for i, new in [(i, self.respond(i, x, tick, draw)) for i, draw in draws.items()]:
                x[i] = new
        return tuple(x)

    def transitions(self):
        return {x: self.sweep(x) for x in product(self.states(), repeat=self.size)}

    def fate(self, state):
        """The sweeps before the run reaches its cycle, and that cycle."""
        path = [tuple(state)]
        while (following := self.sweep(path[-1])) not in path:
            path.append(following)
        return path.index(following), frozenset(path[path.index(following) :])


class Learning(Sheet):
    def first_update(self):
        """The new weights, layer after layer, each neuron's bias last."""
        tables = [cells(g).astype(float) for name, g in self.grids.items() if "weights" in name]
        shown, count = self.grids[""], tables[0].shape[1] - 1
        changes, self.past = [0 * table for table in tables], []
        for row in shown.rows:
            x = np.array([*map(number, row[1 : count + 1]), 1], float)
            rest = zip(shown.headers[count + 1 :], row[count + 1 :], strict=True)
            more = {name: np.array(listed(cell), float) for name, cell in rest}
            rules = {
                "Δw = −η δ x": self._backpropagation,
                "Δw = η (d − y) x": self._widrow_hoff,
                "Δw = η (d − y) p": self._dynamic,
            }
            for change, part in zip(changes, self.pick(rules)(tables, x, more), strict=True):
                change += float(number(self.facts["Learning rate"])) * part
        batch = {"adds up its patterns' changes": 1, "mean of its patterns'": len(shown.rows)}
        share = self.pick(batch) if len(shown.rows) > 1 else 1
        for change in changes:
            change[:, -1] *= self.pick({"weight of a constant input 1": 1, "do not change": 0})
        return np.concatenate(
            [(t + c / share).ravel() for t, c in zip(tables, changes, strict=True)]
        )

    def _output(self, label, u):
        """y and dy/du."""
        f, gain = self.function(f"{label}: "), float(self.gain)
        slope = (f(gain * (u + 1e-7)) - f(gain * (u - 1e-7))) / 2e-7
        if self.says("has a corner, its slope counts as 0"):
            slope[abs(f(gain * (u + 1e-7)) + f(gain * (u - 1e-7)) - 2 * f(gain * u)) > 1e-9] = 0
        return f(gain * u), slope

    def _backpropagation(self, tables, x, more):
        inputs, slopes = [x], []
        for table in tables:
            label = self.facts["Output" if table is tables[-1] else "Hidden"]
            y, slope = self._output(label, table @ inputs[-1])
            inputs.append(np.append(y, 1))
            slopes.append(slope)
        factors = {"δ = (y − d) dy/du": slope, "δ = g (y − d)": float(self.gain)}
        deltas = [(y - more["d"]) * self.pick(factors)]
        for table, slope in zip(tables[:0:-1], slopes[-2::-1], strict=True):
            assert self.says("δ = (Σ δ·w) dy/du")
            deltas.insert(0, deltas[0] @ table[:, :-1] * slope)
        return [-np.outer(delta, x) for delta, x in zip(deltas, inputs, strict=False)]

    def _widrow_hoff(self, tables, x, more):
        u = (tables[0] @ x).round(12)  # as exact as on paper
        if "R" in more:
            assert self.says("gives +1 if P = 1 / (1 + exp(−2βu)) is above a random R")
            y = np.where(1 / (1 + np.exp(-2 * float(self.gain) * u)) > more["R"], 1, -1)
        elif self.says("gives +1 if u ≥ 0, and −1 if u < 0"):
            y = np.where(u >= 0, 1, -1)
        else:
            y = self._output(self.facts["Output"], u)[0]
        numbers = np.arange(1, len(u) + 1)
        learns = np.isin(numbers, more.get("Neurons that learn", numbers))
        return [np.outer((more["d"] - y) * learns, x)]

    def _dynamic(self, tables, z, more):
        y, slope = self._output(self.facts["Activation"], tables[0] @ z)
        if self.pick({"p = z dy/du": False, "p(t) = (z + Σ cₖ p(t−k)) dy/du": True}):
            names = self.grids["First weights"].headers[1:]
            feedback = [w for w, name in zip(tables[0][0], names, strict=True) if name[0] == "y"]
            z = z + sum(c * p for c, p in zip(feedback, self.past, strict=False))
        self.past.insert(0, z * slope)
        return [np.outer(more["d"] - y, self.past[0])]
