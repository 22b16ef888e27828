import itertools
import json

import numpy as np
import pytest

from nnstudio.cli import main
from nnstudio.core.dataset import Dataset
from nnstudio.core.work import finished
from nnstudio.families.competitive.diagnosis import EndOfRun, diagnosing, ending
from nnstudio.families.competitive.edits import built_in, suited, with_layer, with_method, with_rule
from nnstudio.families.competitive.engine import CompetitiveEngine
from nnstudio.families.competitive.experiments import organising_experiment
from nnstudio.families.competitive.imports import named_rows
from nnstudio.families.competitive.measures import measuring
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.project.file import load, save
from nnstudio.project.project import Project
from nnstudio.runtime.player import Player
from tests.families.competitive.audit import audit, run, situations

SITUATIONS = {k: v for k, v in situations().items() if "large" not in k and k != "digits"}


@pytest.mark.parametrize(("setup", "allowed"), SITUATIONS.values(), ids=list(SITUATIONS))
def test_a_verdict_and_its_remedy_are_true(setup, allowed):
    name, remedy, faults = audit(setup, 0)
    assert name in allowed and not faults
    assert bool(remedy) == (name not in ("organised", "classified"))


def test_a_runaway_stops_at_one_step_however_the_run_is_sliced():
    setup = with_rule(built_in("eight-blobs", "winner-takes-all"), rate=5)
    whole, stepped = CompetitiveEngine(setup, 0), CompetitiveEngine(setup, 0)
    whole.advance(10**6)
    while not stepped.ending():
        stepped.advance(1)
    assert whole.checkpoint() == stepped.checkpoint() and whole.checkpoint().fits(setup)
    assert whole.position < 400 and finished(whole.concluding())["diagnosis"] == "diverged"


def test_the_ring_finds_nearly_the_shortest_tour_of_the_cities():
    setup = built_in("cities").replace(epochs=200)
    z = setup.data.inputs @ [1, 1j]
    orders = np.array([(0, *rest, 0) for rest in itertools.permutations(range(1, 10))], np.int8)
    shortest = abs(z[:, None] - z)[orders[:, :-1], orders[:, 1:]].sum(axis=1).min()
    facts = finished(CompetitiveEngine(setup, 0).concluding())
    stops = z[facts["tour"]]
    assert sorted(facts["tour"]) == list(range(10))
    assert np.isclose(facts["tour_length"], abs(stops - np.roll(stops, 1)).sum())
    assert facts["tour_length"] < 1.05 * shortest


def test_a_tour_is_judged_by_its_length():
    angles = np.random.default_rng(0).permutation(120) * 2 * np.pi / 120
    circle = Dataset(np.column_stack([np.cos(angles), np.sin(angles)]))
    ring = with_layer(suited(circle), layout="ring")
    for setup in (ring, with_rule(ring, last_radius=30)):  # whose neurons stay far from the cities
        facts = finished(CompetitiveEngine(setup, 0).concluding())
        assert np.isclose(facts["tour_length"], 240 * np.sin(np.pi / 120))
        assert facts["diagnosis"] == "organised"
    cities = with_layer(suited(Dataset(np.random.default_rng(11).random((10, 2)))), layout="ring")
    finding = run(with_rule(cities, radius=0.5), 1)[1]  # uncrossed, but 15% too long
    assert finding.name == "poor-fit" and finding.confirmed


def test_cities_keep_their_ring_and_a_grid_gets_its_own_schedule():
    cities = built_in("cities")
    assert with_method(with_method(cities, "k-means"), "kohonen") == cities
    assert with_layer(cities, layout="hexagonal").rule.last_radius == 0.7


def test_a_column_of_text_does_not_outweigh_the_numbers():
    soils = np.random.default_rng(0).choice(["clay", "sand", "loam"], 60)
    rows = [f"{1000 * (k % 2) + k},{k % 2},{soil},{'ab'[k % 2]}" for k, soil in enumerate(soils)]
    setup = suited(named_rows("\n".join(["mass,size,soil,kind", *rows]), ".").data, "k-means")
    seen = CompetitiveEngine(setup, 0).frame().problem.points.rows
    assert np.allclose(seen[:, :2].std(axis=0), 1) and set(seen[:, 2:].flat) == {0, 1}


