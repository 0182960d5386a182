import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols

from swarmcy.errors import UserError
from swarmcy.files import read_yaml
from swarmcy.gathering.evolution import GatheringRun
from swarmcy.gathering.genome import LEFT, Genome, Link, Sensor
from swarmcy.gathering.genome_file import load_genome, save_genome
from swarmcy.gathering.measures import champions, pareto_front
from swarmcy.gathering.objectives import morphology, morphology_as_run
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.gathering.species import Member, Species
from swarmcy.stats.claims import INCONCLUSIVE, NOT_REPRODUCED, REPRODUCED
from swarmcy.stats.student import difference, mean, mean_difference
from swarmcy.store import upkeep
from swarmcy.store.keys import GATHERING, run_key, run_path
from swarmcy.store.runs import fetch_run
from swarmcy.studies.gathering_paper.calibration import calibrate, published_genome, references
from swarmcy.studies.gathering_paper.claims import read_claims
from swarmcy.studies.gathering_paper.settings import GatheringConfig
from swarmcy.studies.gathering_paper.statistics import MEASURES, claims_table, gaps, significance, table2
from swarmcy.studies.gathering_paper.tables import write_tables

DATA = Path(__file__).with_name("data")


@pytest.mark.parametrize(("group", "count", "most"), [("fitted", 23, 0.06), ("held out", 12, 0.1)])
def test_the_world_scores_genomes_as_the_authors_simulator_does(group, count, most):
    names = [name for name, entry in references().items() if entry["group"] == group]
    assert len(names) == count
    assert np.mean([abs(calibrate(name, 16)["difference"]) for name in names]) < most


@pytest.mark.parametrize("name", "ABCDE")
def test_a_published_network_saves_and_loads(tmp_path, name):
    save_genome(tmp_path / "genome.json", published_genome(name), 0.5, GatheringSettings())
    assert load_genome(tmp_path / "genome.json").genome == published_genome(name)


def test_a_genome_that_could_not_be_loaded_is_not_saved(tmp_path):
    genome = Genome((Sensor(3, "colour", 0, 0, 1, 2.62),), (Link(3, LEFT, 1),))
    with pytest.raises(UserError, match="the fov of sensor 3"):
        save_genome(tmp_path / "genome.json", genome, 0.5, GatheringSettings())


def test_simplicity_matches_the_published_labels():
    assert [published_genome(name).simplicity(100) for name in "ABCDE"] == pytest.approx([0.97, 0.96, 0.95, 0.96, 0.88])


def test_both_formulas_for_morphology():
    sensors = (
        Sensor(3, "camera", 0, 0, 20, np.pi / 9),
        Sensor(4, "infrared", 0, 0, 0.01, np.pi / 6),
        Sensor(5, "zone"),
        Sensor(6, "ultrasonic", 0, 0, 25, np.pi),
    )
    genome = Genome(sensors, tuple(Link(sensor.node, LEFT, 1, enabled=sensor.node != 6) for sensor in sensors))
    assert (morphology(genome), morphology_as_run(genome)) == pytest.approx((0.85, 0.7))


def test_knee_points_are_the_distinct_points_nearest_the_ideal():
    points = [(0.1, 1), (0.8, 3), (0.8, 3), (0.7, 4), (0.9, 6), (0.91, 30), (0.85, 5)]
    members = [
        Member(number, Genome((), (Link(3, LEFT, 1),) * links), score, 0, 1 - links / 100)
        for number, (score, links) in enumerate(points)
    ]
    run = GatheringRun(GatheringSettings(method="neat-m-mods"), species=[Species(members)])
    assert [member.number for member in pareto_front(run)] == [0, 1, 6, 4, 5]
    assert {name: each.number for name, each in champions(run).items()} == {
        "best": 5,
        "knee1": 4,
        "knee2": 6,
        "knee3": 1,
    }


def test_intervals_agree_with_scipy():
    rng = np.random.default_rng(0)
    a, b = pd.Series(rng.normal(size=5)), pd.Series(rng.normal(1, 2, size=8))
    assert mean(a)[1:] == pytest.approx(stats.ttest_1samp(a, 0).confidence_interval())
    assert difference(a, b)[1:] == pytest.approx(stats.ttest_ind(a, b).confidence_interval())
    assert np.isnan([*mean(a[:1])[1:], *difference(a[:1], b[:1])[1:]]).all()


def test_a_mean_gap_has_the_interval_of_a_linear_model():
    data = pd.DataFrame({"y": np.random.default_rng(0).normal(size=18), "pick": [0, 1] * 9, "cell": list("abc") * 6})
    model = ols("y ~ pick * C(cell, Sum)", data).fit()
    pairs = [(cell.y[cell.pick == 1], cell.y[cell.pick == 0]) for _, cell in data.groupby("cell")]
    assert mean_difference(pairs) == pytest.approx([model.params.pick, *model.conf_int().loc["pick"]])


