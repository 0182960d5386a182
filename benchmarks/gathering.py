"""Robot-steps per CPU second over real evolutionary runs, breeding included.

Usage: python benchmarks/gathering.py [GENERATIONS]. Set SWARMCY_ISA to time another build.
"""

import itertools
import sys
import time

from swarmcy.gathering.evolution import Run, advance
from swarmcy.gathering.settings import ENVIRONMENTS, GatheringSettings


def time_run(settings: GatheringSettings) -> tuple[int, int, float]:
    """The robot-steps simulated, those that full lifetimes would have taken, and the CPU seconds."""
    run, start = Run(settings), time.process_time()
    while not run.finished:
        advance(run)
    return (
        run.robot_steps,
        run.births * settings.lifetimes * settings.steps * settings.robots,
        time.process_time() - start,
    )


def report(name: str, simulated: float, nominal: float, seconds: float) -> None:
    print(f"{name:<24}{simulated / seconds:>12.2e}{nominal / seconds:>12.2e}{seconds:>9.1f}")


if __name__ == "__main__":
    generations, timings = int(sys.argv[1]) if len(sys.argv) > 1 else 10, []
    print(f"{'':<24}{'simulated':>12}{'nominal':>12}{'seconds':>9}")
    for method, environment in itertools.product(("neat-m", "neat-m-mods"), ENVIRONMENTS):
        values = {"method": method, "environment": environment, "generations": generations, "population": 30}
        timings.append(time_run(GatheringSettings.parse(values)))
        report(f"{method}, {environment}", *timings[-1])
    report("all", *map(sum, zip(*timings, strict=True)))
