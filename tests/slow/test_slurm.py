"""Both studies through a real Slurm, which `.ci/with-slurm` provides."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from workflows import REPOSITORY, wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("SWARMCY_TEST_SLURM" not in os.environ, reason="needs .ci/with-slurm"),
]
ON_SLURM = [
    *("all", "gathering", "--profile", REPOSITORY / "profiles" / "slurm", "--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2", "--latency-wait", "3"),
]


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


def finish(process):
    try:
        output = process.communicate(timeout=900)[0]
    finally:
        process.kill()
    assert process.returncode == 0, output
    return output


def simulating_job(project):
    """The Slurm job that is simulating swarms, once it has stored some."""
    before = len(project.stored())
    wait_until(lambda: len(project.stored()) > before + 1)
    process = slurm("pgrep", "--newest", "--full", "simulate:simulate_batch")[0]
    return re.search(r"\bSLURM_JOB_ID=(\d+)", Path(f"/proc/{process}/environ").read_text())[1]


def test_the_tables_equal_a_local_runs(both_studies, undisturbed):
    finish(both_studies.start(*ON_SLURM))
    assert both_studies.tables() == undisturbed
    assert set(slurm("squeue", "--states=all", "--noheader", "--format=%c")) == {"1"}


def test_a_cancelled_a_requeued_and_a_timed_out_job_lose_nothing(both_studies, undisturbed):
    project, process = both_studies, both_studies.start(*ON_SLURM)
    slurm("scancel", simulating_job(project))
    wait_until(lambda: "CANCELLED" in slurm("squeue", "--states=all", "--noheader", "--format=%T"))
    done = project.stored()

    job = simulating_job(project)
    slurm("scontrol", "requeue", job)
    wait_until(lambda: slurm("squeue", "--noheader", "--format=%T", f"--job={job}") == ["PENDING"])
    slurm("scontrol", "update", f"JobId={job}", "StartTime=now")

    job = simulating_job(project)
    slurm("pkill", "-STOP", "--full", "simulate:simulate_batch")  # so that it lasts until Slurm looks at the clock
    slurm("scontrol", "update", f"JobId={job}", "EndTime=now+1")
    finish(process)
    assert slurm("squeue", "--states=all", "--noheader", "--format=%T", f"--job={job}") == ["TIMEOUT"]
    assert project.stored().items() > done.items()
    assert project.tables() == undisturbed


def test_the_loss_of_snakemake_itself(both_studies, undisturbed):
    project, process = both_studies, both_studies.start(*ON_SLURM)
    simulating_job(project)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    wait_until(lambda: not slurm("squeue", "--noheader"))
    done = project.stored() | project.stored("gathering")
    project.run("--unlock")
    finish(project.start(*ON_SLURM))
    assert (project.stored() | project.stored("gathering")).items() >= done.items()
    assert project.tables() == undisturbed
