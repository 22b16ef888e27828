import ast
import importlib.util
import re
import string
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
_spec = importlib.util.spec_from_file_location("update", ROOT / "resources/translations/update.py")
update = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(update)
CODES = sorted(path.stem for path in update.HERE.glob("*.po"))
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
LATIN_NAMES = {"relu", "softmax", "tanh", "xor", "maxnet"}
LATIN_NAMES |= {"adam", "bfgs", "lms", "lvq", "rmsprop", "rprop"}
REJECTED_TERMS = {"pl": r"\bremis", "ru": r"\bтемп(?!ератур)"}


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


def translations(code):
    """Each English text with each form of its translation, both without their fields."""
    for entry in update.read(code):
        if entry.id:
            for form in filter(None, forms(entry.string)):
                yield prose(" ".join(forms(entry.id))), prose(form)


def prose(text):
    return " ".join(part[0] for part in string.Formatter().parse(text))


def latin_words(text):
    """A single letter is a symbol, unless it is a Polish one."""
    return set(re.findall("[a-z]{2,}|[ąćęłńóśźż]", text.lower()))


def test_polish_has_no_cyrillic():
    assert [text for _, text in translations("pl") if CYRILLIC.search(text)] == []


def test_russian_has_only_the_latin_words_of_its_source():
    foreign = [
        text for english, text in translations("ru") if latin_words(text) - latin_words(english)
    ]
    assert foreign == []


def test_russian_is_in_cyrillic_apart_from_names():
    latin = [
        text
        for _, text in translations("ru")
        if latin_words(text) - LATIN_NAMES and not CYRILLIC.search(text)
    ]
    assert latin == []


@pytest.mark.parametrize("code", REJECTED_TERMS)
def test_rejected_terms_are_not_used(code):
    rejected = re.compile(REJECTED_TERMS[code], re.IGNORECASE)
    assert [text for _, text in translations(code) if rejected.search(text)] == []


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
