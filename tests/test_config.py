"""config.yaml and the plan made from it."""

import itertools
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest
from workflows import REPOSITORY

from swarmcy import SwarmSettings, UserError
from swarmcy.files import read_yaml
from swarmcy.pipeline.config import Config
from swarmcy.settings import label
from swarmcy.store.keys import stated_key
from swarmcy.studies.config import config_keys, load_config
from swarmcy.studies.swarm_paper import scorecard
from swarmcy.studies.swarm_paper.claims import read_claims
from swarmcy.studies.swarm_paper.controls import controls_of
from swarmcy.studies.sweep.axes import thinned
from swarmcy.studies.sweep.batches import cut_batches
from swarmcy.studies.sweep.config import SweepConfig
from swarmcy.studies.sweep.settings import PAPER_GRID

PAPER = read_yaml(REPOSITORY / "config.yaml")


def sweeps(**config):
    return SweepConfig.read(Config.read(config, config_keys()).shared).named_sweeps()


@pytest.fixture
def typed(tmp_path, monkeypatch):
    """The sweeps of a config file with this text."""
    monkeypatch.chdir(tmp_path)

    def read(text, name="config.yaml", **changes):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return SweepConfig.read(load_config(changes=changes).shared).named_sweeps()

    return read


def test_the_packaged_config_is_the_papers_study():
    main, *others = sweeps(**PAPER)
    assert main.conditions == sweeps(grid=PAPER_GRID, reading="closest")[0].conditions
    assert [(sweep.name, sweep.runs) for sweep in others] == [("literal", 3024), ("unevolved", 3024), ("deep", 3024)]


def test_a_config_is_the_papers_study_only_if_it_says_so_or_has_its_sweeps():
    assert [sweep.name for sweep in sweeps(grid={})] == ["main"]
    configs = [{}, {"sweeps": PAPER["sweeps"]}, {"sweeps": PAPER["sweeps"], "paper": False}, {"paper": True}]
    assert [SweepConfig.read(config).paper for config in configs] == [False, True, False, True]


def test_yaml_is_read_as_it_was_meant(typed):
    main, on, off = typed(
        "steps: 1.5e5\ngrid: {agents: [050, 100]}\nsweeps:\n  main:\n  on: {}\n  off: {seed: 1}\n  x: null"
    )
    assert (main.name, on.name, off.name) == ("main", "on", "off")
    assert [(each.agents, each.steps) for each in main.conditions] == [(50, 150_000), (100, 150_000)]
    (main,) = typed("grid: {}\nfitness_function: none\ncontrols: none\nobservables: none\nevolution: no", steps="2e3")
    assert main.conditions == [SwarmSettings(steps=2000, evolution=False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps: 5\nseed: 1\nsteps: 6", 'duplicate key "steps"'),
        ("sweeps:\n  a: {}\n  a: {seed: 1}", 'duplicate key "a"'),
        ("steps: 5\nSteps: 6", "'steps' stands twice"),
        ("sweeps: {a: {}, A: {}}", "in different letter case"),
        ("grid:\n  hidden: 4, 8, 16", r"'hidden' is the one text .* \[4, 8, 16\]"),
        ("grid:\n  noise:", "noise = ''"),
        ("grid: {kappa: [true]}", "kappa = True"),
        ('results: "res{a}"', "results = 'res{a}'"),
        ("# réglages\nsteps: 5".encode("cp1252"), "saved as UTF-8"),
        ("- steps", "must hold lines like"),
    ],
)
def test_what_could_be_misread_is_refused(typed, text, message):
    with pytest.raises(UserError, match=message):
        typed(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["config.yaml", "config.yml", "Config.YAML", "config.yaml.txt"])
def test_a_config_saved_on_windows_is_read(typed, encoding, name):
    text = "# réglages\r\n\r\nSteps: 20\r\ngrid:\r\n  FoV: [PI]\r\nsweeps:\r\n  Été: {}\r\n"
    (sweep,) = typed(text.encode(encoding), name)
    assert (sweep.name, sweep.conditions) == ("Été", [SwarmSettings(steps=20, fov="pi")])


def test_files_and_options_are_laid_over_the_config_and_read_alike(typed):
    typed("results: ~/out\ngrid: {kappa: [1, 2], noise: [0]}")
    Path("more.yaml").write_text("grid: {agents: [050]}\nseed: 1")
    config = load_config([Path("more.yaml")], {"seed": 2, "grid": {"Noise": "null"}})
    assert config.results == Path.home() / "out"
    assert config.shared == {"grid": {"kappa": [1, 2], "noise": None, "agents": [50]}, "seed": 2}
    with pytest.raises(UserError, match="could each be the config"):
        typed("", "config.yml")