def test_a_rank_test_decides_where_normality_fails():
    even, skewed = pd.Series([1.0, 2, 3, 4, 5]), pd.Series([6.0, 7, 8, 9, 1000])
    assert np.isnan(significance(even + 10, even)["rank_test"])
    assert significance(even + 10, even)["finding"] == "SO > MO"
    result = significance(even, skewed)
    assert result["t_test"] > 0.05 > result["rank_test"] == pytest.approx(2 / 252)
    assert result["finding"] == "MO > SO"
    assert significance(even * 0, even * 0)["finding"] == "not significant"
    assert significance(even[:2] + 10, even[:2])["finding"] == "too few runs"


def test_the_direction_of_a_finding_is_that_of_its_test():
    so, mo = pd.Series([*np.arange(60, 69) / 100, 0]), pd.Series(np.arange(570, 590, 2) / 1000)
    result = significance(so, mo)
    assert so.mean() < mo.mean()
    assert (result["finding"], result["rank_test"] < 0.01) == ("SO > MO", True)


def test_tables_put_each_group_in_its_place():
    levels = {"so": 0.8, "mo": 0.5, "mo_knee": 0.7, "mo_best": 0.75}
    study = {"scale": "quick", "reading": "code", "layouts": "new", "size": "", "paper_setup": False}
    runs = pd.DataFrame(
        study
        | {"environment": name, "pick": pick}
        | dict.fromkeys((*MEASURES, "simplicity_change"), level + shift + noise)
        for name, shift in {"simple": 0.1, "medium": 0, "difficult": -0.2}.items()
        for pick, level in levels.items()
        for noise in (-0.01, 0, 0.01)
    )
    row = table2(runs).set_index(["environment", "measure"]).loc["difficult", "performance"]
    assert list(row[["so", "mo", "mo_knee", "paper_so", "paper_mo"]]) == pytest.approx([0.6, 0.3, 0.5, 0.61, 0.49])
    assert list(gaps(runs).value) == pytest.approx([0.3, 0.3, 0.1, -0.3, -0.3])
    ours = claims_table(runs).set_index("claim").ours
    assert list(ours.index) == [claim.id for claim in read_claims()]
    named = ["performance_mo_simple", "simplicity_gap_medium", "knee_matches_simple", "mo_alike_difficult"]
    assert list(ours[named]) == pytest.approx([0.6, -0.3, 0.1, 0.2])


@pytest.mark.parametrize(
    ("name", "margin"),
    [
        ("simplicity_so_simple", 0.033),  # of 33 links
        ("simplicity_mo_simple", 0.01),  # of 6 links
        ("simplicity_gap_simple", 0.27 / 4),
        ("performance_gap_simple", 0.01 / 4),
        ("mo_level_simple", 0.01),
        ("mo_alike_simple", 0.01),
        ("performance_so_medium", 0.1),
    ],
)
def test_a_margin_suits_what_is_claimed(name, margin):
    (claim,) = (claim for claim in read_claims() if claim.id == name)
    inside, outside = ((claim.paper or 0) + factor * margin for factor in (0.99, 1.01))
    assert (claim.verdict(inside, inside), claim.verdict(outside, outside)) == (REPRODUCED, NOT_REPRODUCED)


def test_a_wide_or_far_interval_reproduces_nothing():
    claims = {claim.id: claim for claim in read_claims()}
    assert claims["knee_matches_simple"].verdict(-0.093, 0.245) == INCONCLUSIVE
    assert claims["performance_gap_simple"].verdict(0.09, 0.12) == NOT_REPRODUCED  # the published gap is 0.01


def test_the_tables_round_nothing(tmp_path):
    value, records = 0.1324999996, []  # at six decimals and then at three, it would become 0.133
    for method, names in {"neat-m": ["best"], "neat-m-mods": ["best", "knee1"]}.items():
        record = {"scale": "quick", "settings": GatheringSettings(method=method).model_dump(), "robot_steps": 1}
        record |= {"champions": dict.fromkeys(names, dict.fromkeys(MEASURES, value)), "mean_simplicity": [1]}
        records.append(tmp_path / f"{method}.json")
        records[-1].write_text(json.dumps(record))
    tables = {name: tmp_path / f"{name}.csv" for name in ("runs", "table2", "gaps", "claims")}
    write_tables(records, **tables, scales={"quick": {"size": "", "paper_setup": False}})
    assert pd.read_csv(tables["table2"]).so[0] == pd.read_csv(tables["claims"]).ours[0] == value


def test_a_scale_of_ones_own_overrides_the_section_which_overrides_a_named_scale():
    own = {"runs": 2, "layouts": "new", "steps": 7, "sensor_faults": False}
    config = GatheringConfig.read({"scale": ["quick", {"mine": own}], "steps": 9, "population": 8, "layouts": "fixed"})
    found = [
        (len(runs := config.runs_at(scale)), *{(s.steps, s.population, s.layouts, s.sensor_faults) for s in runs})
        for scale in config.scales
    ]
    assert found == [(18, (9, 8, "fixed", True)), (12, (7, 8, "new", False))]


