"""Coverage-guided fuzzing of the readers.

uv run --with atheris python -m tests.files.fuzz CORPUS_FOLDER -max_total_time=300
"""

import io
import sys
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path


def read_every_way(data):
    """Raises nothing, if the readers raise nothing but InputError."""
    from nnstudio.core.messages import InputError
    from nnstudio.files import datasets, kinds, matrices, patterns, sheet, source
    from nnstudio.project import file as project_file

    def attempt(read, *arguments):
        try:
            return read(*arguments)
        except InputError as error:
            assert "\n" not in str(error)
        return None

    project = attempt(project_file.read_project, io.BytesIO(data))
    if data.startswith(b'{"format"'):  # a zip's checksums would stop every mutation
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(project_file.DESCRIPTION, data)
        packed.seek(0)
        project = attempt(project_file.read_project, packed)
    if project:
        project_file.write_project(project, io.BytesIO())
    if not (found := attempt(source.read_source, io.BytesIO(data))):
        return
    part = next(iter(found.parts), None)
    chosen = sheet.Reading(part, "\t;|, "[len(data) % 5], ".,"[len(data) % 2], len(data) % 3 > 0)
    for reading in (sheet.Reading(part), chosen):
        attempt(kinds.likely_kind, found, reading)
        attempt(patterns.patterns_from, found, reading)
        with suppress(InputError):
            attempt(matrices.matrix_from, matrices.matrix_sheet(found, reading))
            attempt(datasets.dataset_from, datasets.data_sheet(found, reading))
            attempt(datasets.series_from, found.sheet(reading).upright())
            attempt(datasets.dataset_from, datasets.data_sheet(found, reading), None, "", "fill")
            attempt(datasets.series_from, found.sheet(reading).upright(), None, "", "fill")


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["nnstudio"]):
        read_every_way(b"0")
    from tests.files.test_datasets import FORMS
    from tests.files.test_hostile_input import SEEDS

    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    description = zipfile.ZipFile(io.BytesIO(SEEDS[-2])).read("project.json")
    description = b"".join(description.split())
    for number, seed in enumerate([*SEEDS, description, *map(str.encode, FORMS.values())]):
        (corpus / f"seed-{number}").write_bytes(seed)
    warnings.simplefilter("error", RuntimeWarning)
    atheris.Setup(sys.argv, read_every_way)
    atheris.Fuzz()
