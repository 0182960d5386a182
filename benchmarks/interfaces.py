"""The command line and the workflow, as a user calls them."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import python, row

# The default study's 12,096 runs, short enough to make in minutes. Drawing depends mostly on their number.
SHORT_STUDY = "results: short\nsteps: 3000\nframes: 2\nresamples: 100\n"


def commands() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, rng = Path(name), np.random.default_rng(0)
        for file, frames, individuals in (("school.npy", 10_000, 100), ("particles.npy", 4, 4000)):
            steps = rng.normal(0, 0.02, (frames, individuals, 2))
            np.save(folder / file, rng.uniform(0, 100, (individuals, 2)) + steps.cumsum(axis=0))
        for arguments, note in [
            ("--help", ""),
            ("simulate -o run.npz", ""),
            ("analyze run.npz", ""),
            ("show run.npz -o run.gif", ""),
            ("simulate --agents 20000 --steps 301 -o large.npz", ""),
            ("analyze large.npz", ""),
            ("analyze school.npy", "100 individuals, 10,000 frames"),
            ("analyze particles.npy", "4000 individuals, 4 frames"),
            ("gather --environment simple --method neat-m --generations 3 --population 20 -o team", ""),
        ]:
            row(f"`swarmcy {arguments}`", python("-m", "swarmcy", *arguments.split(), cwd=folder), note)


def workflow() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        reproduce = partial(python, "-m", "swarmcy", "reproduce", cwd=folder)
        row("`quick` on 2 cores", reproduce("quick", "--cores", "2"))
        row("`quick` with nothing to do", reproduce("quick", "--cores", "2"))
        row("Planning 120,960 runs", reproduce("--dry-run", "--config", "replicates=10"))
        (folder / "config.yaml").write_text("every: 19\nsweeps: {main: {}}\n")
        one, two = (reproduce("classify", "--cores", cores, "--config", f"results=on{cores}") for cores in "12")
        row("160 full runs up to `classify`, 1 core", one)
        row("The same on 2 cores", two, f"{one.wall / two.wall:.2f} × as fast")
        (folder / "config.yaml").write_text(SHORT_STUDY)
        reproduce("--cores", "2")
        redrawn = reproduce("--cores", "2", "--forcerun", "draw_model", "draw_phase_map", "draw_sweep", "report_page")
        row("Redrawing all figures and the report on 2 cores", redrawn, "the full grid, with runs of 3000 steps")
