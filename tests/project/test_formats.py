"""Files saved in each version of the format must go on opening. They are never written again."""

from pathlib import Path

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.project.file import VERSION

FORMATS = Path(__file__).with_name("formats")


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_saved_file_of_each_version_opens(version):
    project = nn.load(FORMATS / f"version-{version}.nnstudio")
    recurrent, learning, i = project.recurrent, project.learning, np.arange(20)
    weights = (np.add.outer(i, i) % 5 - 2) / 4 * (1 - np.eye(20))
    assert recurrent.network == nn.Network(weights, i / 10, "tanh", gain=1.5)
    assert recurrent.start.tolist() == np.linspace(-1, 1, 20).tolist()
    assert recurrent.dynamics == nn.Parallel([range(10), range(8, 20)])
    assert (recurrent.grid, recurrent.memory.storage.rule) == ((5, 4), "hebb")
    assert [(p.name, p.pixels.tolist()) for p in recurrent.memory.patterns] == [("Ż", [-1, 1] * 10)]

    assert learning.data.classes == ("same", "different")
    assert learning.data.labels.tolist() == [0, 1, 1, 0]
    assert (learning.trainer.rate, learning.trainer.momentum) == (0.25, 0.5)
    assert learning.start[:3].tolist() == [0, 0.01, 0.02]
    assert learning.pinned[0].errors.tolist() == [2, 1]

    assert (project.workspace, project.seed) == ("learning", 7)
    assert (project.layout.front, project.layout.speed) == (("energy",), 12)
    (entry,) = project.report.entries
    assert (project.report.title, entry.comment, len(entry.content)) == ("Lab 1", "A comment", 3)
