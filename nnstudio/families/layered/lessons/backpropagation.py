"""Lessons on backpropagation."""

from collections.abc import Iterator

from nnstudio.content import learning_projects as recipes
from nnstudio.core.answers import (
    Intermediate,
    NumberAnswer,
    choice,
    yes_or_no,
)
from nnstudio.core.messages import Message
from nnstudio.core.values import replace_at
from nnstudio.families.layered.stop import Stop
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_MAP = "layers regions error"
_REGIONS_AND_ERROR = "regions error"
_TRIALS = "training-experiments"


def _by_hand() -> Iterator[Step]:
    setup, views = recipes.by_hand(), "layers weights worked-step"
    yield step(
        Message("The forward pass"),
        Message(
            "This is Matt Mazur's worked example. The input is (0.05, 0.1). The first hidden "
            "neuron has the weights 0.15 and 0.2, and the bias 0.35."
        ),
        scene(setup, views, speed=1),
        r"u_j = \sum_i w_{ji}\, y_i + b_j, \quad y_j = \frac{1}{1 + e^{-u_j}}",
        notes=[
            Message(
                "Neuron j has the **weighted sum** u, the **bias** b and the output y. {w} is its "
                "weight from input or neuron i.",
                w="$w_{ji}$",
            ),
            glossary.HIDDEN,
        ],
        ask=Message("What is its output, to three decimals?"),
        expects=NumberAnswer(0.5933, ("y",)),
        intermediates=[Intermediate("u", NumberAnswer(0.3775))],
        answer=Message("u = 0.3775, so y = 0.593. The network's outputs are 0.751 and 0.773."),
        play=1,
    )
    yield step(
        Message("The output's delta"),
        Message(
            "A neuron's δ is the slope of the error with respect to its weighted sum. The targets "
            "are 0.01 and 0.99."
        ),
        scene(setup, views, speed=1, position=1),
        r"\delta_j = (y_j - d_j)\, y_j (1 - y_j)",
        notes=[glossary.OUTPUT_AND_TARGET, glossary.ERROR],
        ask=Message("What is δ for the first output, 0.7514?"),
        expects=NumberAnswer(0.1385, ("δ",)),
        intermediates=[
            Intermediate("y − d", NumberAnswer(0.7414)),
            Intermediate("y (1 − y)", NumberAnswer(0.1868)),
        ],
        answer=Message("0.138. For the second output it is −0.038."),
        play=1,
    )
    yield step(
        Message("The error goes back"),
        Message(
            "A hidden neuron has no target. It adds up the deltas of the next layer's neurons k, "
            "each times the weight that leads there, and multiplies by its own slope y(1 − y). For "
            "the first one, δ is 0.0088."
        ),
        scene(setup, views, speed=1, position=2),
        r"\delta_j = y_j (1 - y_j) \sum_k \delta_k\, w_{kj}",
        notes=[Message("The weights are those from before the update.")],
    )
    yield step(
        Message("The update"),
        Message(
            "Every weight moves against its gradient, at the rate η = 0.5. This example keeps "
            "the biases fixed."
        ),
        scene(setup, views, speed=1, position=2),
        r"\Delta w_{ji} = {-}\eta\, \delta_j\, y_i",
        notes=[glossary.GRADIENT, glossary.RATE, Message("Δ means a change.")],
        ask=Message("The weight 0.4 carries y = 0.593 to δ = 0.138. What does it become?"),
        expects=NumberAnswer(0.3589, ("w",), before=0.4),
        intermediates=[Intermediate("Δw", NumberAnswer(-0.0411))],
        answer=Message("0.359. With all the changes made, E falls from 0.298 to 0.291."),
        play=1,
    )


