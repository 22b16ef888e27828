"""Competitive neurons, maps and codebooks: the Self-organisation workspace."""

PUBLIC = {
    "prototypes": ["Prototypes"],
    "rules": ["WinnerTakesAll", "KMeans", "Kohonen", "NeuralGas", "LVQ"],
    "setup": ["CompetitiveSetup"],
    "fitting": ["train", "predict"],
    "experiments": ["organising_experiment"],
}

# Of `nnstudio run`, as argparse takes them. The module `command` obeys them.
OPTIONS: dict[str, dict[str, object]] = {
    "method": {
        "choices": ["winner-takes-all", "k-means", "kohonen", "neural-gas", "lvq"],
        "help": "organise FILE, a table that needs no target, by this method",
    },
    "grid": {"choices": ["rectangular", "hexagonal", "chain", "ring"], "help": "of a Kohonen map"},
    "neurons": {"help": "how many compete, such as 8, or 10x10 for rows and columns"},
    **{name: {"borrowed": True} for name in ("missing", "header", "encoding")},
}
