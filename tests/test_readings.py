"""The swarm paper's scorecard, its search over readings and its table of evolution, on planted runs."""

import json
import math

import numpy as np
import pandas as pd
import pingouin
import pytest

from swarmcy.errors import UserError
from swarmcy.files import read_yaml
from swarmcy.measures.regimes.classify import DISORDERED
from swarmcy.measures.regimes.settings import RegimeSettings
from swarmcy.pipeline import WORKFLOW
from swarmcy.studies.swarm_paper import evolution
from swarmcy.studies.swarm_paper.audit import moved_thresholds
from swarmcy.studies.swarm_paper.claims import fitted_claims, mean_error, read_claims, ten_correlations
from swarmcy.studies.swarm_paper.controls import controls_of, unevolved_twins
from swarmcy.studies.swarm_paper.correlations import KEYS
from swarmcy.studies.swarm_paper.readings import write_readings
from swarmcy.studies.swarm_paper.scorecard import write_scorecard
from swarmcy.studies.swarm_paper.search import PASSES, search_sweeps
from swarmcy.studies.swarm_paper.specification import count_shares
from swarmcy.studies.swarm_paper.summary import BY_KAPPA, summarise
from swarmcy.studies.sweep.names import NL, PSI, A, C, S
from swarmcy.studies.sweep.results import Tables
from swarmcy.studies.sweep.settings import PAPER_AXES, PAPER_GRID, make_sweep


def saved(folder, sweeps, **tables):
    """The inputs of a job."""
    study = {"sweeps": [sweep.model_dump(mode="json") for sweep in sweeps], "resamples": 100}
    (folder / "study.json").write_text(json.dumps(study | {"model": "", "results": ""}))
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return {"study": folder / "study.json"} | {name: folder / f"{name}.csv" for name in tables}


def runs_of(sweep, *settings):
    runs = pd.DataFrame({name: [getattr(s, name) for s in sweep.conditions] for name in (*PAPER_AXES, *settings)})
    return runs.assign(sweep=sweep.name, condition=runs.index, replicate=0)


def with_disorder(sweep, count):
    runs = runs_of(sweep).assign(**dict.fromkeys([*BY_KAPPA, "fitness_change", "shared_fitness_change"], 0.0))
    return runs.assign(regime=np.where(runs.noise.rank(method="first", ascending=False) <= count, DISORDERED, "a"))


@pytest.mark.parametrize(
    ("reading", "count", "verdict"), [("literal", 882, "not reproduced"), ("allocentric", 762, "reproduced")]
)
def test_the_scorecard_judges_a_count_on_the_papers_grid_and_gives_held_values(tmp_path, reading, count, verdict):
    sweep = make_sweep("main", {"grid": PAPER_GRID, "reading": reading})
    runs = with_disorder(sweep, count)
    summary = summarise(runs.assign(kappa=1), [], 100).assign(sweep="main")
    rows = [("nothing", -0.8, -0.81, -0.79), ("all axes", 0.1, 0.05, 0.15)]
    bootstrap = pd.DataFrame(
        [(sweep.controller, "runs", "spearman", NL, S, *row) for row in rows], columns=[*KEYS, "value", "low", "high"]
    ).assign(sweep="main", reason="")
    write_scorecard(tmp_path / "card.csv", [], [], **saved(tmp_path, [sweep], summary=summary, bootstrap=bootstrap))
    card = pd.read_csv(tmp_path / "card.csv").set_index("claim")
    assert (card.ours.disordered_runs, card.verdict.disordered_runs) == (count, verdict)
    assert card.loc["nl_s", ["verdict", "held", "held_high", "headline"]].tolist() == ["reproduced", 0.1, 0.15, True]
    assert card.paper[["nl_s", "disordered_runs", "c_a"]].tolist() == ["-0.806", "762", "positive"]
    assert card.paper_setup.all()
    assert card.fitted.any() == (reading != "literal")


