"""The languages that ship, as compiled gettext catalogues."""

import gettext
from pathlib import Path

from nnstudio.core.messages import use_catalogue

FOLDER = Path(__file__).with_name("translations")


def languages() -> list[str]:
    return ["en", *sorted(path.stem for path in FOLDER.glob("*.mo"))]


def use_language(code: str) -> None:
    """From now on, messages are translated into this one of `languages()`."""
    if code == "en":
        use_catalogue(gettext.NullTranslations())
        return
    with (FOLDER / f"{code}.mo").open("rb") as file:
        use_catalogue(gettext.GNUTranslations(file))
