"""Competitive neurons, maps and codebooks: the Self-organisation workspace."""

PUBLIC = {
    "prototypes": ["Prototypes"],
    "rules": ["WinnerTakesAll", "KMeans", "Kohonen", "NeuralGas", "LVQ"],
    "setup": ["CompetitiveSetup"],
    "fitting": ["train", "predict"],
    "experiments": ["organising_experiment"],
}
