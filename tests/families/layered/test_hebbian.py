"""Hebbian rules and autoencoders, against work by hand and scikit-learn's PCA."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

import nnstudio as nn
from nnstudio.content.learning_projects import by_method, with_method
from nnstudio.core.formulas import result
from nnstudio.core.values import replace_at
from nnstudio.core.work import finished
from nnstudio.families.layered.edits import with_hidden, with_remedy, with_trainer
from nnstudio.families.layered.encoding.weight_cloud import weight_cloud
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.ui.explain import worked_paragraphs
from nnstudio.files.sheet import Reading
from nnstudio.files.source import text_source

IRIS = nn.built_in_data("iris")
CLOUD = by_method("cloud", "hebbian")
FIRST = [[0.5, -0.25], [1.0, 0.5]]


def layer(weights):
    return nn.LayeredNetwork([weights], bias_mode="off")


def changed(setup, **changes):
    for path, value in changes.items():
        setup = replace_at(setup, path.replace("__", "."), value)
    return setup


@pytest.mark.parametrize(
    ("rule", "expected"),
    [  # x = (2, 1), so y = (0.75, 2.5); d = (1, 0); η = 0.1
        (nn.Hebb, [[0.65, -0.175], [1.5, 0.75]]),
        (nn.Oja, [[0.621875, -0.1609375], [0.875, 0.4375]]),
        (nn.Sanger, [[0.621875, -0.1609375], [0.78125, 0.484375]]),
        (nn.Instar, [[0.65, -0.125], [1.0, 0.5]]),
        (nn.Outstar, [[0.6, -0.125], [0.8, 0.45]]),
    ],
)
def test_one_update_by_hand_and_as_it_is_explained(rule, expected):
    data = nn.Dataset([[2, 1]], [[1, 0]])
    fit = nn.train(layer(FIRST), data, rule(0.1), epochs=1)
    assert fit.network.weights[0] == pytest.approx(np.array(expected))

    stars = rule in (nn.Instar, nn.Outstar)
    design = by_method("and", "instar").design if stars else nn.Components(neurons=2, centred=False)
    engine = LearningEngine(nn.LearningSetup(data, design, rule(0.1), layer(FIRST).flat), 0)
    engine.advance(3)
    lines = list(worked_paragraphs(engine.frame(), None))[-1].split("<br>")
    changes = (np.array(expected) - FIRST).ravel().round(12)
    assert all(f"= {result(dw)}," in line for dw, line in zip(changes, lines, strict=True))


@pytest.mark.parametrize(("rule", "neurons"), [(nn.Oja, 1), (nn.Sanger, 4)])
def test_the_weights_become_the_principal_components(rule, neurons):
    data = nn.Dataset(IRIS.inputs - IRIS.inputs.mean(axis=0))
    first = nn.LayeredNetwork.random([4, neurons], output="linear", bias_mode="off")
    fit = nn.train(first, data, rule(0.0005), epochs=4000, every=100)
    overlaps = fit.network.weights[0] @ PCA(neurons).fit(data.inputs).components_.T
    assert np.abs(overlaps) == pytest.approx(np.eye(neurons), abs=0.02)
    assert fit.diagnosis == "solved"


def test_instars_and_outstars_end_at_the_means():
    means = np.array([IRIS.inputs[IRIS.labels == k].mean(axis=0) for k in range(3)])
    instar = nn.train_setup(by_method("iris", "instar")).fit
    outstar = nn.train_setup(by_method("species", "outstar")).fit
    assert instar.network.weights[0] == pytest.approx(means, abs=0.03)
    assert pytest.approx(means, abs=0.03) == outstar.network.weights[0].T
    assert instar.diagnosis == outstar.diagnosis == "solved"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("setup", "diagnosis"),
    [
        (with_trainer(CLOUD, nn.Hebb), "unbounded"),
        (changed(with_trainer(CLOUD, nn.Hebb), trainer__rate=1), "unbounded"),
        (changed(CLOUD, design__centred=False), "uncentred"),
        (changed(CLOUD, trainer__rate=5), "diverged"),
        (changed(CLOUD, trainer__rate=1e-6), "slow"),
        (changed(CLOUD, design__spread=0), "plateau"),
        (changed(CLOUD, design__neurons=2), "minimum"),
        (changed(by_method("iris", "hebbian"), trainer__rate=0.03), "unstable"),
        (changed(by_method("iris", "instar"), trainer__rate=1), "unstable"),
        (changed(by_method("species", "outstar"), trainer__rate=1e-5), "slow"),
    ],
)
def test_each_trouble_is_named_and_its_remedy_cures_it(setup, diagnosis, seed):
    finding = nn.train_setup(setup, seed).fit.finding
    assert finding.name == diagnosis and not finding.succeeded
    cured = changed(with_remedy(setup, finding.remedy), stop__epochs=300)
    assert nn.train_setup(cured, seed).fit.diagnosis == "solved"


def test_the_drawn_angle_is_the_true_one():
    engine = LearningEngine(CLOUD, 0)
    cloud, w = weight_cloud(engine.frame()), engine.frame().weights[:2]
    cosine = abs(PCA(1).fit(CLOUD.data.inputs).components_[0] @ w) / np.linalg.norm(w)
    assert cloud.angles[0] == pytest.approx(np.degrees(np.arccos(cosine)))
    assert cloud.tips[0] == pytest.approx(cloud.unit * w)


@pytest.mark.parametrize("method", ["autoencoder", "hebbian"])
def test_a_picture_is_compressed_as_well_as_by_principal_components(method):
    setup = by_method("lighthouse", method)
    pca = PCA(16, svd_solver="full").fit(blocks := setup.data.inputs)
    misses = pca.inverse_transform(pca.transform(blocks)).clip(0, 1) - blocks
    facts = finished(LearningEngine(setup, 0).concluding())
    assert facts["psnr"] == pytest.approx(-10 * np.log10(np.mean(misses**2)), abs=0.3)
    assert facts["compression_ratio"] == 65536 / (1024 * 16 + 17 * 64)
    assert facts["diagnosis"] == {"autoencoder": "minimum", "hebbian": "solved"}[method]


def test_an_autoencoder_is_never_told_to_grow_and_keeps_the_tables_own_targets():
    setup = by_method("iris", "autoencoder")
    assert setup.sizes == (4, 2, 4) and with_method(setup, "backprop").data == IRIS
    early = nn.train_setup(changed(setup, stop__epochs=3)).fit.finding
    assert not early.succeeded and "Principal components would give" in str(early.advice)
    assert "design.hidden_sizes" not in early.remedy.changes
    with pytest.raises(nn.InputError, match="needs a hidden layer"):
        with_hidden(setup, [])


@pytest.mark.parametrize("method", ["autoencoder", "hebbian"])
def test_new_rows_get_their_codes_and_reconstructions(method):
    outcome = nn.train_setup(by_method("iris", method))
    rows = text_source("5.1,3.5,1.4,0.2\n7.0,3.2,4.7,1.4")
    table = outcome.results.problem.answers(outcome.fit.network, rows, Reading())
    assert len(table.headers) == 2 + 4
    assert table.rows[:, 2:] == pytest.approx(IRIS.inputs[[0, 50]], abs=0.4)


@pytest.mark.parametrize(
    ("network", "data", "rule", "cause"),
    [
        (nn.LayeredNetwork.random([4, 2, 1]), IRIS, nn.Oja(), "one layer of linear"),
        (nn.LayeredNetwork.random([4, 1], output="linear"), IRIS, nn.Oja(), "without biases"),
        (layer(FIRST), nn.Dataset([[1, 2]]), nn.Instar(), "no targets"),
        (layer(FIRST), nn.Dataset([[-1, 2]], [[1, 0]]), nn.Outstar(), "never negative"),
    ],
)
def test_what_a_rule_is_not_defined_for_is_refused(network, data, rule, cause):
    with pytest.raises(nn.InputError, match=cause):
        nn.train(network, data, rule)
