"""Layered networks and dynamic neurons: the Learning workspace."""

PUBLIC = {
    "network": ["LayeredNetwork"],
    "dynamic_neuron": ["DynamicNeuron"],
    "trainers": ["Backprop", "WidrowHoff", "DynamicRule"],
    "setup": ["LearningSetup"],
    "edits": ["suited_setup"],
    "fitting": ["train", "train_setup", "gradient"],
    "layer_objective": ["predict"],
    "series_objective": ["forecast"],
    "stochastic": ["firing_frequencies", "stable_rate"],
    "experiments": ["delay_experiment", "hidden_experiment", "rate_experiment"],
}
