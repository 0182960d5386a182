"""What evolution does: to fitness, to the variety of genomes, and to where swarms head."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from swarmcy.plotting.style import BLUE, GREY, PAGE, captioned, new_figure, no_figure
from swarmcy.plotting.words import counted, setting_title
from swarmcy.studies.swarm_paper.controls import controls_of, unevolved_twins
from swarmcy.studies.sweep.results import Tables
from swarmcy.studies.sweep.settings import PAPER_AXES, Sweep

DIRECTIONS = ("+x", "+y", "−x", "−y")
FEWEST_POLARIZED = 20
_SECTORS = 16


def beside_control(tables: Tables, sweep: Sweep) -> pd.DataFrame:
    """The sweep's runs, paired with those of its unevolved control if the study has one."""
    runs, control = tables.of(sweep), controls_of(sweep, tables.study.sweeps).get("unevolved")
    return paired(runs, unevolved_twins(tables, sweep, control) if control else runs[:0])


def paired(runs: pd.DataFrame, twins: pd.DataFrame) -> pd.DataFrame:
    """An unevolved twin keeps the genomes that both started from. If some runs have one, only their fitness counts."""
    return runs.assign(
        fitness=runs.fitness.where(twins.fitness.notna()) if len(twins) else runs.fitness,
        fitness_unevolved=twins.fitness,
        fitter=np.sign(runs.fitness - twins.fitness).clip(0),
        variance_left=(runs.genetic_diversity / twins.genetic_diversity) ** 2,
        direction=np.arctan2(runs.drift_y, runs.drift_x).where(runs.regime.str.contains(" polarized")),
    )


def tabulate(runs: pd.DataFrame, axes: list[str]) -> pd.DataFrame:
    """Means over all runs and at each level of each axis, and the polarized runs that head into each quarter."""
    quarter = (runs.direction / (np.pi / 2)).round() % 4
    groups = [("all", "", runs), *((axis, level, rows) for axis in axes for level, rows in runs.groupby(axis))]
    return pd.DataFrame(
        {"axis": axis, "level": level, "runs": len(rows)}
        | dict(rows[["fitness", "fitness_unevolved", "fitter", "variance_left"]].mean())
        | {f"heading {name}": (quarter[rows.index] == number).sum() for number, name in enumerate(DIRECTIONS)}
        for axis, level, rows in groups
    )


def findings(table: pd.DataFrame) -> list[str]:
    """The table's first row, in sentences."""
    whole, sentences = table.iloc[0], []
    if pd.notna(whole.fitness_unevolved):
        sentences += [
            f"The mean final fitness is {whole.fitness:.2f} with evolution and {whole.fitness_unevolved:.2f} without. "
            f"The evolved swarm is the fitter in {whole.fitter:.0%} of the pairs of runs.",
            f"The final variance of a swarm's genes is on average {whole.variance_left:.0%} of that at the start.",
        ]
    counts = pd.Series({name: whole[f"heading {name}"] for name in DIRECTIONS})
    if counts.sum() >= FEWEST_POLARIZED:
        sentences.append(
            f"Of the {counts.sum():,} polarized runs, {counts.max() / counts.sum():.0%} drift within 45° of "
            f"{counts.idxmax()}. Without a preferred direction, about 25% would."
        )
    return sentences


def evolution_figure(runs: pd.DataFrame) -> Figure:
    """It has only the panels for which there are runs."""
    title = "What evolution does"
    needs = {_fitness: runs.fitness_unevolved, _variance: runs.fitness_unevolved, _compass: runs.direction}
    panels = [draw for draw, values in needs.items() if values.notna().any()]
    if not panels:
        return no_figure(title, "It needs the first sweep again without evolution, or runs that are polarized.")
    figure, captions = new_figure(PAGE * len(panels) / 3, 2.5), []
    for number, (letter, draw) in enumerate(zip("abc", panels, strict=False), 1):
        ax = figure.add_subplot(1, len(panels), number, polar=draw is _compass)
        captions.append(f"({letter}) {draw(ax, runs)}")
        ax.set_title(f"{letter}   {ax.get_title()}", pad=20 if draw is _compass else None)  # above the label +y
    return captioned(figure, title, " ".join(captions))


def _fitness(ax: Axes, runs: pd.DataFrame) -> str:
    by = next((axis for axis in reversed(PAPER_AXES) if runs[axis].nunique() > 1), "noise")
    points = ax.scatter(runs.fitness_unevolved, runs.fitness, 4, runs[by], linewidths=0, rasterized=True)
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.6)
    ax.figure.colorbar(points, label=setting_title(by))
    ax.set(title="Final fitness of each run", xlabel="Without evolution", ylabel="With evolution")
    return "Each run against its unevolved twin, which starts from the same genomes; on the line they are equally fit."


def _variance(ax: Axes, runs: pd.DataFrame) -> str:
    ax.hist(runs.variance_left.replace(np.inf, np.nan).dropna(), 30, color=BLUE)
    ax.set(title="Variance of the genes", xlabel="At the end, as a share of the start", ylabel="Runs", xlim=(0, None))
    return "How much of the variety of genomes is left at the end."


def _compass(ax: Axes, runs: pd.DataFrame) -> str:
    width = 2 * np.pi / _SECTORS
    sectors = ((runs.direction.dropna() / width).round() % _SECTORS).value_counts()
    ax.bar(sectors.index * width, sectors, width, color=BLUE)
    ax.set_xticks(np.arange(4) * np.pi / 2, DIRECTIONS)
    ax.set(title=f"Drift of {counted(sectors.sum(), 'polarized run')}", yticks=[])
    return "Where the polarized swarms head: order that arises by itself has no preferred direction."
