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
FIELD = Message("The **weighted sum** u adds up a neuron's inputs, each times its weight.")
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

ACTIVATION = Message("The **activation** f turns a neuron's weighted sum into its output.")
STOCHASTIC = Message(
    "A **stochastic** neuron gives +1 with a probability that rises with its weighted sum."
)
SEED = Message("The **seed** fixes every random choice, so the same seed gives the same run.")

HOPFIELD = Message(
    "A **Hopfield network** links its neurons by symmetric weights, and stores patterns as fixed "
    "points."
)
PARALLEL = Message("In **parallel** dynamics a group of neurons updates at each tick.")
TIE = Message("A **tie** is a weighted sum that lies exactly between two states of a neuron.")
ATTRACTOR = Message(
    "An **attractor** is a state, or a set of states, that runs approach and then stay in."
)
BASIN = Message("The **basin** of an attractor is the set of starts that lead to it.")
TWO_CYCLE = Message("A **two-cycle** is a pair of states that lead to each other.")
REGIME = Message(
    "The **regime** is how a run behaves in the end: stationary, periodic, quasi-periodic or "
    "chaotic."
)
LYAPUNOV = Message("The **Lyapunov exponent** λ says how fast a small disturbance grows.")
BIFURCATION = Message(
    "A **bifurcation** is a change of the attractors as a parameter passes some value."
)
ANNEALING = Message(
    "**Annealing** slowly lowers the temperature 1/β of stochastic neurons, so that they can reach "
    "a low energy."
)
CUE = Message("A **cue** is a noisy or incomplete pattern from which a memory starts its recall.")
SPURIOUS = Message("A **spurious state** is a fixed point that is not one of the stored patterns.")
CAPACITY = Message(
    "The **capacity** of a memory is how many patterns it can store and still recall."
)
PROJECTION = Message(
    "The **projection rule** corrects Hebb's weights for the overlaps between the patterns."
)
BIDIRECTIONAL = Message(
    "A **bidirectional memory** stores pairs of patterns, and recalls either one from the other."
)
HAMMING = Message(
    "A **Hamming network** finds the stored pattern that shares the most pixels with the cue."
)
MAXNET = Message(
    "In **MAXNET** the neurons inhibit each other until only the largest output is left."
)
BOLTZMANN = Message(
    "A **Boltzmann machine** is a network of stochastic neurons that learns how often each pattern "
    "occurs."
)

PERCEPTRON = Message(
    "A **perceptron** is a layer of threshold neurons whose weights change only after a wrong "
    "answer."
)
SEPARABLE = Message(
    "Two classes are **linearly separable** if a straight line, or a plane in more dimensions, "
    "divides them."
)
ADALINE = Message(
    "**Adaline** is a linear neuron that learns by the Widrow-Hoff rule, Δw = η (d − y) x, where d "
    "is the target."
)
BACKPROPAGATION = Message(
    "**Backpropagation** finds the gradient by passing the error back from the outputs, layer by "
    "layer."
)
MOMENTUM = Message(
    "**Momentum** adds a share of the previous change of a weight to its next change."
)
BATCH = Message("A **batch** is the group of patterns that make one update of the weights.")
SATURATED = Message(
    "A **saturated** neuron is on a flat end of its activation, so it hardly learns."
)
LOCAL_MINIMUM = Message(
    "At a **local minimum** no small change of the weights lowers the error, though other weights "
    "do better."
)
OVERFITTING = Message(
    "**Overfitting** is learning the training patterns so closely that the answers to new ones get "
    "worse."
)
TEST = Message(
    "The **test** part of the data is kept out of training, to judge the trained network."
)
VALIDATION = Message(
    "The **validation** part of the data does not train the weights, but shows when to stop."
)
RMSE = Message("**RMSE** is the root of the mean squared error.")
RADIAL = Message(
    "A **radial network** (RBF) has hidden neurons that respond most to inputs near their centres."
)
WINDOW = Message("A **window network** forecasts a series from its last few values.")
NARX = Message(
    "A **NARX network** forecasts a series from its earlier values and those of an outside input."
)
CONTEXT = Message(
    "The **context** holds the previous outputs of the hidden layer in an Elman network, and of "
    "the output layer in a Jordan network."
)
AUTOENCODER = Message(
    "An **autoencoder** learns to give back its inputs through a narrow layer, whose outputs are "
    "the code."
)
PRINCIPAL = Message(
    "The **principal components** are the directions in which the data varies most, which the "
    "rules of Oja and Sanger find."
)
PSNR = Message("**PSNR** compares two pictures, in decibels (dB). Higher is closer.")

WINNER = Message(
    "In competitive learning, the **winner** is the neuron whose weights are nearest to the "
    "pattern."
)
K_MEANS = Message(
    "**k-means** moves each neuron to the mean of the patterns that it wins, again and again."
)
KOHONEN = Message(
    "In a **Kohonen map** the neurons lie on a grid, and the winner's neighbours move with it "
    "towards the pattern."
)
U_MATRIX = Message(
    "The **U-matrix** shows how far each neuron's weights are from those of its neighbours on the "
    "grid."
)
NEURAL_GAS = Message(
    "In a **neural gas** the neurons are ranked by their distance from the pattern, and the nearer "
    "ones move more."
)
LVQ = Message(
    "In **LVQ**, or learning vector quantisation, each neuron has a class, and a pattern gets the "
    "class of its winner."
)
QUANTISATION = Message(
    "The **quantisation error** is the mean distance from a pattern to its winner."
)
