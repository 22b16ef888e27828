"""Networks, errors and gradients in plain NumPy, sharing no code with the product."""

import numpy as np
from scipy.optimize import approx_fprime
from scipy.special import expit, log_softmax, softmax

import nnstudio as nn

FUNCTIONS = {
    "linear": (lambda z: z, np.ones_like),
    "tanh": (np.tanh, lambda y: 1 - y * y),
    "stochastic": (np.tanh, None),
    "logistic": (expit, lambda y: y * (1 - y)),
    "relu": (lambda z: np.maximum(z, 0), lambda y: y > 0),
    "softmax": (lambda z: softmax(z, axis=1), None),
    "sign": (lambda z: np.where(z > -1e-11, 1.0, -1.0), None),
}
RANGES = {"logistic": (0, 1), "softmax": (0, 1), "relu": (0, np.inf), "linear": (-np.inf, np.inf)}


def reference(network, data, trainer):
    return (Dynamic if isinstance(data, nn.Series) else Layered)(network, data, trainer)


class Layered:
    def __init__(self, network, data, trainer):
        self.network, self.x, self.d, self.start = network, data.inputs, data.targets, network.flat
        self.biased = network.bias_mode == "trained"
        delta_rule = isinstance(trainer, nn.WidrowHoff) and network.output != "linear"
        self.loss = "delta rule" if delta_rule else trainer.loss

    def passed(self, w):
        """Each layer's weights, the outputs from the inputs on, and the last layer's g u."""
        tables, ys, sizes = [], [self.x], self.network.sizes
        for inputs, neurons, name in zip(sizes, sizes[1:], self.network.activations, strict=False):
            table, w = np.split(w, [neurons * (inputs + 1)])
            tables.append(table.reshape(neurons, -1))
            z = self.network.gain * (ys[-1] @ tables[-1][:, :-1].T + tables[-1][:, -1])
            ys.append(FUNCTIONS[name][0](z))
        return tables, ys, z

    def outputs(self, w):
        return self.passed(w)[1][-1]

    def error(self, w):
        (_, (*_, y), z), d = self.passed(w), self.d
        if self.network.output == "stochastic":
            return (1 - d * y).sum()
        if self.network.output == "softmax":
            return -(d * log_softmax(z, axis=1)).sum()
        if self.loss == "cross-entropy":
            return (np.logaddexp(0, z) - d * z).sum()
        return ((y - d) ** 2).sum() / 2

    def descended(self, w):
        if self.loss != "delta rule":
            return self.error(w)
        z = self.passed(w)[2]
        return (np.logaddexp(z, -z) - self.d * z).sum()

    def pattern_gradients(self, w):
        (tables, ys, _), names, parts = self.passed(w), self.network.activations, []
        delta = self.network.gain * (ys[-1] - self.d)
        if self.loss == "squared":
            delta = delta * FUNCTIONS[names[-1]][1](ys[-1])
        for k in reversed(range(len(tables))):
            carried = np.column_stack([ys[k], np.full(len(delta), self.biased)])
            parts.insert(0, (delta[:, :, None] * carried[:, None]).reshape(len(delta), -1))
            if k:
                slope = self.network.gain * FUNCTIONS[names[k - 1]][1](ys[k])
                delta = delta @ tables[k][:, :-1] * slope
        return np.hstack(parts)

    def gradient(self, w):
        return self.pattern_gradients(w).sum(axis=0)


class Dynamic:
    def __init__(self, network, data, trainer):
        self.network, self.data, self.start = network, data, network.flat
        self.free, self.d = trainer.rule == "recurrent", data.values[network.lag :, None]

    def outputs(self, w):
        network, values, lag = self.network, self.data.values, self.network.lag
        (a, c), f = np.split(w[:-1], [network.taps]), FUNCTIONS[network.output][0]
        times = np.arange(lag, len(values))
        u = w[-1] + sum((a[k] * self.data.drive[times - k] for k in range(len(a))), 0.0 * times)
        if not self.free:
            u = u + sum(c[k] * values[times - k - 1] for k in range(len(c)))
            return f(network.gain * u)[:, None]
        y, c = values[:lag].tolist(), c.tolist()
        for driven in u.tolist():
            y.append(f(network.gain * (driven + sum(w * y[-k] for k, w in enumerate(c, 1)))))
        return np.array(y[lag:])[:, None]

    def error(self, w):
        return ((self.outputs(w) - self.d) ** 2).sum() / 2

    descended = error

    def gradient(self, w):
        return approx_fprime(w, self.error)