def _xor() -> Iterator[Step]:
    setup = recipes.xor_recipe()
    yield step(
        Message("One neuron"),
        Message(
            "**XOR** is 1 when its two inputs differ, and 0 otherwise. One neuron divides the "
            "plane of the inputs by a straight line."
        ),
        scene(replace_at(setup, "design.hidden_sizes", ()), _MAP, speed=1000),
        r"E = \frac{1}{2} \sum (y - d)^2",
        notes=[glossary.OUTPUT_AND_TARGET, glossary.ERROR],
        ask=Message("What will it answer after training?"),
        expects=choice(
            Message("All four correctly"),
            Message("Three of the four correctly"),
            Message("0.5 to everything"),
            right=2,
        ),
        answer=Message("0.5 to everything, with E = 0.5. No line separates these classes."),
        play=RUN,
    )
    yield step(
        Message("A hidden layer"),
        Message("Two hidden neurons draw a line each, and the output neuron combines them."),
        scene(setup, _MAP, speed=60),
        notes=[glossary.HIDDEN, glossary.EPOCH],
        ask=Message("Will the error fall at an even pace?"),
        expects=yes_or_no(False),
        answer=Message(
            "No. From these first weights it is still 0.47 after 100 epochs. Then it drops, and is "
            "under 0.01 at epoch 333."
        ),
        play=RUN,
    )
    yield step(
        Message("Other first weights"),
        Message("Each size of hidden layer is trained 20 times, from random first weights."),
        scene(setup, _TRIALS, options={_TRIALS: {"kind": "hidden"}}),
        ask=Message("Two hidden neurons can represent XOR. Do they always learn it?"),
        expects=yes_or_no(False),
        answer=Message("No, some starts stall. Spare neurons make success more likely."),
    )


def _rate() -> Iterator[Step]:
    yield step(
        Message("A small rate"),
        Message("At the rate η = 2, these first weights learn XOR in 333 epochs."),
        scene(recipes.xor_recipe(0.02), _REGIONS_AND_ERROR, "training", 1000),
        r"\Delta w = {-}\eta\, \frac{\partial E}{\partial w}",
        notes=[
            Message("Δw is the change of a weight w."),
            glossary.RATE,
            glossary.ERROR,
            glossary.EPOCH,
            glossary.XOR,
        ],
        ask=Message("How far does η = 0.02 get in 3,000 epochs?"),
        expects=choice(
            Message("Almost nowhere"), Message("About halfway"), Message("It learns XOR"), right=0
        ),
        answer=Message("Almost nowhere: E is 0.499."),
        play=RUN,
    )
    yield step(
        Message("A large rate"),
        Message("The gradient tells the way down only close to the present weights."),
        scene(recipes.xor_recipe(30), _REGIONS_AND_ERROR, "training", 500),
        notes=[glossary.GRADIENT],
        ask=Message("Is η = 30 fifteen times as fast as η = 2?"),
        expects=yes_or_no(False),
        answer=Message("No. The steps overshoot, and the error keeps jumping up."),
        play=RUN,
    )
    yield step(
        Message("Momentum"),
        Message("Each change keeps a part μ of the one before, so steps that agree add up."),
        scene(
            replace_at(recipes.xor_recipe(), "trainer.momentum", 0.9),
            _REGIONS_AND_ERROR,
            "training",
            20,
        ),
        r"\Delta w(t) = {-}\eta\, \frac{\partial E}{\partial w} + \mu\, \Delta w(t-1)",
        notes=[Message("t counts the changes, and μ is the **momentum**.")],
        ask=Message("With η = 2 and μ = 0.9, does it need more or fewer than 333 epochs?"),
        expects=choice(Message("More"), Message("Fewer"), right=1),
        answer=Message("From these first weights, fewer than 100."),
        play=RUN,
    )
    yield step(
        Message("The useful range"),
        Message(
            "Each rate is tried from 20 random starts. Success needs a rate between the extremes, "
            "and the range differs from task to task."
        ),
        scene(recipes.xor_recipe(), _TRIALS),
    )


