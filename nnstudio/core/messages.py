"""Text for the user, kept as an English template and its arguments until it is shown.

Translation catalogues are extracted from the literal templates given to `Message`, `Plural`,
`InputError` and `tr`, so a template is never an f-string.
"""

import gettext
import re
import sys
from collections.abc import Callable
from typing import Any

from nnstudio.core.symbols import with_power, written_out

_ENGLISH = gettext.NullTranslations()
_catalogue = _ENGLISH
_SHORTCUT = re.compile(r"\b((?:(?:Ctrl|Alt|Shift)\+)+)(Enter\b)?")
_MAC_MODIFIERS = {"Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}  # in the order that its menus use


def use_catalogue(catalogue: gettext.NullTranslations) -> None:
    global _catalogue
    _catalogue = catalogue


def current_language() -> str:
    """Such as "pl"."""
    return _catalogue.info().get("language", "en")[:2]


def native_keys(text: str) -> str:
    """Shortcuts as this system's menus write them: Qt's Ctrl is the Command key of a Mac."""

    def for_mac(keys: re.Match[str]) -> str:
        signs = (sign for name, sign in _MAC_MODIFIERS.items() if name in keys[1])
        return "".join(signs) + ("↩" if keys[2] else "")

    return _SHORTCUT.sub(for_mac, text) if sys.platform == "darwin" else text


class _Real(float):
    """In a template, {value:.2g} gives 450 and 3×10⁻⁹, not 4.5e+02 and 3e-09."""

    def __format__(self, spec: str) -> str:
        return with_power(written_out(super().__format__(spec), float(self)))


class Message:
    """`str()` gives English and `translated()` the window's language. Arguments may be messages."""

    def __init__(self, template: str, /, **arguments: Any) -> None:
        self.template = template
        self.arguments = arguments

    def translated(self) -> str:
        return self._render(_catalogue, native_keys)

    def __str__(self) -> str:
        return self._render(_ENGLISH, str)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def _look_up(self, catalogue: gettext.NullTranslations) -> str:
        return catalogue.gettext(self.template)

    def _render(self, catalogue: gettext.NullTranslations, adapt: Callable[[str], str]) -> str:
        """Only templates are adapted, since an argument may be the user's own text."""
        arguments = dict(self.arguments)
        for name, value in arguments.items():
            if isinstance(value, Message):
                arguments[name] = value._render(catalogue, adapt)
            elif isinstance(value, float):
                arguments[name] = _Real(value)
        return adapt(self._look_up(catalogue)).format(**arguments)


class Plural(Message):
    """A message whose wording follows the count `n`."""

    def __init__(self, one: str, many: str, /, n: int, **arguments: Any) -> None:
        super().__init__(one, n=n, **arguments)
        self.many = many

    def _look_up(self, catalogue: gettext.NullTranslations) -> str:
        return catalogue.ngettext(self.template, self.many, int(self.arguments["n"]))


class Joined(Message):
    """Messages, or the user's own text, side by side. It adds nothing to translate."""

    def __init__(self, *parts: Message | str, separator: str = " ") -> None:
        names = {f"part{index}": part for index, part in enumerate(parts)}
        super().__init__(separator.join(f"{{{name}}}" for name in names), **names)

    def _look_up(self, catalogue: gettext.NullTranslations) -> str:
        return self.template


class InputError(ValueError):
    """Bad input. The message names the cause."""

    def __init__(self, template: str | Message, /, **arguments: Any) -> None:
        self.message = Message(template, **arguments) if isinstance(template, str) else template
        super().__init__(self.message)


def tr(template: str, /, **arguments: Any) -> str:
    """Translate now. For widgets as they are built, never at import time."""
    return Message(template, **arguments).translated()


def quoted(name: str) -> Message:
    """In the language's own quotation marks."""
    return Message("“{name}”", name=name)


Label = Message | str  # a string is the user's own text


def label_text(label: Label) -> str:
    return label if isinstance(label, str) else label.translated()
