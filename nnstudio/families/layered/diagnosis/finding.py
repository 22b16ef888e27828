"""A diagnosis, with its evidence, remarks and remedy."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nnstudio.core.messages import Joined, Message
from nnstudio.families.layered.remedy import Remedy, no_remedy

HEADLINES = {
    "diverged": Message("Diverged"),
    "stopped-early": Message("Stopped early"),
    "overfitted": Message("Overfitted"),
    "solved": Message("Solved"),
    "unstable": Message("Unstable"),
    "paralysed": Message("Paralysed"),
    "minimum": Message("Minimum"),
    "local-minimum": Message("Local minimum"),
    "learning": Message("Learning"),
    "slow": Message("Slow"),
    "plateau": Message("Plateau"),
}


@dataclass(frozen=True)
class Finding:
    name: str
    evidence: Message
    remedy: Remedy = field(default_factory=no_remedy)
    remarks: Mapping[str, Message] = field(default_factory=dict)  # what else is so, by key
    wording: Message | None = None  # where the usual headline would mislead
    succeeded: bool = False  # whether the data is learnt, as far as it shows

    @property
    def headline(self) -> Message:
        return self.wording or HEADLINES[self.name]

    @property
    def advice(self) -> Message:
        return sentences(*self.remarks.values(), self.remedy.words)


def sentences(*parts: Message) -> Message:
    return Joined(*(part for part in parts if part.template))
