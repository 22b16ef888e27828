"""The built-in lessons on learning without a teacher."""

from collections.abc import Iterator

import numpy as np

from nnstudio.core.answers import Condition, Goal, NumberAnswer, VectorAnswer, choice
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.families.competitive.examples import EXAMPLES
from nnstudio.families.competitive.prototypes import Prototypes
from nnstudio.families.competitive.rules import WinnerTakesAll
from nnstudio.families.competitive.setup import CompetitiveLayer, CompetitiveSetup
from nnstudio.project.lesson import Step
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_RATE = Message("Δw is the change of the weights w for the input x, and η the learning rate.")


def _competition() -> Iterator[Step]:
    data = Dataset(np.array([[3, 2], [0, 3], [4, 1], [1, 4]]))
    start, layer = Prototypes(np.array([[0, 1], [2, 0]])), CompetitiveLayer(neurons=2)
    two = CompetitiveSetup(data, WinnerTakesAll(0.5, shuffle=False), layer, 5, start)
    yield step(
        Message("The winner takes all"),
        Message(
            "This data has no targets. A neuron's weights w are a point among the patterns. The "
            "neuron nearest to the input x is the **winner**, and only it moves."
        ),
        scene(two, "net competitive-step"),
        r"\Delta w = \eta \, (x - w)",
        notes=[_RATE],
        ask=Message(
            "The neurons are at (0, 1) and (2, 0), and η = 0.5. Where does x = (3, 2) take the "
            "winner?"
        ),
        answer=Message("Neuron 2 is nearer, and moves half of the way, to (2.5, 1)."),
        play=1,
        expects=VectorAnswer([2.5, 1], before=[2, 0]),
    )
    dead = EXAMPLES["dead"].setup()
    yield step(
        Message("Dead neurons"),
        Message(
            "Eight neurons start near the centre of eight clusters. A neuron that never wins "
            "never moves, and is called **dead**."
        ),
        scene(dead, "net", speed=50),
        ask=Message("Will each cluster get a neuron?"),
        answer=Message("No. Some neurons serve two clusters, while others win nothing."),
        play=RUN,
        expects=choice(Message("Yes"), Message("No"), right=1),
    )
    yield step(
        Message("A conscience"),
        Message(
            "A **conscience** handicaps the neurons that have won often, so the others win too."
        ),
        scene(dead, "net", "competitive-rule", 50),
        ask=Message("Change the settings so that no neuron is dead, and run."),
        answer=Message("With a conscience, every neuron wins some patterns."),
        expects=Goal((Condition("dead_neurons", "=", 0),), ("data", "layer")),
    )
    yield step(
        Message("k-means"),
        Message(
            "**k-means** needs no rate. Each **epoch**, a pass over all the patterns, moves "
            "every neuron to the mean of those that it wins: those in its **Voronoi cell**."
        ),
        scene(EXAMPLES["k-means"].setup(), "net competitive-step"),
        ask=Message("Does it always find the eight clusters?"),
        answer=Message(
            "No. Here it comes to rest with two neurons in one cluster. The result depends on the "
            "first weights."
        ),
        play=RUN,
        expects=choice(Message("Yes"), Message("No"), right=1),
    )


def _maps() -> Iterator[Step]:
    square = EXAMPLES["square"].setup()
    yield step(
        Message("A map unfolds"),
        Message(
            "In a **Kohonen map** the neurons have places on a grid, and the winner's neighbours "
            "there move with it. So the map spreads over the data, and stays in order."
        ),
        scene(square, "net schedule-curves"),
        r"\Delta w = \eta \, e^{-d^2 / 2r^2} (x - w)",
        notes=[_RATE, Message("d is the distance from the winner on the grid, and r the radius.")],
        play=RUN,
    )
    yield step(
        Message("A twisted map"),
        Message(
            "Now the radius is small from the start, so distant parts of the map unfold apart."
        ),
        scene(EXAMPLES["twisted"].setup(), "net", "competitive-rule", 100),
        ask=Message("Will the map still lie flat?"),
        answer=Message("No, it folds over itself. Raise the radius to 5, and run again."),
        play=RUN,
        expects=choice(Message("Yes"), Message("No"), right=1),
    )
    yield step(
        Message("Seeing four dimensions"),
        Message(
            "A flower here has four measurements. The **U-matrix** shows how far each neuron is "
            "from its neighbours, so a ridge lies between clusters. The map is not told the "
            "species."
        ),
        scene(EXAMPLES["iris"].setup(), "map planes", speed=100),
        ask=Message("Which species does the ridge set apart?"),
        answer=Message("Setosa. The other two lie side by side."),
        play=RUN,
        expects=choice("setosa", "versicolor", "virginica", right=0),
    )
    yield step(
        Message("A ring finds a tour"),
        Message(
            "Neighbours on a **ring** end on cities that lie near each other. The order of the "
            "winners is then a short tour. Drag a city, and run again."
        ),
        scene(EXAMPLES["tour"].setup(), "net tour", speed=50),
        play=RUN,
    )


def _codebooks() -> Iterator[Step]:
    yield step(
        Message("Neural gas"),
        Message(
            "In a **neural gas** there is no grid. The neurons are ranked by their distance from "
            "the pattern, and the nearer ones move more. So they spread over data of any shape."
        ),
        scene(EXAMPLES["gas"].setup(), "net", speed=50),
        play=RUN,
    )
    yield step(
        Message("A codebook"),
        Message(
            "This picture is cut into 1,024 blocks of 8 × 8 pixels. The 64 neurons are a "
            "**codebook**: each block is stored as the number of its winner."
        ),
        scene(EXAMPLES["codebook"].setup(), "prototype-pictures codebook", speed=100),
        ask=Message("How many bits does one block take, not counting the codebook?"),
        answer=Message(
            "It takes 6 bits in place of 512. With the codebook counted, the compression ratio is "
            "13.5."
        ),
        play=RUN,
        expects=NumberAnswer(6),
    )
    yield step(
        Message("Neurons with classes"),
        Message(
            "**LVQ**, or learning vector quantisation, uses a teacher. Each neuron has a class, "
            "and a pattern gets the class of its winner."
        ),
        scene(EXAMPLES["lvq"].setup(), "lvq-classes net", speed=100),
        ask=Message("Which way should a winner of the wrong class move?"),
        answer=Message("Away from the pattern, so that a neuron of the right class can win it."),
        play=RUN,
        expects=choice(Message("Towards the pattern"), Message("Away from it"), right=1),
    )


CHAPTERS = {
    Message("Learning without a teacher"): (
        BuiltInLesson(
            "competition",
            Message("Competitive learning"),
            Message("Neurons that compete for the patterns, and find their clusters."),
            _competition,
            (3, "net"),
        ),
        BuiltInLesson(
            "kohonen",
            Message("Kohonen maps"),
            Message("A map that unfolds over the data, its U-matrix, and a tour of cities."),
            _maps,
            (0, "net"),
        ),
        BuiltInLesson(
            "codebooks",
            Message("Codebooks and classes"),
            Message("Neural gas compresses a picture, and LVQ classifies."),
            _codebooks,
            (0, "net"),
        ),
    ),
}