def _paralysis() -> Iterator[Step]:
    views = "layers operating-points regions error gradients"
    stuck = recipes.xor_recipe(2, 20)
    yield step(
        Message("Large weights"),
        Message(
            "These first weights are 20 times those from which this network learns XOR. Every "
            "correction of a weight is proportional to the slope f′ of its neuron's **activation** "
            "f."
        ),
        scene(stuck, "layers regions operating-points error gradients", speed=1000),
        r"f'(u) = y\, (1 - y)",
        notes=[
            Message("f turns the weighted sum u into the output y."),
            glossary.XOR,
            glossary.ERROR,
        ],
        ask=Message("Two answers are quite wrong. Will the large error bring large corrections?"),
        expects=yes_or_no(False),
        answer=Message(
            "No. The neurons are **saturated**: their slopes are almost zero, and E stays at 1. "
            "This is **paralysis**."
        ),
        play=RUN,
    )
    yield step(
        Message("A larger rate?"),
        Message("The rate is now 50 times as large."),
        scene(recipes.xor_recipe(100, 20), views, speed=1000),
        notes=[
            glossary.RATE,
            glossary.EPOCH,
            Message("Each dot on the curve is one neuron's output for one pattern."),
        ],
        ask=Message("Does that free the network?"),
        expects=yes_or_no(False),
        answer=Message("No. Fifty times almost nothing is still almost nothing."),
        play=RUN,
    )
    yield step(
        Message("Start small"),
        Message(
            "The rate is as it was at first, and the factor of 20 is gone. The neurons start on "
            "the steep part of the curve, and XOR is learnt. The outputs end near 0 and 1 here "
            "too, but now they match the targets."
        ),
        scene(recipes.xor_recipe(), views, speed=60),
        play=RUN,
    )


def _local_minimum() -> Iterator[Step]:
    views = "layers fitted-curve error-surface error"
    yield step(
        Message("Fitting a curve"),
        Message("Two hidden neurons fit a curve. Gradient descent only ever looks downhill."),
        scene(recipes.curve_recipe(), views, speed=20_000),
        notes=[glossary.HIDDEN, glossary.GRADIENT, glossary.ERROR, glossary.EPOCH],
        ask=Message("Will 100,000 epochs bring E under 0.01?"),
        expects=yes_or_no(False),
        answer=Message(
            "No number would. At E = 0.365 the error rises in every direction: it is a "
            "**local minimum**."
        ),
        play=RUN,
    )
    yield step(
        Message("Another start"),
        Message("The same network, data and rate, from other first weights."),
        scene(recipes.curve_recipe(False), views, speed=200),
        notes=[glossary.RATE],
        ask=Message("Was the network too small?"),
        expects=yes_or_no(False),
        answer=Message("No. From here E falls under 0.01. So train from several starts."),
        play=RUN,
    )
    yield step(
        Message("A stall on XOR"),
        Message(
            "Stalls on XOR are often called local minima. This run has been stopped after 2,000 "
            "epochs at a small rate, with E still near 0.5."
        ),
        scene(
            recipes.xor_recipe(0.05).replace(stop=Stop(0.01, 50_000)),
            _REGIONS_AND_ERROR,
            speed=3000,
            position=2000 * 12,
        ),
        notes=[glossary.XOR],
        ask=Message("Is it trapped?"),
        expects=yes_or_no(False),
        answer=Message(
            "No, it is crossing a **plateau**, where the error is almost flat. Given time, it "
            "learns XOR."
        ),
        play=RUN,
    )


def _hidden_layers() -> Iterator[Step]:
    views = "layers outputs error"
    yield step(
        Message("Through a bottleneck"),
        Message("An **encoder** must repeat which of its four inputs is on."),
        scene(recipes.encoder(), views, speed=150),
        notes=[glossary.HIDDEN, glossary.ERROR, glossary.EPOCH],
        ask=Message("Can two hidden neurons carry four patterns?"),
        expects=yes_or_no(True),
        answer=Message("Yes. They invent a code, with its own pair of outputs for each pattern."),
        play=RUN,
    )
    yield step(
        Message("Without biases"),
        Message("With no bias, each neuron's dividing line must pass through the origin."),
        scene(recipes.encoder(False), views, speed=1000),
        notes=[glossary.BIAS],
        ask=Message("Does the encoder still learn?"),
        expects=yes_or_no(False),
        answer=Message("Not fully. The error stalls above 0.5."),
        play=RUN,
    )
    yield step(
        Message("Two spirals"),
        Message(
            "Two hidden layers of 12 neurons bend many lines into one winding boundary. "
            "Backpropagation trains them too, but here the error E is the cross-entropy."
        ),
        scene(recipes.spirals(), "regions error", speed=100),
        notes=[glossary.CROSS_ENTROPY, Message("The **test** points are kept out of training.")],
        play=RUN,
    )


