"""The rules of a recurrent network, in enough words to work a run by hand."""

from collections.abc import Iterator

from nnstudio.core.grids import exact, figures
from nnstudio.core.messages import tr
from nnstudio.core.words import PRINTED_NEURONS, activation_convention, firing_convention
from nnstudio.families.recurrent.dynamics import Parallel, Sequential, Synchronous
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.guarantees import has_energy
from nnstudio.families.recurrent.simulation.kernel_inputs import schedule_of

_LISTED_LEVELS = 9


def conventions(setup: RecurrentSetup) -> Iterator[str]:
    network = setup.network
    yield tr("Neurons are numbered from 1. Row i, column j holds the weight from neuron j to i.")
    if setup.continuous:
        yield tr("The state is the potential u, with τ du/dt = −u + W y + b and y = f(g·u).")
        yield _function(network)
    else:
        yield tr(
            "The weighted sum is u = W x + b, where x holds the outputs and b the biases. The "
            "neurons of one tick all read the state from before it."
        )
        yield _schedule(setup)
        yield from _response(setup)
    if has_energy(network):
        yield _energy(network)
    if setup.memory.stored and setup.memory.weights_from != "hand":
        yield from _storage(setup)
    if setup.memory.stored and network.size > PRINTED_NEURONS:
        yield tr(
            "In a drawing the neurons go row by row, and an orange pixel is +1. In a grey print "
            "it is the darker one."
        )


def _function(network: Network) -> str:
    return tr(
        "Here g is the gain, and {formula}.", formula=activation_convention(network.activation)
    )


def _schedule(setup: RecurrentSetup) -> str:
    match setup.dynamics:
        case Synchronous():
            return tr("Every neuron updates at each tick, so a sweep is one tick.")
        case Parallel(blocks=None):
            schedule = schedule_of(setup.network, setup.dynamics)
            return tr(
                "Each tick updates {count} of the {size} neurons, chosen at random.",
                count=int(schedule.group if len(schedule.offsets) > 2 else setup.network.size),
                size=setup.network.size,
            )
        case Parallel():
            return tr("Each tick updates the next block, and a sweep is one pass through them.")
        case Sequential(order="cyclic"):
            return tr("A sweep updates the neurons one at a time, in the order of their numbers.")
        case Sequential(order="shuffled"):
            return tr("A sweep updates the neurons one at a time, in a new random order.")
        case Sequential(order="random"):
            return tr(
                "Each tick updates one neuron, chosen at random. A sweep has as many ticks as "
                "there are neurons."
            )
        case Sequential(order="by-output"):
            return tr(
                "A sweep updates the neurons one at a time, from the largest output to the "
                "smallest as they are when it begins. Among equals the lowest number goes first."
            )
        case Sequential(order="greedy"):
            return tr(
                "Each tick updates the neuron whose output would change most. Among equals it is "
                "the one with the largest |u|, and then the lowest number. A sweep has as many "
                "ticks as there are neurons."
            )
    return tr("A sweep updates the listed neurons one at a time, in the given order.")


def _response(setup: RecurrentSetup) -> Iterator[str]:
    network = setup.network
    if network.activation == "stochastic":
        yield firing_convention()
        schedule = schedule_of(network, setup.dynamics, annealing=setup.annealing)
        if schedule.annealing_ticks:
            yield tr(
                "Under annealing, tick t = 1, 2, … uses β = {first} · r^((t − 1)/{ticks}), where "
                "r = {last} ÷ {first}. After tick {ticks}, β stays at {last}.",
                first=_enclosed(schedule.first_gain),
                last=_enclosed(network.gain),
                ticks=schedule.annealing_ticks,
            )
    elif network.kind.two_state:
        low = exact(network.kind.low)
        yield tr("An updated neuron gives 1 if u > 0, and {low} if u < 0.", low=low)
        yield {
            "keep": tr("If u = 0, which is a tie, it keeps its output."),
            "up": tr("If u = 0, which is a tie, it gives {output}.", output=1),
            "down": tr("If u = 0, which is a tie, it gives {output}.", output=low),
        }[network.tie]
    elif network.kind.discrete:
        levels = network.neuron_states
        listed = (
            figures(levels) if len(levels) <= _LISTED_LEVELS else f"{figures(levels[:3])}, …, 1"
        )
        yield tr(
            "The levels are {levels}. An updated neuron takes the level nearest to g·u, where g "
            "is the gain.",
            levels=listed,
        )
        yield {
            "keep": tr("Halfway between two levels, it takes the one nearer to its old output."),
            "up": tr("Halfway between two levels, it takes the higher."),
            "down": tr("Halfway between two levels, it takes the lower."),
        }[network.tie]
    else:
        yield tr("An updated neuron takes the output f(g·u).")
        yield _function(network)


def _enclosed(value: float) -> str:
    text = exact(value, 12)
    return f"({text})" if "/" in text or "×" in text else text


def _energy(network: Network) -> str:
    if network.kind.two_state:
        return tr("The energy is E = −½ x·Wx − b·x.")
    if network.activation in ("levels", "saturating"):
        return tr("The energy of outputs x is E = −½ x·Wx − b·x + x·x / (2g).")
    return tr(
        "The energy of outputs x is E = −½ x·Wx − b·x + L, where g·L adds up the "
        "integrals of the inverse of f from 0 to each output."
    )


def _storage(setup: RecurrentSetup) -> Iterator[str]:
    storage = setup.memory.storage
    if storage.rule == "hebb":
        yield tr("By Hebb's rule, wᵢⱼ is the sum of xᵢ xⱼ over the patterns, written as −1 and +1.")
        if storage.scaled:
            yield tr("That sum is divided by the number of neurons N.")
    elif storage.rule == "projection":
        yield tr(
            "By the projection rule W = X⁺X, where the rows of X are the patterns, written as −1 "
            "and +1, and X⁺ is its pseudoinverse."
        )
    elif storage.rule == "storkey":
        yield tr(
            "By Storkey's rule each pattern x in turn adds (xᵢ xⱼ − xᵢ hⱼᵢ − hᵢⱼ xⱼ) / N to wᵢⱼ, "
            "where hᵢⱼ is the sum of wᵢₖ xₖ over all k but i and j, and N counts the neurons."
        )
    else:
        yield tr(
            "By the Widrow-Hoff rule each pattern x in turn adds to wᵢⱼ the mean of "
            "xⱼ (xᵢ − uᵢ) / N and xᵢ (xⱼ − uⱼ) / N, where N counts the neurons."
        )
    yield tr("Storing patterns leaves the diagonal of W at zero.")
    if setup.network.kind.low == 0:
        yield tr(
            "For outputs from 0 to 1, each bias is then minus the sum of its row of W, and after "
            "that every weight is doubled."
        )
    else:
        yield tr("The biases are zero.")
