"""A kind of learning by its textbook name: a kind of network, and the trainers that suit it."""

from dataclasses import dataclass
from typing import Any, ClassVar

from nnstudio.core.dataset import Data
from nnstudio.core.messages import Message
from nnstudio.families.layered.setup import LearningSetup, Preparation
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers import Trainer


@dataclass(frozen=True)
class Method:
    comparable: ClassVar[bool] = True  # whether its trainers have a goal and an epoch in common

    key: str
    label: Message
    design: type
    trainers: tuple[type[Trainer], ...]
    first_data: str  # built in, for when it cannot learn the present data
    rank: int = 0  # of those that can learn some new data, the highest is given it

    def can_learn(self, data: Data) -> bool:
        return self.trainers[0].can_learn(data)

    def describes(self, setup: LearningSetup) -> bool:
        return type(setup.design) is self.design and type(setup.trainer) in self.trainers

    def own_preparation(self, data: Any) -> Preparation | None:
        """Where its settings suit only one split and scaling of the data."""
        return None

    def prepared(self, preparation: Preparation, data: Any) -> Preparation:
        """A usual split and scaling, as this method needs them."""
        return preparation

    def stop_under(self, setup: LearningSetup, trainer: type[Trainer]) -> Stop:
        """The setup's stop, once it has this other trainer."""
        return setup.stop

    def suited(self, data: Any, trainer: type[Trainer] | None = None) -> tuple[Any, Trainer, Stop]:
        """A design, a trainer (of this kind, if given) and a stop that learn this data."""
        return (trainer or self.trainers[0]).suited(data)
