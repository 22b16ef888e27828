"""What the Export menu offers of the network on screen. All of it answers in the user's units."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nnstudio.core.messages import tr
from nnstudio.families.layered.frame import LearningFrame
from nnstudio.families.layered.names import is_width
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.numpy_function import numpy_function
from nnstudio.files.export import write_text
from nnstudio.ui.studio import Studio
from nnstudio.ui.workspace import FileExport, matrix_export


def network_exports(studio: Studio) -> Iterator[FileExport]:
    if not studio.snapshot:
        return
    frame = studio.snapshot.frame
    scaling, tables = frame.scaling, layer_tables(frame.weights, frame.setup.sizes)
    for layer, table in enumerate(tables):
        if is_width(frame.setup, layer):
            entry = tr("Centres as the network sees them, widths last…")
        elif scaling.touches(layer):
            entry = tr("Weights of layer {layer}, with the scaling, biases last…", layer=layer + 1)
        else:
            entry = tr("Weights of layer {layer}, biases last…", layer=layer + 1)
        yield matrix_export(entry, f"W{layer + 1}", partial(scaling.raw_table, table, layer))
    # Recoding changes no class.
    if not frame.setup.recodes_classes and (last := scaling.output_table()) is not None:
        entry = tr("Scaling of the outputs, as one more linear layer…")
        yield matrix_export(entry, f"W{len(tables) + 1}", last.copy)
    write = partial(_write_function, frame)
    yield FileExport(tr("The network as a NumPy function…"), "network", {".py": "Python"}, write)


def _write_function(frame: LearningFrame, path: Path, decimal: str) -> None:
    data = frame.setup.examples
    outputs = data.headers[-frame.setup.sizes[-1] :]
    if frame.setup.sizes[-1] != data.targets.shape[1]:
        outputs = list(frame.setup.design.output_names(data))
    columns = frame.problem.input_columns(frame.setup)
    lines = numpy_function(frame.scaling, columns, outputs, frame.problem.fills)
    write_text((line + "\n" for line in lines), path)
