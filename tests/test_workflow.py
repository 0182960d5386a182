"""The real workflow on small grids: what is made again, and what is not."""

import os
import shutil
import time

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from workflows import Project

import swarmcy
from swarmcy.cli import main
from swarmcy.store.keys import SWARM, run_path

SINGLE = "results/runs/main/kappa=3,noise=0.1/rep0.npz"
pytestmark = pytest.mark.xdist_group("workflow")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("original"))
    assert project.simulated_by("classify", SINGLE) == 4
    return project


@pytest.fixture
def done(original, tmp_path):
    return original.copy_to(tmp_path / "résultats (2)")


def test_planning_changes_nothing_and_says_the_cost(done):
    before = done.files()
    assert "Nothing to be done" in done.run("classify", SINGLE)
    assert "To do: 4 runs to simulate" in done.run("--dry-run", "classify", "--config", "steps=3000")
    assert "To do: 2 runs to simulate" in done.run("--dry-run", "--config", "grid={kappa: [2, 3, 4]}")
    assert {path: done.files()[path] for path in done.files() if path != done.folder} == before


def test_a_mistake_is_named_last(done):
    assert "unknown target 'clasify': did you mean 'classify'?" in done.run("clasify", status=2)
    (done.folder / "mine.py").write_text("def size(run): return run.size")
    done.configure(observables={"size": "mine:size"})
    assert done.run("classify", status=1).splitlines()[-1].startswith("A job failed: AttributeError")


@pytest.mark.parametrize(
    ("words", "advice"),
    [("analyse a.csv", "did you mean 'analyze'"), ("reproduce --config seed=1 quick -n", "`reproduce quick --config")],
)
def test_a_slip_on_the_command_line(words, advice):
    result = CliRunner().invoke(main, words.split())
    assert result.exit_code == 2 and advice in result.stderr


def test_only_new_runs_are_simulated_and_measured(done):
    first, measured = done.table(), done.stored("measured")
    sweeps = {"same": {}, "other": {"controller": "each", "regimes": {"uniform_variation": 0}, "replicates": 1}}
    done.configure(grid={"kappa": [2, 3], "noise": [0, 0.05, 0.1]}, replicates=2, sweeps=sweeps)
    assert done.simulated_by("classify") == 8
    assert len(done.stored("measured").items() - measured.items()) == 2 * 8 + 6
    same, other = (rows.reset_index(drop=True) for _, rows in done.table().groupby("sweep", sort=False))
    again = same.query("replicate == 0 and noise != 0.05").reset_index(drop=True)
    columns = first.columns.drop(["sweep", "condition"])
    pd.testing.assert_frame_equal(again[columns], first[columns])
    assert same.nonlinearity.equals(same.nonlinearity_mean)
    assert other.nonlinearity.equals(other.nonlinearity_each)
    assert (set(same.controller), set(other.controller)) == ({"mean"}, {"each"})


def test_edited_code_reruns_the_jobs_that_import_it_and_a_comment_simulates_nothing(done):
    done.own_source()
    done.edit("studies/swarm_paper/figures.py")
    done.edit("studies/sweep/patterns.py")
    assert done.to_do("classify") == {"runs_table", "conditions_table"}
    done.edit("swarm/start.py")
    done.edit("measures/regimes/classify.py", new="def most_frequent(labels):\n    return 'edited', 1.0\n")
    assert done.simulated_by("classify") == 0
    assert set(done.table().regime) == {"edited"}


def test_a_run_is_a_target_and_is_the_same_alone_or_in_a_batch(done):
    off_grid = "results/runs/main/kappa=4,noise=0.1,fov=3pi_2/rep7.npz"
    done.configure(controller="each", measures={"probes": "box"})
    assert done.simulated_by(SINGLE, off_grid, "classify") == 1
    for file, settings in ((SINGLE, {"kappa": 3}), (off_grid, {"kappa": 4, "fov": "3pi/2", "replicate": 7})):
        alone = swarmcy.simulate(steps=900, frames=5, noise=0.1, reading="allocentric", **settings)
        np.testing.assert_equal(swarmcy.Run.load(done.folder / file).arrays(), alone.arrays())
    row, analysis = done.table().iloc[-1], swarmcy.analyze(done.folder / SINGLE)
    assert analysis.summary["nonlinearity"] == pytest.approx(row.nonlinearity)
    assert "probes = box" in analysis.notes[0]
    assert "noise is missing" in done.run("results/runs/main/kappa=3/rep0.npz", status=2)


def test_missing_truncated_and_altered_runs_are_computed_again(done):
    tables, (missing, truncated, altered, _) = done.tables(), sorted(done.stored())
    missing.unlink()
    os.truncate(truncated, 5000)
    run = swarmcy.Run.load(altered)
    run.genomes[0, 0] += 1
    run.save(altered)
    for memo in done.stored("measured"):
        memo.write_text(memo.read_text().replace('"regime": "', '"regime": "altered '))
    os.utime(done.results / "study.json", (time.time() + 600,) * 2)  # as if written by a node whose clock is ahead
    assert done.simulated_by("classify") == 3
    assert done.tables() == tables


