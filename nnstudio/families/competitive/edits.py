"""Settings that suit the data, and the edits of a setup."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError
from nnstudio.core.table import pasted
from nnstudio.families.competitive.data import CITIES
from nnstudio.families.competitive.prototypes import Lattice, Prototypes
from nnstudio.families.competitive.rules import LVQ, RULES, KMeans, Kohonen, NeuralGas, Rule
from nnstudio.families.competitive.setup import (
    MAX_EPOCH_WORK,
    MAX_EPOCHS,
    CompetitiveLayer,
    CompetitiveSetup,
    Generated,
    check_classes,
)

_STEPS = 10_000  # presentations, in which a map of usual size orders itself
_UNEVEN = 10  # times: inputs whose deviations differ by more are scaled
_NEURONS_A_CITY = 3
MOST_CITIES = 300  # more rows than this are a cloud, which a ring follows loosely
_CLUSTERS = {"three-blobs": 3, "iris": 3, "digits": 10}


def suited_epochs(patterns: int) -> int:
    return int(np.clip(float(f"{_STEPS / patterns:.1g}"), 5, MAX_EPOCHS))


def suited_radius(grid: Lattice) -> float:
    return max(1.0, grid.span / 2)


def suited(data: Dataset, method: str = "kohonen", **fields: Any) -> CompetitiveSetup:
    """`fields` may give the `layer` of a map, and say where the data is from."""
    kind, (count, inputs) = RULES[method], data.inputs.shape
    most = max(1, min(MAX_EPOCH_WORK // (count * inputs), MAX_NEURONS))
    source, epochs = fields.get("source"), suited_epochs(count)
    fields.setdefault("scaled", source is None and _is_uneven(data))
    rule: Any = kind()
    if kind is Kohonen:
        side = min(10, math.isqrt(most), max(2, math.isqrt(count)))
        layer = fields.pop("layer", CompetitiveLayer(rows=side, columns=side))
        setup = CompetitiveSetup(data, rule, layer, epochs, **fields)
        return setup.replace(rule=usual_map_rule(setup))
    neurons, first = _CLUSTERS.get(source.key if source else "", 8), "spread"
    if kind is LVQ:
        check_classes(data)
        classes = len(np.unique(data.labels))  # type: ignore[arg-type]
        neurons = classes * int(np.clip(count // (10 * classes), 1, 3))
        rule, first = LVQ(rate=(0.1, 0.005)), "patterns"  # type: ignore[arg-type]
        fields["test_share"] = 0.3 * (count >= 10 * classes)
    elif data.tiling or kind is NeuralGas:
        neurons, first = 64 if data.tiling else 32, "patterns"
    if kind is not LVQ:
        neurons = min(neurons, most, max(1, count // 2))
    if kind is NeuralGas:
        rule = NeuralGas(radius=(max(1, neurons / 4), 0.1))  # type: ignore[arg-type]
    layer = CompetitiveLayer(neurons=neurons, first=first)
    return CompetitiveSetup(data, rule, layer, 100 if kind is KMeans else epochs, **fields)


def _is_uneven(data: Dataset) -> bool:
    deviations = data.inputs.std(axis=0)
    deviations = deviations[deviations > 0]
    uneven = len(deviations) > 1 and deviations.max() > _UNEVEN * deviations.min()
    return bool(uneven) and not data.picture_shape


def as_ring(setup: CompetitiveSetup) -> CompetitiveSetup:
    """A few neurons for each city, and a last radius that lets one of them reach it."""
    count = len(setup.data)
    tour = count <= MOST_CITIES
    layer = CompetitiveLayer("ring", neurons=_NEURONS_A_CITY * count if tour else MOST_CITIES)
    ring = setup.replace(rule=Kohonen(), layer=layer, start=None, epochs=suited_epochs(count))
    on_a_plane = tour and setup.data.inputs.shape[1] == 2  # scaling would stretch its distances
    return ring.replace(rule=usual_map_rule(ring), scaled=setup.scaled and not on_a_plane)


def usual_map_rule(setup: CompetitiveSetup) -> Kohonen:
    rule = Kohonen(radius=suited_radius(setup.grid), last_radius=0.7)
    tour = setup.is_ring and setup.training_count <= setup.neuron_count
    return rule.replace(last_rate=0.1, last_radius=0.3) if tour else rule


def built_in(key: str, method: str = "kohonen") -> CompetitiveSetup:
    source = Generated.usual(key)
    names = tuple(city.translated() for city in CITIES) if key == "cities" else ()
    setup = suited(source.data(), method, source=source, row_names=names)
    return as_ring(setup) if method == "kohonen" and key.endswith("cities") else setup


def with_built_in(setup: CompetitiveSetup, key: str) -> CompetitiveSetup:
    """The method stays, if it can learn from this data."""
    chosen = built_in(key, "neural-gas" if key == "picture" else "kohonen")
    if key == "picture" or key.endswith("cities"):
        return chosen.replace(restarts=setup.restarts)
    shapes = not setup.is_ring and setup.data.inputs.shape == chosen.data.inputs.shape
    if shapes and not setup.classifies and not setup.data.tiling:
        return setup.replace(data=chosen.data, source=chosen.source, start=None, row_names=())
    if not setup.classifies or chosen.data.labels is not None:
        chosen = built_in(key, setup.rule.key())
    return chosen.replace(restarts=setup.restarts)


def with_method(setup: CompetitiveSetup, method: str) -> CompetitiveSetup:
    """Between rules that have no grid and no classes, the neurons and their start stay."""
    if method == setup.rule.key():
        return setup
    kept = {name: getattr(setup, name) for name in ("source", "row_names", "scaled", "restarts")}
    chosen = suited(setup.data, method, **kept)
    if setup.layer.layout == "ring" and setup.data.labels is None:  # cities keep their ring
        layer = chosen.layer.replace(layout="ring")
        chosen = as_ring(chosen) if chosen.is_map else chosen.replace(layer=layer)
    if any(each.is_map or each.classifies for each in (setup, chosen)):
        return chosen
    return with_layer(chosen, neurons=setup.layer.neurons, first=setup.layer.first).replace(
        start=setup.start
    )


def with_data(
    setup: CompetitiveSetup, data: Dataset, names: Sequence[str] = ()
) -> CompetitiveSetup:
    """The user's own data, with settings that suit it. A ring stays a ring."""
    method = (
        "neural-gas" if data.tiling and (setup.is_map or setup.classifies) else setup.rule.key()
    )
    method = "kohonen" if method == "lvq" and data.labels is None else method
    chosen = suited(data, method, row_names=tuple(names), restarts=setup.restarts)
    return as_ring(chosen) if setup.is_ring and chosen.is_map else chosen


