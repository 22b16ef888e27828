"""Bring each catalogue here up to date with the source, and compile it into the package.

    uv run python resources/translations/update.py [CODE ...]

A code with no catalogue yet, such as de, starts one.
"""

import io
import sys
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

HERE = Path(__file__).parent
PACKAGE = HERE.parents[1] / "nnstudio"
KEYWORDS = {"Message": None, "InputError": None, "tr": None, "Plural": (1, 2)}


def templates():
    catalogue = Catalog()
    for source in sorted(PACKAGE.rglob("*.py")):
        with source.open("rb") as file:
            for _, text, _, _ in extract.extract("python", file, KEYWORDS):
                catalogue.add(text, locations=[(source.relative_to(PACKAGE).as_posix(), None)])
    return catalogue


def read(code):
    path = HERE / f"{code}.po"
    if not path.exists():
        return Catalog(code, project="NN Studio", header_comment="# Model-translated.", fuzzy=False)
    return pofile.read_po(io.BytesIO(path.read_bytes()))


def compiled(catalogue):
    buffer = io.BytesIO()
    mofile.write_mo(buffer, catalogue)
    return buffer.getvalue()


def write(code, catalogue):
    with (HERE / f"{code}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    target = PACKAGE / "content" / "translations" / f"{code}.mo"
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(compiled(read(code)))


if __name__ == "__main__":
    for code in sys.argv[1:] or [path.stem for path in HERE.glob("*.po")]:
        catalogue = read(code)
        catalogue.update(templates(), no_fuzzy_matching=True, update_creation_date=False)
        write(code, catalogue)
        missing = [
            entry for entry in catalogue if entry.id and not (entry.string and all(entry.string))
        ]
        print(f"{code}: {len(missing)} of {len(catalogue)} still to translate")