def test_a_measurement_belongs_to_the_run_that_it_measured(project):
    """The function's answer comes from the environment, which no key can know."""
    project.configure(grid={}, fitness_function="fit:score")
    (project.folder / "fit.py").write_text("import os\ndef score(i): return [float(os.environ['SCORE'])] * 100")
    for score, options in ((1, []), (7, ["--config", "recompute=true"])):
        project.environment["SCORE"] = str(score)
        assert project.simulated_by("classify", *options) == 1
        assert project.table().fitness.tolist() == [score]


def test_editing_what_a_fitness_function_opens_reruns_its_sweep_alone(project):
    project.configure(grid={}, sweeps={"main": {}, "mine": {"fitness_function": "Mine:score"}})
    (project.folder / "Mine.py").write_text("def score(i): return [float(open('w' + '.txt').read())] * 100")
    for weight, simulated in ((1, 2), (2, 1), (1, 0)):
        (project.folder / "w.txt").write_text(str(weight))
        assert project.simulated_by("classify") == simulated
        assert project.table().query("fitness_function == 'Mine:score'").fitness.tolist() == [weight]


def test_a_run_that_was_continued_in_place_is_neither_lost_nor_taken_for_its_sweeps(done):
    file = str(done.folder / SINGLE)
    assert CliRunner().invoke(main, ["simulate", "--continue", file, "--steps", "1000", "-o", file]).exit_code == 0
    assert "rep0.npz was not written by the workflow" in done.run(SINGLE, status=2)
    assert swarmcy.Run.load(file).settings.steps == 1000
    done.run(SINGLE, "--force")
    assert swarmcy.Run.load(file).settings.steps == 900


def test_a_folder_without_ledgers_or_records_is_taken_over_and_simulates_nothing(done):
    """As version 0.2.0 left it."""
    tables = done.tables()
    shutil.rmtree(done.results / "work")
    for ledger in list(done.results.rglob(".swarmcy-files")):
        ledger.unlink()
    (done.results / "tables/conditions.csv").unlink()
    (done.results / "figures").mkdir()
    (own := done.results / "figures/figure2_mine.png").write_text("a user's own")
    done.configure(quantities=["speed"])
    assert done.simulated_by("all", SINGLE) == 0
    assert done.tables().items() >= tables.items()
    assert own.exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [("agents=3", "must be below agents"), ("fitness_function=nowhere:f", "no module 'nowhere'")],
)
def test_a_bad_setting_is_refused_before_any_job(project, setting, message):
    output = project.run("--config", setting, status=2)
    assert message in output
    assert "Traceback" not in output
    assert not project.results.exists()


def test_prune_says_what_it_would_delete_and_knows_every_config_that_was_run(done, monkeypatch):
    def swarmcy_cache(*arguments, answer=None):
        return CliRunner().invoke(main, ["cache", *arguments], input=answer)

    monkeypatch.chdir(done.folder)
    (done.folder / "other.yaml").write_text("steps: 77\ngrid: {kappa: [2], noise: [0]}")
    assert done.simulated_by("simulate", "--configfile", "other.yaml") == 1
    (notes := done.results / "cache" / "runs" / "notes.npz").write_text("a user's own")
    assert "unused" not in swarmcy_cache("list").stdout
    assert "--configfile" in swarmcy_cache("prune", "--yes").stderr
    assert "steps: 77" in swarmcy_cache("prune", "--forget", answer="n").stdout
    assert len(done.stored()) == 6
    swarmcy_cache("prune", "--forget", answer="y")
    assert set(done.stored()) == {notes, *(run_path(done.results, SWARM, key) for key in done.table().key)}


def test_a_recording_is_judged_by_its_contents_and_not_by_its_treatment(project):
    def save(path, heading):
        steps = np.stack([np.cos(heading), np.sin(heading)], axis=-1) * np.arange(30)[:, None, None]
        np.save(path, np.random.default_rng(0).uniform(0, 50, (6, 2)) + steps)

    save(project.folder / "tank.npy", np.zeros(6))
    save(project.folder / "other.npy", np.arange(6) * np.pi / 3)
    (project.folder / "samples.csv").write_text("files,treatment\ntank.npy,light")
    project.configure(samples="samples.csv")
    assert "leaves out the sample sheet" in project.run("--dry-run")
    assert "leaves out" not in project.run("recordings")
    assert pd.read_csv(project.results / "recordings/recordings.csv").polarization[0] == pytest.approx(1)
    (project.folder / "samples.csv").write_text("files,treatment\ntank.npy,dark")
    os.utime(project.folder / "tank.npy", ns=(0, before := (project.folder / "tank.npy").stat().st_mtime_ns + 1))
    assert project.to_do("recordings") == {"report_samples"}
    shutil.copyfile(project.folder / "other.npy", project.folder / "tank.npy")
    os.utime(project.folder / "tank.npy", ns=(0, before - 1))
    assert "analyze_sample" in project.to_do("recordings")


def test_slurm_without_its_plugin_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr("swarmcy.cli.reproduce.find_spec", lambda name: None)
    monkeypatch.setattr(os, "execv", lambda *arguments: None)
    assert CliRunner().invoke(main, ["reproduce", "--config", "results=as/on/slurm"]).exit_code == 0
    result = CliRunner().invoke(main, ["reproduce", "--profile", "profiles/slurm/"])
    assert (result.exit_code, "pip install snakemake-executor-plugin-slurm" in result.stderr) == (2, True)