def test_the_paper_scale_is_the_papers():
    config = GatheringConfig.read({"scale": "paper", "layouts": "new", "reading": "paper", "zone_depth": "6"})
    runs = config.runs_at("paper")
    assert len({run_key(None, settings) for settings in runs}) == 120
    assert {(each.generations, each.lifetimes, each.time_bonus, each.zone_depth) for each in runs} == {(200, 5, 20, 6)}


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ({}, True),
        ({"reading": "paper", "seed": 3, "runs": 30, "unseen_layouts": 2, "threads": 2}, True),
        ({"environments": ["medium", {"mine": {"small": 3}}]}, True),
        ({"layouts": "fixed"}, True),
        ({"scale": "single", "runs": 20}, True),
        ({"scale": "single"}, False),
        ({"scale": "workstation", "runs": 20}, False),
        ({"runs": 2}, False),
        ({"generations": 5}, False),
        ({"lifetimes": 1}, False),
        ({"zone_depth": 8}, False),
        ({"environments": [{"simple": {"small": 3}}]}, False),
    ],
    ids=str,
)
def test_the_papers_setup_is_known_by_its_settings(section, expected):
    config = GatheringConfig.read({"scale": "paper"} | section)
    assert config.is_paper_setup(*config.scales) == expected


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"scael": "quick"}, "did you mean 'scale'"),
        ({"scale": "workstatoin"}, "did you mean 'workstation'"),
        ({"environments": ["mine"]}, "unknown environment 'mine'"),
        ({"environments": [{}]}, "unknown environment"),
        ({"environments": [{"../up": {"small": 1}}]}, "environment = '../up' is not allowed"),
        ({"scale": [{"../up": {"runs": 1}}]}, "names a folder"),
        ({"scale": [{"mine": {"rusn": 1}}]}, "did you mean 'runs'"),
        ({"scale": [{"mine": 3}]}, "must hold `name: value` pairs"),
        ({"second_objective": "size"}, "choose links or sensors"),
        ({"robots": 2}, "needs 3 robots"),
    ],
)
def test_a_bad_section_is_refused(section, message):
    with pytest.raises(UserError, match=f"in gathering: .*{message}"):
        GatheringConfig.read(section)


def test_the_cache_reuses_what_is_intact_and_recomputes_the_rest(tmp_path):
    settings = GatheringSettings(population=8, generations=2, lifetimes=1, steps=500)
    run, key = fetch_run(tmp_path, settings)
    path = run_path(tmp_path, GATHERING, key)
    data, written = path.read_bytes(), path.stat().st_mtime_ns
    assert fetch_run(tmp_path, settings) == (run, key)
    assert path.stat().st_mtime_ns == written
    _, other = fetch_run(tmp_path, settings.replace(seed=1))
    for damaged in (data[:-20], run_path(tmp_path, GATHERING, other).read_bytes()):
        path.write_bytes(damaged)
        assert fetch_run(tmp_path, settings) == (run, key)
        assert path.read_bytes() == data


def test_a_released_run_in_the_cache_is_neither_pruned_nor_called_damaged(tmp_path):
    _, key = fetch_run(tmp_path, GatheringSettings(population=4, generations=1, steps=1))
    path = run_path(tmp_path, GATHERING, key)
    shutil.copy(DATA / "gathering_run_format1.json.gz", path.with_stem("0" * 24 + ".json"))
    assert upkeep.cached_files(tmp_path) == [path]


def test_the_workflow_runs_the_study_and_adds_only_what_is_new(project):
    section = {"scale": "quick", "runs": 1, "layouts": "fixed", "environments": [{"mine": {"small": 20}}]}
    section |= {"second_objective": "costs:few_sensors", "unseen_layouts": 2}
    (project.folder / "costs.py").write_text("def few_sensors(genome): return 1 - len(genome.mounted_sensors) / 10")
    project.configure(gathering=section)
    assert "2 runs and up to 1.3e+07 robot-steps" in project.run("gathering", "docs/gathering-results.md")
    runs = pd.read_csv(project.results / "gathering/tables/runs.csv")
    assert list(runs.pick) == ["so", "mo", "mo_knee", "mo_best"]
    assert runs.performance[0] > 0
    assert list(runs.second_objective) == pytest.approx(list(1 - runs.sensors / 10))
    assert len(list(project.results.glob("gathering/figures/[!.]*"))) == 10
    quoted = re.search("'gathering=(.*)'", (project.folder / "docs/gathering-results.md").read_text())[1]
    assert section.items() <= read_yaml(quoted).items()
    before = project.stored("gathering")
    project.configure(gathering=section | {"unseen_layouts": 3})
    project.run(*(f"results/gathering/runs/quick/mine/neat-m/fixed/rep{replicate}.json" for replicate in (0, 7)))
    assert len(project.stored("gathering").items() - before.items()) == 1


def test_the_workflow_never_replaces_a_released_genome(project):
    folder = project.results / "gathering/runs/quick/simple/neat-m/new"
    folder.mkdir(parents=True)
    (project.results / "cache/gathering").mkdir(parents=True)
    genome = Path(shutil.copy(DATA / "genome_format1.json", folder / "rep0-genome.json"))
    project.configure(gathering={"scale": "quick"})
    assert "another version of the model evolved: rename" in project.run("gathering", "--forceall", status=2)
    assert genome.read_bytes() == (DATA / "genome_format1.json").read_bytes()