def test_a_change_may_let_the_run_go_on():
    setup = built_in("eight-blobs", "winner-takes-all").replace(restarts=False)
    player = Player(Project().with_setup(setup))
    player.go_to(450)
    player.edit(Project().with_setup(with_rule(setup, rate=1)))
    player.go_to(451)
    frame = player.engine.frame()
    assert np.allclose(frame.weights[frame.step.winner], setup.data.inputs[frame.step.row])
    player.recorded().check("competitive")


def test_more_neurons_leave_less_error():
    outcome = organising_experiment(built_in("square", "k-means"), "neurons", [4, 16]).run(2)
    # The mean distance from the middle of a square of side s is 0.3826 s.
    assert np.allclose(outcome.mean[0], [0.3826, 0.1913], rtol=0.06)


@pytest.mark.parametrize(
    ("text", "inputs", "classes", "names"),
    [
        ("1 2\n3 5\n4 1", 2, (), ()),
        ("x,y\n1,0\n3,1\n4,1\n5,0\n7,0", 2, (), ()),
        ("a,b,class\n1,2,1\n3,5,2\n4,1,1\n2,2,2", 2, ("1", "2"), ()),
        ("1.5,2,cat\n3,5,dog\n4,1,cat\n2,2,dog", 2, ("cat", "dog"), ()),
        ("Oslo\t1\t2\nRiga\t3\t5\nKyiv\t4\t1", 2, (), ("Oslo", "Riga", "Kyiv")),
    ],
)
def test_a_table_needs_no_target(text, inputs, classes, names):
    found = named_rows(text, ".")
    assert (found.data.inputs.shape[1], found.data.classes, found.names) == (inputs, classes, names)


def test_the_command_line_trains_and_answers(tmp_path, capsys):
    project, trained, rows = (tmp_path / name for name in ("a.nnstudio", "b.nnstudio", "rows.csv"))
    save(Project().with_setup(built_in("iris", "lvq").replace(scaled=True)), project)
    rows.write_text("5.0,3.4,1.5,0.2\n7.5,3.0,6.5,2.2\n")
    assert not main(["run", str(project), "--save", str(trained)])
    assert capsys.readouterr().out.startswith("Classifies.")
    assert not main(["predict", str(trained), str(rows)])
    lines = capsys.readouterr().out.split()
    assert [line.split(",")[0] for line in lines] == ["class", "setosa", "virginica"]


def test_the_command_line_organises_a_table(tmp_path, capsys):
    table, saved = tmp_path / "cities.csv", tmp_path / "tour.nnstudio"
    table.write_text("city,x,y\nAsh,0,0\nElm,3,40\nFir,,1\nOak,0,40\nYew,3,0\n")
    words = ["run", str(table), "--missing", "drop"]
    assert not main([*words, "--grid", "ring", "--save", str(saved)])
    assert capsys.readouterr().out.startswith("Organised. The tour's length is 86.")
    assert load(saved).setup.row_names == ("Ash", "Elm", "Oak", "Yew")
    assert not main([*words, "--method", "k-means", "--neurons", "2", "--json"])
    assert json.loads(capsys.readouterr().out)["hits"] == [2, 2]
    for options, cause in {
        "--method k-means --neurons 5": "more centres (5) than patterns (4)",
        "--method kohonen --neurons 5": "10x10",
        "--method kohonen --neurons 100x100": "limit is 4096",
        "--method k-means --grid ring": "Only a Kohonen map",
        "--method lvq": "has none",
        "--method k-means --target y": "--target does not apply",
    }.items():
        assert main([*words, *options.split()]) == 2 and cause in capsys.readouterr().err
    assert main(["run", str(table), "--grid", "ring"]) == 2
    assert "Give --missing" in capsys.readouterr().err


@pytest.mark.parametrize(("dead", "name"), [(2, "organised"), (8, "dead-neurons")])
def test_a_few_unused_neurons_of_a_codebook_are_only_mentioned(dead, name):
    setup = built_in("picture", "neural-gas")
    trained = finished(ending(CompetitiveProblem(setup, 0))).measures
    weights = trained.weights.copy()
    weights[:dead] = 2  # far from every block
    measures = finished(measuring(trained.problem, weights))
    found = finished(diagnosing(EndOfRun(measures)))
    assert len(measures.dead) == dead and found.name == name
    assert f"{dead} neurons" in f"{found.evidence} {found.advice}"
