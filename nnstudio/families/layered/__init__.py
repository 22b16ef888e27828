"""Layered networks and dynamic neurons: the Learning workspace."""

PUBLIC = {
    "network": ["LayeredNetwork"],
    "dynamic_neuron": ["DynamicNeuron"],
    "trainers": ["Backprop", "WidrowHoff", "DynamicRule"],
    "setup": ["LearningSetup"],
    "training": ["train", "predict", "gradient"],
    "problem": ["train_setup"],
    "series_descent": ["forecast"],
    "stochastic": ["firing_frequencies", "stable_rate"],
    "experiments": ["delay_experiment", "hidden_experiment", "rate_experiment"],
}
