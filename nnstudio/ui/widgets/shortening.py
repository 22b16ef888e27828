"""Cutting the user's overlong names, on screen only. Both ends of a name stay."""

import re

_LONGEST_NAME, _TAIL = 48, 12  # characters
# A name shows itself in a sentence by its quotes, or by having no break. A path breaks at slashes.
_LONG_NAME = re.compile(
    rf"[“„«][^“„«”»]{{{_LONGEST_NAME},}}[”»]|[^\s/\\]{{{_LONGEST_NAME + 1},}}",
)


def shortened(name: str) -> str:
    if len(name) <= _LONGEST_NAME:
        return name
    return f"{name[: _LONGEST_NAME - _TAIL - 1]}…{name[-_TAIL:]}"


def with_short_names(sentence: str) -> str:
    return _LONG_NAME.sub(lambda name: shortened(name[0]), sentence)