def _real_data() -> Iterator[Step]:
    iris = recipes.built_in("iris")
    brief = iris.replace(stop=Stop(None, 30))  # it ends before the test error rises
    yield step(
        Message("Fisher's irises"),
        Message(
            "Four measurements of each of 150 flowers, from three species. The inputs are scaled, "
            "and a quarter of the flowers are kept back for a **test**."
        ),
        scene(brief, "data layers confusion", speed=15),
        notes=[Message("Training never sees the test flowers."), glossary.EPOCH],
        ask=Message("After 30 epochs, which species will the network still confuse in the test?"),
        expects=choice(
            Message("Setosa and versicolor"),
            Message("Setosa and virginica"),
            Message("Versicolor and virginica"),
            right=2,
        ),
        answer=Message(
            "At most a few versicolor and virginica, which are alike. Every setosa is right."
        ),
        play=RUN,
    )
    yield step(
        Message("Outputs as probabilities"),
        Message(
            "The network has an output for each species. **Softmax** makes the three outputs "
            "positive, with a sum of 1, so they can be read as probabilities. The error E is the "
            "cross-entropy."
        ),
        scene(brief, "layers error", speed=15),
        r"y_k = \frac{e^{u_k}}{\sum_j e^{u_j}}, \quad E = {-}\sum d_k \ln y_k",
        notes=[
            Message(
                "Output k has the weighted sum u and the value y. Its target d is 1 for the right "
                "species, and 0 for the others."
            ),
            glossary.CROSS_ENTROPY,
        ],
        play=RUN,
    )
    yield step(
        Message("Training for longer"),
        Message("The same run goes on for 3,000 epochs."),
        scene(iris.replace(stop=Stop(None, 3000)), "confusion error", speed=600),
        ask=Message("The training error keeps falling. Does the test error?"),
        expects=yes_or_no(False),
        answer=Message(
            "No, it is least early on and then rises. This is **overfitting**: judge a network on "
            "data that it has not seen."
        ),
        play=RUN,
    )
    yield step(
        Message("Handwritten digits"),
        Message(
            "The same method reads digits of 8 × 8 pixels, and gets over 95% of the test right. "
            "To train on a table of your own, drop its file on the window."
        ),
        scene(recipes.built_in("digits"), "confusion error", speed=20),
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "backprop-by-hand",
        Message("Backpropagation by hand"),
        Message("The forward pass, the deltas and the update, to three decimals."),
        _by_hand,
        (2, "layers"),
    ),
    BuiltInLesson(
        "xor",
        Message("XOR"),
        Message("Why a hidden layer is needed."),
        _xor,
        (1, "regions"),
    ),
    BuiltInLesson(
        "rate",
        Message("The learning rate"),
        Message("Too small, too large, and helped by momentum."),
        _rate,
        (1, "error"),
    ),
    BuiltInLesson(
        "paralysis",
        Message("Paralysis"),
        Message("Saturated neurons stop learning."),
        _paralysis,
        (0, "operating-points"),
    ),
    BuiltInLesson(
        "local-minimum",
        Message("A local minimum"),
        Message("A true trap, and a plateau that only looks like one."),
        _local_minimum,
        (0, "fitted-curve"),
    ),
    BuiltInLesson(
        "hidden-layers",
        Message("What hidden layers learn"),
        Message("An encoder with and without biases, and two spirals."),
        _hidden_layers,
        (2, "regions"),
    ),
    BuiltInLesson(
        "real-data",
        Message("Real data"),
        Message("Irises and digits, a test set, and overfitting."),
        _real_data,
        (2, "error"),
    ),
)
