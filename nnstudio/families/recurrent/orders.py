"""The named sequential orders, and the code by which a kernel knows who picks a tick's neurons."""

from typing import NamedTuple

from nnstudio.core.messages import Message
from nnstudio.core.parameters import Choice

# BLOCKS is any fixed list. The state decides from there up to GROUP, and chance from GROUP on.
BLOCKS, BY_OUTPUT, GREEDY, GROUP, SHUFFLED, RANDOM = range(6)


class Order(NamedTuple):
    code: int  # for `_choose` in `simulation.stepping_kernels`; with BLOCKS, see `fixed_blocks`
    label: Message


ORDERS = {
    "cyclic": Order(BLOCKS, Message("Cyclic")),
    "shuffled": Order(SHUFFLED, Message("Shuffled each sweep")),
    "random": Order(RANDOM, Message("Random")),
    "by-output": Order(BY_OUTPUT, Message("Largest output first")),
    "greedy": Order(GREEDY, Message("Greedy")),
}
ORDER = Choice(
    Message("Order"),
    Message("The order in which the neurons update."),
    options={name: order.label for name, order in ORDERS.items()},
)
