"""A network's whole behaviour: state spaces, equilibria, maps and experiments."""

PUBLIC = {
    "analysis.axes": ["Gain", "Bias", "Weight"],
    "analysis.bifurcations": ["bifurcation"],
    "analysis.comparison": ["compare_dynamics"],
    "analysis.distributions": ["gibbs", "peretto", "visit_frequencies"],
    "analysis.equilibria": ["equilibria"],
    "analysis.experiments": ["Experiment"],
    "analysis.learning_experiments": ["delay_experiment", "hidden_experiment", "rate_experiment"],
    "analysis.maps": ["regime_map"],
    "analysis.plane": ["phase_plane"],
    "analysis.recurrent_experiments": [
        "block_size_experiment",
        "capacity_experiment",
        "magnetisation_experiment",
        "pattern_correlations",
        "recall_experiment",
    ],
    "analysis.signatures": ["power_spectrum", "twin_runs"],
    "analysis.states": ["state_space"],
}
