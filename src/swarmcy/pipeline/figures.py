"""The jobs that draw."""

from pathlib import Path

import pandas as pd

from swarmcy.pipeline.cache import fetch_run
from swarmcy.pipeline.sweep import Sweep
from swarmcy.pipeline.tables import Tables, cell
from swarmcy.report.phase_figure import Levels, phase_figure
from swarmcy.report.style import save_figure
from swarmcy.settings import label
from swarmcy.stats.names import setting_name
from swarmcy.swarm.run import Run


def labelled_levels(sweep: Sweep) -> Levels:
    return {axis: {cell(axis, value): label(axis, value, "π") for value in sweep.levels(axis)} for axis in sweep.axes}


def title(sweep: Sweep) -> str:
    readings = ", ".join(dict.fromkeys(settings.reading for settings in sweep.conditions))
    return f"Sweep “{sweep.name}” ({readings})"


def examples(results: str, tables: Tables, sweep: Sweep, most: int) -> list[tuple[pd.Series, Run, str]]:
    """For the most frequent regimes: of the runs that hold it most steadily, the one of median fitness."""
    runs, found = tables.of(sweep), []
    for regime in runs.regime.value_counts().index[:most]:
        members = runs[runs.regime == regime]
        steadiest = members[members.regime_share == members.regime_share.max()].sort_values(["fitness", "key"])
        row = steadiest.iloc[len(steadiest) // 2]
        settings = sweep.conditions[row.condition].replace(replicate=int(row.replicate))
        caption = ", ".join(f"{setting_name(axis)} {label(axis, getattr(settings, axis), 'π')}" for axis in sweep.axes)
        found.append((row, fetch_run(results, settings), caption))
    return found


def phase_map(root: str, folder: str) -> None:
    tables = Tables(root)
    sweep = tables.study.sweep(folder)
    figure = phase_figure(tables.of(sweep), labelled_levels(sweep), title(sweep))
    save_figure(figure, Path(root, "figures", folder, "figure2_phase_map"))


def model(root: str) -> None:
    from swarmcy.report.swarm_figures import model_figure

    save_figure(model_figure(), Path(root, "figures", "figure1_model"))


def of_sweep(results: str, root: str, folder: str) -> None:
    from swarmcy.report.association_figures import classes_figure, matrix_figure
    from swarmcy.report.audit_figures import confounds_figure, patterns_figure
    from swarmcy.report.swarm_figures import fitness_figure, regimes_figure
    from swarmcy.stats.correlations import ordered_runs

    tables = Tables(root)
    sweep = tables.study.sweep(folder)
    summary, correlations = tables.of(sweep, "summary"), tables.of(sweep, "bootstrap")
    associations = ordered_runs(tables.of(sweep), sweep.controller), correlations, sweep.controller, title(sweep)
    by = "kappa" if "kappa" in sweep.axes or not sweep.axes else sweep.axes[0]
    groups = [f"{setting_name(by)} = {label(by, getattr(settings, by), 'π')}" for settings in sweep.conditions]
    for name, figure in {
        "figure3_regimes": regimes_figure(examples(results, tables, sweep, 12), title(sweep)),
        "figure4_associations": matrix_figure(*associations),
        "figure5_classes": classes_figure(*associations),
        "figure6_fitness": fitness_figure(tables.details(sweep), groups, title(sweep)),
        "confounds": confounds_figure(summary, correlations, title(sweep)),
        "patterns": patterns_figure(summary, labelled_levels(sweep), title(sweep)),
    }.items():
        save_figure(figure, Path(root, "figures", folder, name))


def audit(root: str) -> None:
    from swarmcy.pipeline.verdicts import published_values
    from swarmcy.report.audit_figures import audit_figure, patterns_figure

    tables = Tables(root)
    replicated = tables.study.sweeps[0]
    save_figure(audit_figure(tables.read("audit"), published_values()), Path(root, "figures", "audit"))
    figure = patterns_figure(tables.of(replicated, "summary"), labelled_levels(replicated), title(replicated))
    save_figure(figure, Path(root, "figures", "patterns"))
