"""Ready-made setups."""

from collections.abc import Callable
from typing import NamedTuple

from nnstudio.core.messages import Message
from nnstudio.families.competitive.edits import built_in, with_layer, with_rule
from nnstudio.families.competitive.setup import CompetitiveSetup, Generated


class Example(NamedTuple):
    label: Message
    setup: Callable[[], CompetitiveSetup]


def _map(key: str, side: int, layout: str = "rectangular") -> CompetitiveSetup:
    return with_layer(built_in(key), rows=side, columns=side, layout=layout)


def _hurried() -> CompetitiveSetup:
    source = Generated("square", 100)
    setup = with_layer(built_in("square"), first="box").replace(source=source, data=source.data())
    return with_rule(setup, last_radius=0.001).replace(epochs=1)


EXAMPLES = {
    "square": Example(Message("A map unfolds"), CompetitiveSetup.default),
    "twisted": Example(
        Message("A twisted map"),
        lambda: with_rule(with_layer(built_in("square"), first="box"), radius=0.7, last_radius=0.5),
    ),
    "hurried": Example(Message("A radius that shrinks too fast"), _hurried),
    "chain": Example(
        Message("A chain fills a triangle"),
        lambda: with_layer(built_in("triangle"), layout="chain"),
    ),
    "colours": Example(Message("A map of colours"), lambda: _map("colours", 20, "hexagonal")),
    "iris": Example(Message("A map of iris"), lambda: _map("iris", 10, "hexagonal")),
    "digits": Example(Message("A map of digits"), lambda: _map("digits", 10)),
    "tour": Example(Message("A tour of ten cities"), lambda: built_in("cities")),
    "dead": Example(
        Message("Dead neurons"),
        lambda: with_layer(built_in("eight-blobs", "winner-takes-all"), first="centre"),
    ),
    "k-means": Example(
        Message("k-means on eight blobs"),
        lambda: with_layer(built_in("eight-blobs", "k-means"), first="patterns"),
    ),
    "gas": Example(
        Message("Neural gas in a cross"),
        lambda: with_layer(built_in("cross", "neural-gas"), neurons=60, first="centre"),
    ),
    "lvq": Example(Message("LVQ on iris"), lambda: built_in("iris", "lvq")),
    "codebook": Example(Message("A picture's codebook"), lambda: built_in("picture", "neural-gas")),
}
