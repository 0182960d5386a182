"""A study of one's own: its tables, controls, observables and figures."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from browsers import BROWSERS, browser
from click.testing import CliRunner
from scipy import stats
from test_config import sweeps
from workflows import Project

import swarmcy
from swarmcy.cli import main
from swarmcy.files import read_yaml, write_table
from swarmcy.studies.sweep import curves
from swarmcy.studies.sweep.quantities import check_observables, drawn_quantities
from swarmcy.studies.sweep.results import Study, Tables

pytestmark = pytest.mark.xdist_group("own study")
STUDY = {
    "reading": "egocentric",
    "agents": 20,
    "steps": 600,
    "replicates": 3,
    "kinds": {"Hunter": {"count": 4}, "prey": {}},
    "grid": {"kinds.Hunter.speed": [0.5, 0.6, 2]},
    "controls": True,
    "observables": {"Width": "mine:width"},
    "quantities": ["Width", "speed"],
    "sweeps": {"main": {}, "=fixed": {"rule": "vicsek", "replicates": 1, "grid": {"speed": [0.3, 1]}}},
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("own"), **STUDY)
    (project.folder / "mine.py").write_text("def width(run): return run.positions.std() * float(open('w').read())")
    (project.folder / "w").write_text("1")
    project.run()
    return project


def runs_of(study, sweep):
    return [swarmcy.run_of(row, study.results) for row in study.table().query("sweep == @sweep").itertuples()]


def test_a_row_leads_to_its_run_and_has_every_setting_that_differs(study):
    table = study.table()
    differing = {"kinds.Hunter.speed", "speed", "rule", "evolution", "sensing_range", "clones"}
    assert set(table.columns[5 : table.columns.get_loc("replicate")]) == differing
    for row in (table.iloc[4], dict(table.iloc[4]), table.iloc[[4]]):
        run = swarmcy.run_of(row, study.results)
        assert (run.settings.kinds["Hunter"]["speed"], run.settings.replicate) == (0.6, 1)
        assert run.positions.std() == pytest.approx(table.Width[4])
    assert set(table.speed) == {0.3, 1}
    with pytest.raises(swarmcy.UserError, match="one row"):
        swarmcy.run_of(table)


def test_conditions_have_students_intervals(study):
    runs, conditions = study.table(), study.table("conditions").set_index(["sweep", "kinds.Hunter.speed", "quantity"])
    own = runs[(runs.sweep == "main") & (runs["kinds.Hunter.speed"] == 2)]
    for quantity in ("Width", "susceptibility", "binder", "genetic_diversity", "speed", "fitness_prey"):
        values, row = (
            own["measured_speed" if quantity == "speed" else quantity],
            conditions.loc[[("main", 2, quantity)]],
        )
        expected = [values.mean(), *stats.ttest_1samp(values, 0).confidence_interval(), 3]
        assert row[["mean", "low", "high", "n"]].squeeze().tolist() == pytest.approx(expected)
    single = conditions.loc["'=fixed"]
    assert single.low.isna().all()
    assert not {"noise", "replicate", "seed", "genetic_diversity"} & set(single.index.get_level_values("quantity"))


def test_controls_start_from_each_runs_own_genomes(study):
    names = ["main", "main-unevolved", "main-blinded", "main-clones"]
    assert study.table().sweep.unique().tolist() == [*names, "'=fixed"]
    for evolved, unevolved, blinded, clones in zip(*(runs_of(study, name) for name in names), strict=True):
        np.testing.assert_equal(unevolved.genomes, swarmcy.Swarm(evolved.settings).genomes)
        np.testing.assert_equal(blinded.genomes, evolved.genomes)
        assert (blinded.neighbours == -1).all()
        for kind in (evolved.kinds == "Hunter", evolved.kinds == "prey"):
            assert (clones.genomes[kind] == evolved.genomes[kind][evolved.final_fitness[kind].argmax()]).all()


def test_curves_and_maps_stand_at_the_axes_true_values(study):
    tables = Tables(study.results / "study.json", conditions=study.results / "tables/conditions.csv")
    both, one, heat, _ = curves._figure(curves._panels(tables), {"Width": ""}, "", with_maps=True).axes
    assert [line.get_xdata().tolist() for line in one.lines] == [[0.5, 0.6, 2]] * 4
    means = study.table().query("sweep == 'main'").groupby("kinds.Hunter.speed").Width.mean()
    assert one.lines[0].get_ydata() == pytest.approx(means.to_numpy())
    assert len(both.lines) == 2
    assert heat.collections[0].get_coordinates()[0, :, 0].tolist() == pytest.approx([0.45, 0.55, 1.3, 2.7])
    assert {path.stem for path in study.results.glob("figures/*.p*")} == {"overview", "Width", "speed"}
    assert not (study.results / "tables/scorecard.csv").exists()


def test_what_an_observable_reads_is_followed_and_simulates_nothing(study, tmp_path):
    project = study.copy_to(tmp_path)
    (project.folder / "w").write_text("2")
    assert project.simulated_by("classify") == 0
    pd.testing.assert_series_equal(project.table().Width, 2 * study.table().Width)


def test_a_controller_is_evolved_once_and_swept_in_one_config(project):
    frozen = {"genomes": "results/runs/evolve/noise=0/rep0.npz", "evolution": False, "grid": {"agents": [100, 200]}}
    project.configure(grid={"noise": [0]}, sweeps={"evolve": {}, "frozen": frozen})
    assert project.simulated_by("classify") == 3
    evolved, _, large = (swarmcy.run_of(row, project.results) for row in project.table().itertuples())
    np.testing.assert_equal(large.genomes, np.tile(evolved.genomes, (2, 1)))
    evolved.save(project.folder / "saved.npz")
    project.configure(grid={"kappa": [6, 3]}, genomes="saved.npz")
    assert "would not work with 3" in project.run("--dry-run", status=2)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"controls": ["blind"]}, "'unevolved', 'blinded' or 'clones'"),
        ({"controls": True, "rule": "vicsek"}, "no sweep that asks for them has any"),
        ({"controls": "blinded", "grid": {"sensing_range": [1, 2]}}, "since it sweeps sensing_range"),
        ({"controls": True, "sweeps": {"a": {}, "a-clones": {}}}, "has the name of a control"),
        ({"grid": {"kinds.wolf.speed": [1]}}, "lists no kind 'wolf'"),
        ({"grid": {"noise.x": [1]}}, "have parts"),
        ({"observables": {"../x": "a:b"}}, "only letters"),
        ({"observables": {"Polarization": "a:b"}}, "column of this name"),
        ({"observables": {"shared_fitness_curve": "a:b"}}, "column of this name"),
        ({"observables": {"x": "nowhere:b"}}, "no module 'nowhere'"),
    ],
)
def test_an_impossible_study_is_refused_when_it_is_planned(config, message):
    with pytest.raises(swarmcy.UserError, match=message):
        check_observables(sweeps(**{"grid": {}} | config)[0])


def test_an_unknown_quantity_is_refused():
    with pytest.raises(swarmcy.UserError, match="did you mean 'polarization'"):
        drawn_quantities(sweeps(grid={}), ["polarisation"])


def test_init_starts_a_small_study_without_a_compass_or_the_papers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = tmp_path / "config.yaml"
    CliRunner().invoke(main, ["init"])
    (sweep,) = sweeps(**read_yaml(config))
    assert (sweep.runs, sweep.conditions[0].reading) == (36, "egocentric")
    assert "kept config.yaml" in CliRunner().invoke(main, ["init", "--paper"]).stderr
    config.unlink()
    CliRunner().invoke(main, ["init", "--paper"])
    assert read_yaml(config)["paper"]


@pytest.mark.parametrize("name", BROWSERS)
def test_the_page_opens_with_the_overview_and_its_commands_make_each_run_again(study, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with browser(name, reduced_motion=True) as tab:
        tab.open(study.results / "report.html", "?replicate=2&kinds.Hunter.speed=2", width=390)
        assert tab.on_screen("img[alt=Overview]")
        assert not re.search("paper|claim|reading", tab.text("h1, h2, p:not(:has(#command)), figcaption"), re.I)
        assert tab.each("#menu-colour option")[:2] == ["Regime", "Width"]
        assert "Speed of Hunter" in tab.each("#values dt")
        for sweep in ("main-unevolved", "main-blinded", "main-clones", "main"):
            for command in tab.select("sweep", sweep).text("#command").split(" && "):
                assert CliRunner().invoke(main, shlex.split(command)[1:]).exit_code == 0
            np.testing.assert_equal(swarmcy.Run.load("run.npz").arrays(), runs_of(study, sweep)[-1].arrays())
        assert "Hunter prey" in tab.text("#about")


def test_a_finished_study_with_controls_has_nothing_to_do_and_nothing_to_prune(study, monkeypatch):
    assert not study.to_do()
    monkeypatch.chdir(study.folder)
    listed = CliRunner().invoke(main, ["cache", "list"]).stdout
    assert ("in use" in listed, "unused" in listed) == (True, False)


@pytest.mark.parametrize("levels", [[True, False], ["none", 1, 2.5], [None, 1], ["-x", "NA"]])
def test_an_axis_of_words_keeps_all_its_points(levels, tmp_path):
    (sweep,) = sweeps(grid={"fitness_parameters.p": levels})
    (tmp_path / "study.json").write_text(Study(sweeps=[sweep], resamples=0, model="", results="").model_dump_json())
    rows = dict.fromkeys(["condition", "mean", "low", "high"], range(len(levels)))
    write_table(tmp_path / "conditions.csv", pd.DataFrame(rows).assign(sweep="main"))
    (panel,) = curves._panels(Tables(tmp_path / "study.json", conditions=tmp_path / "conditions.csv"))
    assert curves._points(panel)["mean"].tolist() == list(range(len(levels)))


def test_a_kinds_axis_has_the_values_that_the_kind_runs_with():
    grid = {"kinds.b.evolution": [True, False], "kinds.a.count": [3, 5], "kinds.a.fitness_parameters.R": [1]}
    (sweep,) = sweeps(kinds={"a": {"count": 1}, "b": {}}, grid=grid)
    assert {axis: sweep.levels(axis) for axis in grid} == grid
    ran = [(a.size, b.settings.evolution) for a, b in (settings.each_kind() for settings in sweep.conditions)]
    assert ran == [(3, True), (5, True), (3, False), (5, False)]