def test_only_the_figures_that_were_looked_at_are_fitted_and_scored():
    assert {claim.source for claim in fitted_claims() if claim.correlation} == {"Figure 4A", "Figure 4B", "Table 1"}
    assert not any(claim.fitted for claim in read_claims() if claim.control != "main" or claim.id.startswith("peak"))
    assert len(ten_correlations()) == 10
    exact = pd.DataFrame([{claim.id: (claim.paper or 0) / claim.whole for claim in fitted_claims()}])
    assert (exact.disordered_runs[0], exact.figure2_regimes[0]) == (762 / 3024, 1)
    assert mean_error(exact, fitted_claims())[0] == 0
    assert mean_error(exact.assign(nl_s=0.894, c_a=5), fitted_claims())[0] == pytest.approx(0.1)
    assert math.isnan(mean_error(exact.assign(nl_s=np.nan), fitted_claims())[0])


def test_every_model_of_the_search_sees_every_level_on_a_seed_that_the_config_does_not_use():
    for sweep in search_sweeps({})[:: len(PASSES)]:
        assert sweep.conditions[0].seed != read_yaml(WORKFLOW / "config.yaml")["seed"]
        choices = [axis for axis in sweep.axes if axis not in PAPER_AXES]
        levels = runs_of(sweep, *choices).groupby(["sweep", *choices])[list(PAPER_AXES)].nunique()
        assert len(levels) == math.prod(len(sweep.grid[axis]) for axis in choices)
        assert (levels == [len(sweep.grid[axis]) for axis in PAPER_AXES]).all(axis=None)


@pytest.mark.parametrize(
    ("readings", "message"),
    [
        ({"survy": {}}, "survey"),
        ({"survey": None, "finals": None}, "keep at least one"),
        ({"survey": {"models": "heading"}}, "must be a list"),
        ({"survey": {"models": [{"outptu": "turn"}]}}, "output"),
        ({"survey": 5}, "survey"),
        ("big", "readings"),
    ],
)
def test_a_mistake_in_the_search_is_named(readings, message):
    with pytest.raises(UserError, match=message):
        search_sweeps({"readings": readings})


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """NL follows S only for `probes: box` in one model, and there through κ alone. The last model is disordered."""
    folder, rng = tmp_path_factory.mktemp("search"), np.random.default_rng(0)
    models = [{"grid": {"noise_scale": ["dt", "pi", "uniform"]}}]
    sweeps = search_sweeps({"readings": {"survey": {"every": 5, "models": models}, "finals": None}})
    base = runs_of(sweeps[0], "noise_scale")
    columns = [f"{NL}_mean", f"{NL}_each", f"{C}_mean", f"{C}_each", A, S, PSI]
    base[columns] = rng.normal(size=(len(base), len(columns)))
    base[S] -= base.kappa
    base["regime"] = np.where((base.noise > 0.5) | (base.noise_scale == "uniform"), DISORDERED, "uniform polarized")
    box = base.assign(sweep=sweeps[1].name, **{name: rng.normal(size=len(base)) for name in (A, S, PSI)})
    box[f"{NL}_mean"] = rng.normal(size=len(base)) + base.kappa * (base.noise_scale == "pi")
    runs = pd.concat([base, box, base.assign(sweep=sweeps[2].name)])
    write_readings(folder / "readings.csv", **saved(folder, sweeps, runs=runs))
    return pd.read_csv(folder / "readings.csv", dtype={"self_weight": str}), base, box


