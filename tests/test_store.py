"""The cache of runs, and what a user's function adds to a run's key."""

import dataclasses
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import swarmcy
from swarmcy.cli import main
from swarmcy.store import swarm as stored_swarms
from swarmcy.store.keys import SWARM, cached_path, replicate_keys, run_key, run_path, stated_key
from swarmcy.store.runs import fetch_run

# Each job is a process of its own, and so is this.
FETCH = """
import pathlib, swarmcy, swarmcy.store.runs as store
settings = swarmcy.SwarmSettings(agents=8, steps=30, interval=10, fitness_function="fit:score")
run, key = store.fetch_run(pathlib.Path("results"), settings)
print(run.final_fitness.max(), key)
"""
WAYS = {
    "import": ("import helper\ndef weight(): return helper.A", "helper.py", "A = {}"),
    "folder without __init__": ("from lib.params import A\ndef weight(): return A", "lib/params.py", "A = {}"),
    "import by name": ("def weight(): return __import__('hel' + 'per').A", "helper.py", "A = {}"),
    "beside a folder of its name": ("def weight(): return float(open('fit/w' + '.txt').read())", "fit/w.txt", "{}"),
    "glob": ("import glob, numpy\ndef weight(): return numpy.loadtxt(glob.glob('w/*')[0])", "w/a.csv", "{}"),
    "another program": (
        "import subprocess\ndef weight(): return float(subprocess.check_output(['cat', 'w' + '.txt']))",
        "w.txt",
        "{}",
    ),
    "from C": (
        "import ctypes, os\ndef weight(): return float(os.read(ctypes.CDLL(None).open('w.txt'.encode(), 0), 9))",
        "w.txt",
        "{}",
    ),
    "late, and with a log": (
        "import itertools\ncalls = itertools.count()\ndef weight():\n    print(1, file=open('log.txt', 'a'))\n"
        "    return float(open('w' + '.txt').read()) if next(calls) else 0",
        "w.txt",
        "{}",
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_run_is_made_again_when_anything_that_its_function_reads_changes(way, tmp_path):
    code, file, text = WAYS[way]
    (tmp_path / "fit.py").write_text(f"{code}\ndef score(interval): return [weight()] * 8")
    (tmp_path / file).parent.mkdir(exist_ok=True)
    answers = []
    for weight in (1, 5, 1):
        (tmp_path / file).write_text(text.format(weight))
        answers.append(subprocess.check_output([sys.executable, "-BPc", FETCH], cwd=tmp_path, text=True).split())
    assert [float(fitness) for fitness, _ in answers] == [1, 5, 1]
    assert answers[0] == answers[2]
    assert len(list(tmp_path.glob("results/cache/runs/*/*"))) == 2


def test_the_keys_are_those_of_version_0_2_0(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "released.py").write_text("import released_helper\n")
    (tmp_path / "released_helper.py").write_text("A = 1\n")
    settings = swarmcy.SwarmSettings(reading="allocentric", kappa=3)
    assert stated_key(settings) == "7fceb6d1bd056abdec8d9b53"
    assert stated_key(settings.replace(fitness_function="released:score")) == "18dedc9947b2b921c810b3aa"


@pytest.mark.parametrize("changes", [{}, {"kinds": {"replicate": {"count": 5}, "b": {}}}, {"rule": "math:hypot"}])
def test_the_plans_quick_keys_are_the_runs_own(changes, tmp_path):
    settings = swarmcy.SwarmSettings(**changes)
    for replicate in (0, 12):
        assert replicate_keys(tmp_path, settings)(replicate) == run_key(tmp_path, settings.replace(replicate=replicate))


def test_a_job_goes_on_from_a_checkpoint(tmp_path):
    settings = swarmcy.SwarmSettings(steps=1000)
    checkpoint = cached_path(tmp_path, "checkpoints", stated_key(settings), ".npz")
    begun, unbroken = swarmcy.simulate(steps=900), swarmcy.simulate(steps=1000)
    begun.fitness_curve[0] = unbroken.fitness_curve[0] = -1  # a run that started afresh would lose this
    begun.save(checkpoint)
    np.testing.assert_equal(fetch_run(tmp_path, settings)[0].arrays(), unbroken.arrays())
    assert not checkpoint.exists()


def test_verify_simulates_again_and_compares(tmp_path):
    def verify(*options):
        result = CliRunner().invoke(main, ["cache", "verify", "--results", str(tmp_path), *options])
        return result.exit_code, result.stdout.split()[0]

    fetch_run(tmp_path, swarmcy.GatheringSettings(generations=2, population=6, lifetimes=1, steps=200))
    run, key = fetch_run(tmp_path, swarmcy.SwarmSettings(steps=400))
    assert verify() == verify("--study", "gathering") == (0, "matches")
    run = dataclasses.replace(run, genomes=run.genomes + 1)
    run.save(path := run_path(tmp_path, SWARM, key))
    assert verify() == (1, "damaged")
    stored_swarms.save(run, path, key)
    assert verify() == (1, "differs")
