"""The lessons on recurrent networks, by chapter."""

from nnstudio.core.messages import Message
from nnstudio.families.recurrent.lessons import memory, regimes, temperature, updating

CHAPTERS = {
    Message("Dynamics"): (*updating.LESSONS, *regimes.LESSONS),
    Message("Memory"): memory.LESSONS,
    Message("Stochastic and dynamic neurons"): temperature.LESSONS,
}
