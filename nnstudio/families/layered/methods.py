"""The methods, in the order in which the window offers them."""

from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.encoding.methods import ENCODING_METHODS
from nnstudio.families.layered.method import Method
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.radial.method import RADIAL_METHODS
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.temporal.methods import TEMPORAL_METHODS
from nnstudio.families.layered.trainers import (
    GRADIENT_TRAINERS,
    Backprop,
    DynamicRule,
    Perceptron,
    WidrowHoff,
)

METHODS: dict[str, Method] = {
    method.key: method
    for method in (
        Method("backprop", Backprop.label, Layers, GRADIENT_TRAINERS, "xor"),
        Method("widrow-hoff", WidrowHoff.label, Layers, (WidrowHoff,), "and"),
        Method("perceptron", Perceptron.label, Layers, (Perceptron,), "and"),
        *RADIAL_METHODS,
        Method(DynamicRule.key(), DynamicRule.label, Delays, (DynamicRule,), "sunspots"),
        *TEMPORAL_METHODS,
        *ENCODING_METHODS,
    )
}


def method_of(setup: LearningSetup) -> Method:
    """Of several that describe it, the later is the more particular."""
    found = (method for method in reversed(METHODS.values()) if method.describes(setup))
    return next(found, METHODS["backprop"])
