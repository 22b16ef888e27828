"""What a setup asks of its design: a kind of network, with all its settings but the weights."""

from collections.abc import Sequence
from typing import Any, ClassVar

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.messages import tr
from nnstudio.core.symbols import numbered
from nnstudio.core.values import Value
from nnstudio.core.words import Facts


class Design(Value, frozen=True):
    """The data sets the numbers of inputs and outputs. The defaults are those of plain layers.

    Each kind also has an `output`, `gain`, `bias_mode` and `spread`, as settings or as constants.
    """

    learns: ClassVar[type[Data]] = Dataset
    has_centres: ClassVar[bool] = False  # whether its first layer holds centres and widths
    temporal: ClassVar[bool] = False  # whether its layers are one step of a network in time
    has_context: ClassVar[bool] = False  # whether neurons' outputs come back as inputs
    encodes: ClassVar[bool] = False  # whether its targets are its inputs
    hebbian: ClassVar[bool] = False  # whether it is one linear layer for a Hebbian rule
    hidden_symbol: ClassVar[str] = "h"

    def sizes(self, data: Any) -> tuple[int, ...]:
        """The number of inputs, then of each layer's neurons."""
        raise NotImplementedError

    def network(self, data: Any, flat: Floats) -> Any:
        raise NotImplementedError

    def examples(self, data: Any) -> Any:
        """The data with the targets that the network learns."""
        return data

    def taps(self, data: Any) -> int:
        """How many of the inputs are values of a series' x."""
        return 0

    def check(self, data: Any, training_count: int) -> None:
        """Refuse data that it cannot be built for."""
        raise NotImplementedError

    def check_typed(self, data: Any, index: int) -> None:
        """Refuse to set this weight by hand, if training would not start from it."""

    def continues(self, earlier: Any) -> bool:
        """Whether training can go on after this change. Only the gain may differ."""
        if type(earlier) is not type(self):
            return False
        tuned = ["gain"] if "gain" in self.__struct_fields__ else []
        return self == earlier.replace(**{name: getattr(self, name) for name in tuned})

    @property
    def unused_settings(self) -> tuple[str, ...]:
        """Those of a trainer that make no difference to it."""
        return ("depth",)

    # Naming it

    def facts(self, data: Any) -> Facts:
        """What its declared parameters do not say."""
        return [(tr("Layers"), "–".join(map(str, self.sizes(data))))]

    def layer_names(self, data: Any) -> list[str]:
        hidden = range(1, len(self.sizes(data)) - 1)
        return [*(tr("Layer {number}", number=number) for number in hidden), tr("Output layer")]

    def input_names(self, data: Any) -> Sequence[str]:
        return data.input_labels

    def output_names(self, data: Any) -> Sequence[str]:
        outputs = data.targets.shape[1]
        return data.classes if len(data.classes) == outputs else numbered("y", outputs)

    def source_names(self, data: Any, layer: int) -> Sequence[str]:
        """What each of a layer's weights carries, as the formulas write it."""
        return numbered("y" if layer else "x", self.sizes(data)[layer])

    def weight_name(self, data: Any, index: int) -> str:
        raise NotImplementedError
