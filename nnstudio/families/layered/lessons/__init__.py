"""The lessons on networks that are trained, by chapter."""

from nnstudio.core.messages import Message
from nnstudio.families.layered.lessons import (
    backpropagation,
    encoding,
    neurons,
    perceptron,
    radial,
    temporal,
    trainers,
)

CHAPTERS = {
    Message("Stochastic and dynamic neurons"): (*neurons.LESSONS, *temporal.LESSONS),
    Message("The backpropagation method"): (
        *perceptron.LESSONS,
        *backpropagation.LESSONS,
        *trainers.LESSONS,
    ),
    Message("Radial networks"): radial.LESSONS,
    Message("Principal components and compression"): encoding.LESSONS,
}
