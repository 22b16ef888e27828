import ast
import importlib.util
import string
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
_spec = importlib.util.spec_from_file_location("update", ROOT / "resources/translations/update.py")
update = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(update)
CODES = sorted(path.stem for path in update.HERE.glob("*.po"))


@pytest.fixture(scope="module")
def templates():
    return [entry for entry in update.templates() if entry.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def fields(text):
    return {part[1:] for part in string.Formatter().parse(text) if part[1] is not None}


@pytest.mark.parametrize("code", CODES)
def test_every_string_is_translated_with_its_own_fields(code, templates):
    catalogue, untranslated, garbled = update.read(code), [], []
    for template in templates:
        entry = catalogue.get(template.id)
        if not entry or entry.fuzzy or not all(forms(entry.string)):
            untranslated.append(template.id)
        elif any(fields(form) != fields(forms(template.id)[-1]) for form in forms(entry.string)):
            garbled.append(template.id)
    assert (untranslated, garbled) == ([], []), "run resources/translations/update.py"


@pytest.mark.parametrize("code", CODES)
def test_the_shipped_catalogue_is_the_compiled_source(code):
    shipped = update.PACKAGE / "content" / "translations" / f"{code}.mo"
    assert shipped.read_bytes() == update.compiled(update.read(code))


def is_computed_text(node):
    if isinstance(node, ast.IfExp):
        return isinstance(node.body, ast.Constant) or isinstance(node.orelse, ast.Constant)
    return isinstance(node, ast.JoinedStr | ast.BinOp)


def test_no_template_is_built_at_run_time():
    built = [
        f"{source.name}:{node.lineno}"
        for source in update.PACKAGE.rglob("*.py")
        for node in update.calls(source)
        if is_computed_text(node.args[0])
    ]
    assert built == []