def test_a_thinned_grid_has_every_level_of_every_axis():
    for sizes, every in itertools.product([[3, 3], [2, 4, 6], [5], [1, 7, 2], [9, 4, 4, 21]], [2, 3, 4, 6, 21, 5000]):
        points = thinned(sizes, every)
        assert [len(set(levels)) for levels in zip(*points, strict=True)] == sizes
        assert len(set(points)) == len(points) == max(*sizes, -(-pd.Series(sizes).prod() // every))
    assert thinned([9, 4, 4, 21], 11) == list(itertools.product(range(9), range(4), range(4), range(21)))[::11]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"replicats": 2}, "did you mean 'replicates'"),
        ({"grid": {"kapa": [1]}}, "did you mean 'kappa'"),
        ({"sweeps": {"mine": {"agent": 5}}}, "sweep 'mine'.*did you mean 'agents'"),
        ({"regimes": {"blurr": 1}}, "did you mean 'blur'"),
        ({"grid": {"noise": []}}, "'noise' is empty"),
        ({"grid": {"noise": [0, 1.5]}}, "noise = 1.5"),
        ({"grid": {"noise": ["0,05"]}}, "noise = '0,05'"),
        ({"grid": {"fov": ["pi", 3.141592653589793]}}, "has pi twice"),
        ({"grid": {"agents": [50, 8], "kappa": [2, 9]}}, "kappa = 9 .* agents = 8"),
        ({"grid": [1, 2]}, "grid = "),
        ({"kappa": 3}, "both a setting and an axis"),
        ({"noise": [0, 0.1]}, r"the paper's grid.*`grid: \{noise: \[0, 0.1\]\}`"),
        ({"replicates": 1000}, "3,024,000 runs"),
        ({"replicates": 0}, "replicates = 0"),
        ({"sweeps": {"main": None}}, "every sweep is null"),
    ],
)
def test_mistakes_are_named(config, message):
    with pytest.raises(UserError, match=message):
        sweeps(**config)


def test_spelling_of_values_does_not_change_a_run():
    (plain,) = sweeps(grid={"noise": [0.001], "fov": ["3pi/2"]}, evolution=False, reading="literal", sweeps={"A": {}})
    (typed,) = sweeps(Grid={"Noise": "1e-3", "FoV": ["3 π/2"]}, evolution="False", Reading="Literal", Sweeps={"A": {}})
    assert (typed.name, typed.conditions) == ("A", plain.conditions)


def test_a_sweep_overrides_axes_and_settings():
    changes = {"pinned": {"noise": 0.5}, "wider": {"grid": {"agents": [25, 400], "kappa": None}}, "dropped": None}
    pinned, wider = sweeps(grid={"kappa": [1, 2], "noise": [0, 1]}, sweeps=changes)
    assert [(s.kappa, s.noise) for s in pinned.conditions] == [(1, 0.5), (2, 0.5)]
    assert [(s.kappa, s.noise, s.box) for s in wider.conditions] == [(6, 0, 10), (6, 0, 40), (6, 1, 10), (6, 1, 40)]
    assert [wider.settings_at(wider.point_name(s), 0) for s in wider.conditions] == wider.conditions


def test_every_simulated_setting_changes_the_key_and_no_other_does():
    default = SwarmSettings()
    others = {"neighbours": "in_view", "axes": "world", "output": "heading", "noise_scale": "pi"}
    others |= {"turn_limit": "per_step", "senses": ("position", "heading"), "sensing_range": 3, "boundary": "disc"}
    others |= {"rule": "vicsek", "rule_parameters": {"a": 1}, "fitness_parameters": {"a": 1}, "genomes": "run.npz"}
    others |= {"kinds": {"a": {"count": 1}, "b": {}}}
    others |= {"initial_weights": "normal", "fitness_since": "breeding", "fitness_over": "nearest", "hidden": (9,)}
    others |= {"fitness_function": "test_swarm:eastward"}
    for name, value in default.model_dump(exclude={"reading", "controller"}).items():
        other = others.get(name) or (
            not value if isinstance(value, bool) else value + 1 if isinstance(value, int) else value * 0.9
        )
        assert stated_key(default.replace(**{name: other})) != stated_key(default), name
        assert default.replace(**{name: label(name, other)}) == default.replace(**{name: other})
    assert (
        stated_key(default.replace(controller="mean"))
        == stated_key(default)
        == stated_key(SwarmSettings.parse({"box": 20}))
    )


def test_a_further_replicate_keeps_all_full_batches():
    once, twice = ([batch.listed for batch in cut_batches(sweeps(replicates=n)[0])] for n in (1, 2))
    assert once[:-1] == twice[: len(once) - 1]
    assert sum(map(len, twice)) == 6048


@pytest.mark.parametrize(
    ("changes", "departing"),
    [
        ({}, set()),
        ({"unevolved": {"evolution": False, "controller": "each"}}, set()),
        ({"deep": {"hidden": [2, 2]}}, {"deep"}),
        ({"unevolved": {"evolution": False, "regimes": {"blur": 1}}}, {"unevolved"}),
        ({"main": {"regimes": {"blur": 1}}}, {"main", "deep", "unevolved"}),
    ],
)
def test_a_claim_has_the_papers_setup_only_if_its_control_has_too(changes, departing, monkeypatch):
    monkeypatch.setattr(scorecard, "_measure", lambda *_: pd.Series({"value": 0, "low": 0, "high": 0, "reason": ""}))
    monkeypatch.setattr(scorecard, "look_up", lambda *_, **__: pd.Series({"value": 0, "low": 0, "high": 0}))
    main, *others = sweeps(seed=7, sweeps=PAPER["sweeps"] | {"literal": None} | changes)
    rows = scorecard._rows(Mock(), main, controls_of(main, others))
    roles = {claim.id: claim.control for claim in read_claims()}
    assert {roles[row["claim"]] for row in rows if not row["paper_setup"]} == departing


def test_planning_imports_no_numpy():
    code = "import sys, swarmcy.studies.config as c; c.config_keys(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
