"""Recurrent networks: the Dynamics workspace."""

PUBLIC = {
    "network": ["Network"],
    "dynamics": ["Synchronous", "Parallel", "Sequential", "ContinuousTime", "Annealing"],
    "setup": ["RecurrentSetup"],
    "simulation.simulate": ["simulate"],
    "simulation.settling": ["settle"],
    "simulation.guarantees": ["guarantee"],
    "memory.storage": ["store"],
    "analysis.axes": ["Gain", "Bias", "Weight"],
    "analysis.bifurcations": ["bifurcation"],
    "analysis.comparison": ["compare_dynamics"],
    "analysis.distributions": ["gibbs", "peretto", "visit_frequencies"],
    "analysis.equilibria": ["equilibria"],
    "analysis.experiments": [
        "block_size_experiment",
        "capacity_experiment",
        "magnetisation_experiment",
        "pattern_correlations",
        "recall_experiment",
    ],
    "analysis.maps": ["regime_map"],
    "analysis.plane": ["phase_plane"],
    "analysis.signatures": ["power_spectrum", "twin_runs"],
    "analysis.states": ["state_space"],
}
