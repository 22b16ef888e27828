"""Lessons on networks that find the principal components, or something as good."""

from collections.abc import Iterator

import numpy as np

from nnstudio.content.learning_projects import by_method
from nnstudio.core.answers import Intermediate, NumberAnswer, VectorAnswer, choice
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.families.layered.edits import with_hidden, with_trainer
from nnstudio.families.layered.encoding.designs import Components
from nnstudio.families.layered.trainers.hebbian import Hebb, Oja
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step

_ACROSS = np.array([-0.2, 0.6, 0])  # first weights, 78° from the cloud's axis
_PSNR = glossary.PSNR


def _hebbian() -> Iterator[Step]:
    cloud = by_method("cloud", "hebbian").replace(start=_ACROSS)
    one_pattern = cloud.replace(
        data=Dataset(np.array([[2, 1]])),
        design=Components(centred=False),
        trainer=Oja(0.1),
        start=np.array([0.5, 1, 0]),
        source=None,
    )
    yield step(
        Message("Learning without a teacher"),
        Message(
            "Under **Hebb's rule** a weight w grows when its input x and the neuron's output y "
            "agree. The weights are drawn as an arrow among the patterns."
        ),
        scene(with_trainer(cloud, Hebb), "worked-step weight-vectors", speed=3),
        r"y = \sum_i w_i x_i, \quad \Delta w_i = \eta\, y\, x_i",
        notes=[glossary.RATE, Message("Δ means a change.")],
        ask=Message("What happens to the arrow's length?"),
        expects=choice(Message("It settles"), Message("It grows for ever"), right=1),
        answer=Message(
            "It grows for ever. But the arrow turns to the **principal axis**, the direction in "
            "which the data varies most."
        ),
        play=RUN,
    )
    yield step(
        Message("Oja's rule by hand"),
        Message(
            "Oja's rule also takes some of each weight away. Here w = (0.5, 1) and x = (2, 1)."
        ),
        scene(one_pattern, "layers worked-step", speed=1),
        r"\Delta w_i = \eta\, y\, (x_i - y\, w_i)",
        ask=Message("With η = 0.1, what are the new weights?"),
        expects=VectorAnswer(np.array([0.7, 0.8]), ("w₁", "w₂"), before=np.array([0.5, 1])),
        intermediates=[Intermediate(tr("Outputs y"), NumberAnswer(np.array(2.0)))],
        answer=Message("The output is y = 2, so the weights become (0.7, 0.8)."),
        play=3,
    )
    yield step(
        Message("The first principal component"),
        Message(
            "Under Oja's rule the arrow ends on the principal axis, with length 1. Then turn off "
            "“Centre the data”, and see the data's mean pull the arrow away."
        ),
        scene(cloud, "weight-vectors", "network", speed=6),
        play=RUN,
    )
    yield step(
        Message("Sanger's rule"),
        Message(
            "Each neuron learns from what the earlier ones leave, so they find the principal "
            "components in order. Here the patterns are the 8 × 8 blocks of a picture. The first "
            "neuron measures a block's brightness, and later ones its edges and stripes."
        ),
        scene(by_method("lighthouse", "hebbian"), "components reconstruction", speed=300),
        notes=[_PSNR],
        play=RUN,
    )


def _autoencoder() -> Iterator[Step]:
    picture = by_method("lighthouse", "autoencoder")
    yield step(
        Message("A network that copies its input"),
        Message(
            "An **autoencoder** learns to give back its inputs through a narrow layer, whose "
            "outputs are the **code**. Here four measurements of each iris pass through two "
            "neurons. It is never told the species, yet the codes set setosa apart."
        ),
        scene(by_method("iris", "autoencoder"), "layers codes", speed=10),
        play=RUN,
    )
    yield step(
        Message("Compressing a picture"),
        Message(
            "The picture is cut into 1024 blocks of 64 pixels, and each block becomes 4 numbers. "
            "To rebuild it, we must also store the 320 weights of the last layer."
        ),
        scene(with_hidden(picture, [4]), "components reconstruction", speed=60),
        notes=[_PSNR],
        ask=Message("How many times fewer numbers are stored than the picture has pixels?"),
        expects=NumberAnswer(np.array(65536 / 4416)),
        answer=Message("The **compression ratio** is 65536 / (1024·4 + 320) = 14.84."),
        play=RUN,
    )
    yield step(
        Message("A longer code"),
        Message(
            "With 16 neurons the ratio falls to 3.75, and the PSNR rises from 27 to 36 dB. "
            "Linear neurons can do no better than the **principal components**, the directions "
            "in which the blocks vary most. Try other sizes, and keep each for comparison."
        ),
        scene(picture, "reconstruction error", "network", speed=100),
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "hebbian",
        Message("Hebb, Oja and Sanger"),
        Message("Neurons find the principal components by themselves."),
        _hebbian,
        (2, "weight-vectors"),
    ),
    BuiltInLesson(
        "autoencoder",
        Message("Autoencoders"),
        Message("A narrow layer compresses a table and a picture."),
        _autoencoder,
        (1, "reconstruction"),
    ),
)
