"""The analyses' parameters."""

from nnstudio.core.limits import MAX_PATTERNS
from nnstudio.core.messages import Message
from nnstudio.core.parameters import Choice, Number

TRANSIENT = Number(
    Message("Skip"),
    Message("The sweeps or time units that pass before the measurement begins."),
    low=0,
    high=1e6,
    whole=True,
)
SAMPLES = Number(
    Message("Samples"),
    Message("How many values of the neuron the spectrum is taken from."),
    low=64,
    high=2**20,
    whole=True,
)
DURATION = Number(
    Message("Duration"),
    Message("How long to run, in sweeps or time units."),
    low=1,
    high=1e5,
    whole=True,
)
GAP = Number(
    Message("Initial distance"),
    Message("How far apart the two runs start. A discrete neuron moves by one state instead."),
    low=1e-15,
    high=0.5,
)
SWEEPS = Number(
    Message("Sweeps"),
    Message("How many sweeps to count the states of."),
    low=1,
    high=1e9,
    whole=True,
)
NEURONS = Number(
    Message("Neurons"),
    Message("The size of the random networks that are tried."),
    low=2,
    high=2000,
    whole=True,
)
NOISE = Number(
    Message("Share of the pixels flipped"), Message("How damaged a cue is."), low=0, high=1
)
PATTERNS = Number(
    Message("Stored patterns"),
    Message("How many random patterns are stored."),
    low=1,
    high=MAX_PATTERNS,
    whole=True,
)
BLOCK_SIZE = Number(
    Message("Block size"), Message("How many neurons update together."), low=1, whole=True
)
CAPACITY_MEASURE = Choice(
    Message("Measure"),
    Message("What is measured after the network starts from a stored pattern."),
    options={
        "recalled": Message("Share recalled"),
        "overlap": Message("Final overlap"),
        "bit-error": Message("Bits wrong after one step"),
    },
)
MEASURED_SWEEPS = Number(
    Message("Sweeps"),
    Message("The sweeps that are averaged over, after a quarter as many for settling."),
    low=4,
    high=1e6,
    whole=True,
)