def test_a_reading_takes_each_descriptor_from_its_own_estimator(searched):
    readings, base, box = searched
    assert len(readings) == 3 * 48
    best = readings.iloc[0]
    assert (best.noise_scale, best.controller, best.probes, best.nematic_over) == ("pi", "mean", "box", "nearest")
    ours = readings.query("probes == 'box' and angles == 'absolute' and self_weight == 'false'").iloc[0]
    mixed = base.assign(**{NL: box[f"{NL}_mean"], C: base[f"{C}_mean"], A: box[A]})
    rows = mixed.query("noise_scale == 'pi' and regime != @DISORDERED")
    for name, given in {"nl_s": None, "nl_s_given_psi": [PSI], "nl_s_given_others": [C, A, PSI]}.items():
        expected = pingouin.partial_corr(rows, NL, S, given, method="spearman").r.iloc[0] if given else None
        assert ours[name] == pytest.approx(expected or rows[NL].corr(rows[S], "spearman"), abs=1e-4)
    levels = pd.get_dummies(rows[list(PAPER_AXES)].astype(str), drop_first=True, dtype=float)
    assert ours.held_nl_s == pytest.approx(rows[[NL, S]].rank().join(levels).pcorr().iloc[0, 1], abs=1e-3)
    assert (ours.ordered, ours.figure3_regimes) == (len(rows), pytest.approx(2 / 12, abs=1e-4))
    assert readings.query("noise_scale == 'uniform'").score.isna().all()


def test_the_shares_find_the_planted_choices(searched):
    shares = pd.DataFrame(count_shares(searched[0])).query("claim == 'nl_s'").set_index(["view", "choice", "option"])
    plain, held = shares.loc["as it stands"], shares.loc["swept settings held fixed"]
    assert plain.readings["all", ""] == 2 * 48
    assert plain.within_margin["all", ""] == pytest.approx(1 / (2 * 2 * 3 * 2))
    assert (plain.within_margin["probes", "unit"], plain.within_margin["noise_scale", "dt"]) == (0, 0)
    assert held.within_margin["all", ""] == 0


def test_evolution_is_tabulated_pair_by_pair():
    evolved = pd.DataFrame({"condition": range(40), "replicate": 0, "noise": [0, 1] * 20, "fitness": 2.0})
    evolved = evolved.assign(genetic_diversity=1.0, drift_y=0.1, drift_x=[-1] * 30 + [1] * 10)
    evolved["regime"] = ["single round polarized"] * 36 + ["uniform unpolarized"] * 4
    unevolved = evolved.assign(fitness=[1, 2] * 20, genetic_diversity=2.0)[::-1]
    table = evolution.tabulate(evolution.paired(evolved, unevolved), ["noise"])
    assert table.fitter.tolist() == [0.5, 1, 0]
    assert table.iloc[0][["variance_left", "heading −x", "heading +x", "heading +y"]].tolist() == [0.25, 30, 6, 0]
    assert "83% drift within 45° of −x" in evolution.findings(table)[-1]
    alone = evolution.tabulate(evolution.paired(evolved, unevolved[:0]), [])
    assert evolution.findings(alone) == evolution.findings(table)[-1:]


def test_a_thinned_control_is_paired_with_the_runs_that_it_repeats(tmp_path):
    shared = {"grid": {"kappa": [2, 3, 4], "noise": [0, 0.1, 0.2, 0.3]}}
    main, thinned, other = sweeps = [
        make_sweep(name, shared, changes)
        for name, changes in {
            "main": {},
            "thinned": {"evolution": False, "every": 2},
            "other": {"evolution": False, "speed": 2},
        }.items()
    ]
    assert controls_of(main, sweeps) == {"unevolved": thinned}
    assert not controls_of(main, [other])
    runs = pd.concat(map(runs_of, sweeps))
    twins = unevolved_twins(Tables(**saved(tmp_path, sweeps, runs=runs)), main, thinned).dropna()
    assert len(twins) == 6
    assert (twins[["kappa", "noise"]] == runs_of(main).loc[twins.index, ["kappa", "noise"]]).all(axis=None)


def test_the_audit_moves_each_threshold_within_its_range():
    moved = dict(moved_thresholds(RegimeSettings(minor_degrees=80)))
    assert moved["blur × 1.25"] == RegimeSettings(minor_degrees=80, blur=0.75 * 1.25)
    assert "minor_degrees × 1.25" not in moved
    assert (moved["all × 1.25"].minor_degrees, moved["all × 1.25"].aspect) == (80, 2)
