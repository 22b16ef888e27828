"""What NN Studio is made of, and under which terms."""

import re
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import msgspec

BUNDLED = Path(__file__).with_name("bundled.json")  # written when a bundle is built
_NOTICE = re.compile(r"licen[cs]e|copying|notice|^ofl", re.I)


class Component(msgspec.Struct, frozen=True):
    name: str
    version: str
    licence: str
    text: str


def components() -> list[Component]:
    if BUNDLED.exists():
        return msgspec.json.decode(BUNDLED.read_bytes(), type=list[Component])
    ours, *libraries = map(described, _required("nnstudio", {}).values())
    libraries.sort(key=lambda library: library.name.casefold())
    return [ours, *content_components(), *libraries]


def content_components() -> list[Component]:
    """Other people's work inside the package itself."""
    icons = _text("icons/CREDITS.md") + "\n" + _text("icons/Apache-2.0.txt")
    return [
        Component("Data", "", "", _text("data/CREDITS.md")),
        Component("Material Design Icons", "", "Apache-2.0", icons),
        Component("Typst's fonts", "", "", _text("typst-fonts.txt")),
    ]


def _text(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def described(distribution: metadata.Distribution) -> Component:
    facts = distribution.metadata
    classes = [line for line in facts.get_all("Classifier", []) if line.startswith("License ::")]
    stated = [*facts.get_all("License-Expression", []), *facts.get_all("License", [])]
    names = [name for name in stated if "\n" not in name]
    names += [line.rpartition(":: ")[2] for line in classes]
    texts = [
        Path(str(file.locate())).read_text("utf-8", "replace")
        for file in distribution.files or []
        if _NOTICE.search(file.name) and file.suffix not in (".py", ".pyc")
    ]
    text = "\n\n".join([*(dict.fromkeys(texts) or stated), *_compiled_in(distribution)])
    return Component(facts["Name"], distribution.version, names[0] if names else "", text)


def _compiled_in(distribution: metadata.Distribution) -> Iterator[str]:
    """The libraries that a wheel's bill of materials lists, such as Typst's, with their terms."""
    for file in distribution.files or []:
        if file.parent.name == "sboms" and file.name.endswith(".cyclonedx.json"):
            lines = []
            for part in msgspec.json.decode(file.read_binary()).get("components", ()):
                terms = ", ".join(each.get("expression", "") for each in part.get("licenses", ()))
                facts = part.get("name"), part.get("version"), part.get("author"), terms
                lines.append("; ".join(filter(None, facts)))
            yield "\n".join(["Compiled into it:", *lines])


def _required(
    name: str, found: dict[str, metadata.Distribution]
) -> dict[str, metadata.Distribution]:
    """A distribution and all that it needs here, itself first."""
    for distribution in metadata.distributions(name=name):
        if found.setdefault(distribution.name, distribution) is distribution:
            for requirement in distribution.requires or []:
                if "extra" not in requirement.partition(";")[2]:
                    _required(re.split(r"[^\w.-]", requirement)[0], found)
    return found
