"""Layered networks and dynamic neurons: the Learning workspace."""

PUBLIC = {
    "network": ["LayeredNetwork"],
    "dynamic_neuron": ["DynamicNeuron"],
    "trainers": ["Backprop", "WidrowHoff", "Perceptron", "DynamicRule"],
    "trainers.adaptive_rate": ["AdaptiveRate"],
    "trainers.rprop": ["Rprop"],
    "trainers.rmsprop": ["RMSProp"],
    "trainers.adam": ["Adam"],
    "trainers.conjugate_gradients": ["ConjugateGradients"],
    "trainers.bfgs": ["BFGS"],
    "trainers.levenberg_marquardt": ["LevenbergMarquardt"],
    "trainers.hebbian": ["Hebb", "Oja", "Sanger", "Instar", "Outstar"],
    "encoding.designs": ["Autoencoder", "Components"],
    "radial.fitting": ["fit_radial"],
    "setup": ["LearningSetup"],
    "edits": ["suited_setup"],
    "fitting": ["train", "train_setup", "gradient"],
    "layer_objective": ["predict"],
    "temporal.networks": ["WindowNetwork", "ElmanNetwork", "JordanNetwork"],
    "temporal.forecasting": ["forecast"],
    "trainers.lms": ["LMS"],
    "stochastic": ["firing_frequencies", "stable_rate"],
    "analysis.experiments": [
        "delay_experiment",
        "hidden_experiment",
        "rate_experiment",
        "setting_experiment",
    ],
    "analysis.race": ["race"],
    "analysis.cross_validation": ["cross_validate"],
    "separate_test": ["with_test_file"],
}


# Of `nnstudio run`, as argparse takes them. The module `command` obeys them.
OPTIONS: dict[str, dict[str, object]] = {
    "target": {
        "metavar": "COLUMN",
        "help": "train on FILE, a table, to predict this column: a name, or a number from 1; "
        "several go between commas",
    },
    "missing": {"choices": ["drop", "fill", "keep"], "help": "what to do with rows that have gaps"},
    "classes": {"choices": ["yes", "no"], "help": "whether the target holds classes"},
    "header": {"choices": ["yes", "no"], "help": "whether the table's first row names its columns"},
    "encoding": {"help": "of the table's text, such as cp1250"},
}
