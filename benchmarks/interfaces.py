"""The command line and the workflow, as a user calls them."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import python, row

# The default study's 12,096 runs, short enough to make in minutes. Drawing depends mostly on their number.
SHORT_STUDY = """results: short
steps: 3000
frames: 2
resamples: 100
reading: closest
sweeps: {main: {}, literal: {reading: literal}, unevolved: {evolution: false}, deep: {hidden: [8, 8]}}
"""
RECORDINGS = [("school.npy", 10_000, 100), ("long.npy", 100_000, 100), ("particles.npy", 4, 4000)]
# Run as children, since this process must stay small: a child's peak memory counts its parent's.
WALKS = """import numpy as np
rng = np.random.default_rng(0)
np.save("{file}", rng.uniform(0, 100, ({individuals}, 2)) + rng.normal(0, 0.02, ({frames}, {individuals}, 2)).cumsum(0))
"""
CLUSTER = """import numpy as np, swarmcy
swarm = swarmcy.Swarm(agents=20_000)
swarm.positions = 0.21 * np.transpose(np.divmod(np.arange(20_000), 141))
swarm.advance(301).to_run().save("cluster.npz")
"""
BARE = """import itertools, swarmcy
from swarmcy.studies.sweep.settings import PAPER_GRID
for point in list(itertools.product(*PAPER_GRID.values()))[::19]:
    swarmcy.simulate(**dict(zip(PAPER_GRID, point)))
"""


def commands() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, frames, individuals in RECORDINGS:
            python("-c", WALKS.format(file=file, frames=frames, individuals=individuals), cwd=folder)
        row("20,000 agents in one cluster, from Python", python("-c", CLUSTER, cwd=folder), "301 steps")
        for arguments, note in [
            ("--help", ""),
            ("simulate -o run.npz", ""),
            ("analyze run.npz", ""),
            ("show run.npz -o run.gif", ""),
            ("simulate --agents 20000 --steps 301 -o large.npz", ""),
            ("analyze large.npz", ""),
            ("analyze cluster.npz", "those 20,000 in one cluster"),
            ("analyze school.npy", "100 individuals, 10,000 frames"),
            ("analyze school.npy --only polarization", ""),
            ("analyze long.npy", "100 individuals, 100,000 frames"),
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
        (folder / "config.yaml").write_text("every: 19\n")
        one, two = (reproduce("classify", "--cores", cores, "--config", f"results=on{cores}") for cores in "12")
        bare = python("-c", BARE)
        row("160 full runs up to `classify`, 1 core", one, f"{one.cpu / bare.cpu:.2f} × their bare simulations")
        row("The same on 2 cores", two, f"{one.wall / two.wall:.2f} × as fast")


def redraw() -> None:
    with tempfile.TemporaryDirectory() as name:
        reproduce = partial(python, "-m", "swarmcy", "reproduce", cwd=Path(name))
        Path(name, "config.yaml").write_text(SHORT_STUDY)
        reproduce("--cores", "2")
        redrawn = reproduce("--cores", "2", "--forcerun", "draw_study", "draw_phase_map", "draw_sweep", "report_page")
        row("Redrawing all figures and the report on 2 cores", redrawn, "the full grid, with runs of 3000 steps")