def with_layer(setup: CompetitiveSetup, **changes: Any) -> CompetitiveSetup:
    """The first radius follows the size, unless the user has chosen another."""
    if changes.get("layout") in ("ring", "chain") and setup.has_rows:
        if changes["layout"] == "ring":
            return as_ring(setup)
        changes.setdefault("neurons", setup.neuron_count)
    edited = setup.replace(layer=setup.layer.replace(**changes), start=None)
    if edited.layer == setup.layer:
        return setup
    if setup.is_ring and not edited.is_ring and setup.rule == usual_map_rule(setup):
        scaled = setup.scaled or (setup.source is None and _is_uneven(setup.data))
        return edited.replace(rule=usual_map_rule(edited), scaled=scaled)
    if hasattr(setup.rule, "radius") and setup.rule.radius == _usual_radius(setup):
        return edited.replace(rule=setup.rule.replace(radius=_usual_radius(edited)))
    return edited


def _usual_radius(setup: CompetitiveSetup) -> float:
    return suited_radius(setup.grid) if setup.is_map else max(1.0, setup.neuron_count / 4)


def with_rule(setup: CompetitiveSetup, **changes: Any) -> CompetitiveSetup:
    rule: Rule = setup.rule.replace(**changes)
    return setup.replace(rule=rule)


def with_weights(
    setup: CompetitiveSetup, present: Floats, top: int, left: int, block: Floats
) -> CompetitiveSetup:
    """Training starts again from the present weights, with these changed."""
    start = Prototypes(pasted(present, top, left, block), labels=setup.neuron_labels)
    return setup.replace(start=start)


def with_rows(setup: CompetitiveSetup, rows: Floats, names: Sequence[str]) -> CompetitiveSetup:
    data = setup.data.with_rows(rows)
    return setup.replace(data=data, row_names=tuple(names), source=None)


def with_cells(setup: CompetitiveSetup, top: int, left: int, block: Floats) -> CompetitiveSetup:
    """Rows that run past the end are added."""
    rows = pasted(setup.data.rows(top + len(block)), top, left, block)
    names = setup.row_names + ("",) * (len(rows) - len(setup.data)) if setup.row_names else ()
    return with_rows(setup, rows, names)


def with_point(setup: CompetitiveSetup, inputs: Floats) -> CompetitiveSetup:
    """It takes the class of the nearest pattern."""
    data = setup.data
    nearest = np.linalg.norm(data.inputs - inputs, axis=1).argmin()
    return with_cells(setup, len(data), 0, np.append(inputs, data.targets[nearest])[None])


def without_rows(setup: CompetitiveSetup, rows: Sequence[int]) -> CompetitiveSetup:
    kept = np.delete(np.arange(len(setup.data)), rows)
    if not len(kept):
        raise InputError("The data needs at least one pattern, with an input.")
    names = [setup.row_names[row] for row in kept] if setup.row_names else ()
    return with_rows(setup, setup.data.rows()[kept], names)
