"""Rules that set weights: pattern storage and the trainers."""

PUBLIC = {
    "learning.storage": ["store"],
    "learning.training": ["train", "predict", "gradient"],
    "learning.problem": ["train_setup"],
    "learning.series_descent": ["forecast"],
    "learning.stochastic": ["firing_frequencies", "stable_rate"],
    "content.datasets": ["built_in_data"],
    "model.dataset": ["Dataset", "Series"],
    "model.layered": ["LayeredNetwork"],
    "model.dynamic_neuron": ["DynamicNeuron"],
    "model.trainers": ["Backprop", "WidrowHoff", "DynamicRule"],
    "model.learning_setup": ["LearningSetup"],
}
