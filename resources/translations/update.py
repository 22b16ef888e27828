"""Bring each catalogue here up to date with the source, and compile it into the package.

    uv run python resources/translations/update.py [CODE ...]

A code with no catalogue yet, such as de, starts one.
"""

import ast
import io
import sys
from pathlib import Path

from babel.messages import Catalog, mofile, pofile

HERE = Path(__file__).parent
PACKAGE = HERE.parents[1] / "nnstudio"
FORMS = {"Message": 1, "InputError": 1, "NotNumbers": 1, "tr": 1, "Plural": 2}


def calls(source):
    for node in ast.walk(ast.parse(source.read_text("utf-8"))):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in FORMS and node.args:
            yield node


def templates():
    catalogue = Catalog()
    for source in sorted(PACKAGE.rglob("*.py")):
        # Babel's own extractor misses a call inside an f-string.
        for call in sorted(calls(source), key=lambda call: (call.lineno, call.col_offset)):
            texts = tuple(getattr(text, "value", None) for text in call.args[: FORMS[call.func.id]])
            if all(isinstance(text, str) for text in texts):
                place = source.relative_to(PACKAGE).as_posix(), None
                catalogue.add(texts if len(texts) > 1 else texts[0], locations=[place])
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
