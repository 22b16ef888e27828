"""Sentences that explain a symbol or a term, for the glossary and the built-in lessons' notes.

Each lesson stands alone, so many repeat them. A term is in bold where it is explained. LaTeX is
passed as an argument, so that no translation can break it.
"""

from nnstudio.core.messages import Message


def definitions() -> list[str]:
    """Those of the sentences below that explain a term, translated and in the terms' order."""
    sentences = (each.translated() for each in globals().values() if isinstance(each, Message))
    explaining = (sentence for sentence in sentences if "**" in sentence)
    return sorted(explaining, key=lambda sentence: sentence.split("**")[1].casefold())


STATE = Message("{x} is the state of neuron i.", x="$x_i$")
WEIGHT = Message("{w} is the weight from neuron j to neuron i.", w="$w_{ij}$")
FIELD = Message("The **field** u is the weighted sum of a neuron's inputs.")
BIAS = Message("A **bias** b is a constant added to a neuron's weighted sum.")
GAIN = Message("The **gain** g sets how steeply a neuron responds.")
TICK = Message("A **tick** is one step of time.")
SWEEP = Message("A **sweep** updates every neuron once.")
FIXED_POINT = Message("A **fixed point** is a state that no update changes.")
SYMMETRIC = Message("**Symmetric** weights are the same in both directions.")
ENERGY = Message("The **energy** E is low when the states agree with the weights.")
IN_TURN_OR_AT_ONCE = Message(
    "**Sequential** means one neuron at a time, and **synchronous** means all at once."
)
PATTERN = Message("{xi} is pixel i of pattern μ, +1 or −1.", xi=r"$\xi_i^\mu$")
SIZE = Message("N is the number of neurons.")
OVERLAP = Message("The **overlap** of two pictures is 1 if they are equal, and −1 if opposite.")
HEBB = Message("**Hebb's rule** links neurons whose pixels agree in most patterns.")

OUTPUT_AND_TARGET = Message("y is an output, and d is its target.")
ERROR = Message("The error E is half the sum of the squared differences from the targets.")
EPOCH = Message("An **epoch** is one pass through the training examples, or **patterns**.")
RATE = Message("The **learning rate** η scales each change of a weight.")
HIDDEN = Message("**Hidden** neurons lie between the inputs and the outputs.")
XOR = Message("**XOR** is 1 when its two inputs differ, and 0 otherwise.")
GRADIENT = Message("The **gradient** holds the slope of the error along each weight.")
CROSS_ENTROPY = Message(
    "The **cross-entropy** is minus the logarithm of the probability given to the target, summed "
    "over the patterns."
)
