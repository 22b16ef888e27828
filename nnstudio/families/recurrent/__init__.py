"""Recurrent networks: the Dynamics workspace."""

HAS_SERVICES = True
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
    "analysis.sampled_attractors": ["sample_attractors"],
    "analysis.states": ["state_space"],
}


# Of `nnstudio run`, as argparse takes them. The module `command` obeys them.
OPTIONS: dict[str, dict[str, object]] = {
    "dynamics": {"choices": ["synchronous", "parallel", "sequential", "continuous"]},
    "blocks": {"help": 'parallel blocks of neurons numbered from 1, such as "1 2; 3 4"'},
    "share": {"help": "the share of neurons in a random parallel group"},
    "order": {"help": "cyclic, shuffled, random, by-output, greedy, or neurons numbered from 1"},
    "activation": {"help": "sign, step, levels, tanh, logistic, arctan, saturating, sin, ..."},
    "gain": {},
    "tie": {"help": "keep, up or down"},
    "start": {"help": 'one number for each neuron, such as "1 -1 1"'},
}
