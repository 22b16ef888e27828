"""Memories of two layers: bidirectional, Hamming and Boltzmann. They open from Dynamics."""

PUBLIC = {
    "bidirectional": ["store_pairs"],
    "hamming": ["store_hamming"],
    "api": ["recall", "train", "predict"],
    "boltzmann": ["BoltzmannMachine", "ContrastiveDivergence"],
}

# Of `nnstudio run`, as argparse takes them. The module `command` obeys them.
OPTIONS: dict[str, dict[str, object]] = {
    "memory": {
        "choices": ["bidirectional", "hamming", "boltzmann"],
        "help": "store the patterns of FILE in this network",
    },
    "partners": {"help": "a file of the right-hand patterns of a bidirectional memory"},
    "cue": {"help": 'one number for each pixel, such as "1 0 1"'},
    "side": {"choices": ["left", "right"], "help": "the layer that gets the cue"},
}
