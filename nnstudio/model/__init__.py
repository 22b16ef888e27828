"""Immutable, validated values: networks, dynamics, data sets and the project."""

PUBLIC = {
    "model.messages": ["InputError"],
    "model.network": ["Network"],
    "model.dynamics": ["Synchronous", "Parallel", "Sequential", "ContinuousTime", "Annealing"],
    "model.project": ["Project"],
    "model.recurrent": ["RecurrentSetup"],
}
