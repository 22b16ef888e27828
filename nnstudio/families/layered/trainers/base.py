"""What a trainer owns: its settings, state, step, formula, worked step and remedies."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self, cast

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.messages import InputError, Message
from nnstudio.core.values import Value
from nnstudio.core.work import Work
from nnstudio.families.layered.arithmetic import (
    Arithmetic,
)
from nnstudio.families.layered.design import Design
from nnstudio.families.layered.least_errors import entropy
from nnstudio.families.layered.network import (
    bias_places,
)
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.training import Training, WholeBatchTraining


class Trainer(Value, frozen=True):
    """Its declared fields are its settings, and its tag is its key in files and in the window.

    What has no true answer for every trainer has no default here.
    """

    label: ClassVar[Message]
    learns: ClassVar[type[Data]] = Dataset
    outputs: ClassVar[tuple[str, ...]]  # the activations of the output neurons that it trains
    backpropagates: ClassVar[bool] = False  # whether it has deltas, and so trains hidden layers
    counts_mistakes: ClassVar[bool] = False  # whether E is the mistakes made during an epoch
    own_goal: ClassVar[float | None] = None  # where the rule itself says when training ends
    losses: ClassVar[tuple[str, ...]] = ("squared", "cross-entropy")  # if it has that setting
    most_weights: ClassVar[int | None] = None
    adds_changes: ClassVar[bool] = True  # whether an update is the sum of its patterns' changes
    usual_rate: ClassVar[float | None] = None  # where the curvature of E does not bound the rate
    adapts: ClassVar[Message | None] = None  # the name of what `adapted` gives
    halt: ClassVar[Message | None] = None  # why it has stopped, once its state says that it has
    refits: ClassVar[bool] = False  # whether it solves for the weights, afresh after each edit
    arithmetic: ClassVar[type[Arithmetic]] = Arithmetic

    # A trainer that has one of these as a setting declares a field of the same name.
    rate = cast("float | None", None)
    batch = cast("int | None", None)
    loss = "squared"
    decay = 0.0
    depth = cast("int | None", None)

    @classmethod
    def key(cls) -> str:
        return str(cls.__struct_config__.tag)

    # Choosing it

    @classmethod
    def can_learn(cls, data: Data) -> bool:
        return isinstance(data, cls.learns) and bool(data.targets.size)

    @classmethod
    def suited(cls, data: Any) -> tuple[Design, Self, Stop]:
        """A network, settings and a stop that learn this data at the first try."""
        raise NotImplementedError

    def for_measured(self, data: Any) -> Self:
        """With what helps it generalise. Few inputs leave less room to fit noise."""
        if "decay" not in self.__struct_fields__ or not isinstance(data, Dataset):
            return self
        return self.replace(decay=0.1 if data.inputs.shape[1] > 2 else 0.01)

    def check_learner(self, learner: Any) -> None:
        """Refuse a kind of network, or its design, that it cannot train."""
        if learner.temporal:
            raise InputError(
                "“{trainer}” cannot train a time-series network. Choose backpropagation or "
                "Levenberg-Marquardt.",
                trainer=self.label,
            )
        if learner.has_centres:
            raise InputError("{trainer} does not train radial networks.", trainer=self.label)

    def trains(self, design: Design) -> bool:
        """Whether a setup may pair it with this design, whose network it can train."""
        return not design.hebbian

    def check(self, layers: int, output: str, targets: Floats) -> None:
        """Refuse a network or targets that it is not defined for."""

    def check_fit(self, network: Any, data: Any) -> None:
        network.check_fit(data)

    def settled(self, design: Any, stop: Stop, data: Any, rows: int) -> tuple[Any, Stop]:
        """A setup's design and stop, with whatever it and so many training rows decide in them."""
        return design, stop

    def check_size(self, weights: int) -> None:
        if self.most_weights is not None and weights > self.most_weights:
            raise InputError(
                "{trainer} takes at most {most} weights, and this network has {count}. Train it "
                "with conjugate gradients or Adam.",
                trainer=self.label,
                most=self.most_weights,
                count=weights,
            )

    def for_output(self, output: str) -> Self:
        """With the settings that a newly chosen output needs."""
        return self

    def suited_output(self, output: str) -> str:
        """This output or, if a newly changed setting rules it out, one that fits."""
        return output

    def unused_settings(self, outputs: int) -> tuple[str, ...]:
        """Those that make no difference with so many output neurons."""
        return ()

    def rate_note(self, network: Any, data: Any) -> str:
        """What theory says of the rate, shown under the settings. It may take time."""
        return ""

    # Training

    def objective(self, network: Any, data: Any) -> Objective:
        raise NotImplementedError

    def first_state(self, network: Any) -> Arrays:
        """What it remembers from step to step. A change of settings keeps what is still named."""
        return {}

    def keeps_state_of(self, earlier: "Trainer") -> bool:
        """Whether what it remembers still holds after this change of its settings."""
        return True

    def adapted(self, state: Arrays) -> Floats:
        """What it `adapts` as it goes: one number, or one for each weight."""
        raise NotImplementedError

    def step(self, objective: Objective, state: Arrays) -> Arrays | Work[Arrays]:
        """One epoch: the new `weights`, and whatever else of the state changes.

        The objective starts at the state's weights. The state's arrays must be left as they are.
        A step that passes over the data several times is a generator, so that it can be put down.
        """
        raise NotImplementedError

    def training(self, network: Any, data: Any, seed: int, goal: float | None) -> Training:
        """A trainer that has a kernel of its own gives that here, and needs no `step`."""
        objective = self.objective(network, data)
        if self.decay:
            objective.decays = self.decays(network)
        return WholeBatchTraining(objective, self.step, self.first_state(network), goal)

    def pattern_rate(self, batch: int) -> float:
        """The factor of one pattern's gradient in the update of a batch of that size."""
        return 1.0 if self.rate is None else self.rate

    # Explaining it

    def conventions(self, network: Any) -> list[str]:
        """Its rule in sentences, for reports and exercise sheets."""
        raise NotImplementedError

    def phase_names(self, network: Any) -> tuple[str, str, str]:
        raise NotImplementedError

    def formulas(self, network: Any) -> tuple[str, str, str]:
        """Of the three phases, as rich text."""
        raise NotImplementedError

    def worked_deltas(self, arithmetic: Arithmetic) -> Iterator[str]:
        """The second phase in a step's own numbers."""
        raise NotImplementedError

    def worked_update(self, arithmetic: Arithmetic) -> Iterator[str]:
        raise NotImplementedError

    def given_for_update(self, after: Arrays) -> str:
        """What a student must be told, to work out the update that led to this state."""
        return ""

    # Diagnosing it

    @property
    def has_fixed_rate(self) -> bool:
        return self.rate is not None

    def instability_remedy(self, safe_rate: float | None = None) -> Remedy:
        """`safe_rate` is what the curvature at the first weights allows, if it bounds the rate."""
        raise NotImplementedError

    def hidden_layer_remedy(self, neurons: int) -> Remedy:
        """For data that one layer cannot learn."""
        words = Message("Add a hidden layer of {count} tanh neurons.", count=neurons)
        changes = {"design.hidden_sizes": (neurons,), "design.hidden": "tanh"}
        return Remedy("hidden-layer", words, changes)

    def unsuited_remedy(self, network: Any) -> Remedy | None:
        """For underfitting that comes from its own settings."""
        return None

    def descended(self, network: Any) -> Message | None:
        """The name of what its updates lower, where that is not E."""
        return Message("E plus the penalty on the weights") if self.decay else None

    def decays(self, network: Any) -> Floats:
        """Each weight's λ, which is zero for a bias."""
        return self.decay * ~bias_places(network.sizes)

    def penalty(self, network: Any) -> float:
        return float(self.decays(network) * network.flat @ network.flat) / 2

    def removable(self, network: Any, data: Any, objective: Objective) -> float:
        """How far what it descends is above perfect outputs, in the units of the gradient."""
        descended = objective.error() + self.penalty(network)
        if self.loss == "squared":
            return descended
        return descended - entropy(data.targets, network.output == "softmax")

    def is_exact(self, network: Any, count: int) -> bool:
        """Whether each update follows the whole gradient, with no sampling in it."""
        return self.batch is None or self.batch >= count

    def falls_steadily(self, network: Any, count: int) -> bool:
        """Whether any rise of E is a sign of trouble."""
        return self.is_exact(network, count) and not self.decay

    def chance_explains_jumps(self, network: Any, data: Any) -> bool:
        return False

    def rate_factor(self, count: int) -> float | None:
        """How many times the whole gradient, times the rate, an epoch moves the weights.

        None where the step is not a multiple of the gradient, so that curvature bounds no rate.
        """
        return None

    def is_convex(self, network: Any) -> bool:
        """Whether what it descends has no minimum but the lowest."""
        return len(network.sizes) == 2 and (network.output == "linear" or self.loss != "squared")
