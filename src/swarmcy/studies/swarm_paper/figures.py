"""The jobs that draw the paper's figures. Each imports only its own, since imports are much of its time."""

import json
from pathlib import Path

from swarmcy.files import write_table
from swarmcy.plotting.style import save_figure, styled
from swarmcy.plotting.words import equation
from swarmcy.store.keys import SWARM
from swarmcy.store.runs import required_run
from swarmcy.studies.swarm_paper.claims_figure import claims_figure
from swarmcy.studies.swarm_paper.evolution import beside_control, evolution_figure, tabulate
from swarmcy.studies.swarm_paper.swarm_figures import fitness_figure, model_figure, regimes_figure
from swarmcy.studies.sweep.axes import value_of
from swarmcy.studies.sweep.captions import level_labels, title, typical_runs
from swarmcy.studies.sweep.results import Tables


@styled()
def draw_study(figures: list[Path], evolution: Path, **inputs: Path) -> None:
    """The figures that a study has only once, of its first sweep; and the table behind that of evolution."""
    tables = Tables(**inputs)
    sweep = tables.study.sweeps[0]
    runs = beside_control(tables, sweep)
    write_table(evolution, tabulate(runs, sweep.axes).round(6))
    save_figure(claims_figure(tables.of(sweep, "scorecard"), title(sweep)), figures[0].with_name("claims"))
    save_figure(model_figure(), figures[0].with_name("figure1_model"))
    save_figure(evolution_figure(runs), figures[0].with_name("evolution"))


@styled()
def draw_phase_map(figure: list[Path], folder: str, **inputs: Path) -> None:
    from swarmcy.studies.swarm_paper.phase_figure import phase_figure

    tables = Tables(**inputs)
    sweep = tables.study.sweep(folder)
    save_figure(phase_figure(tables.of(sweep), sweep), figure[0].with_suffix(""))


@styled()
def draw_sweep(figures: list[Path], details: Path, folder: str, **inputs: Path) -> None:
    from swarmcy.studies.swarm_paper.association_figures import classes_figure, matrix_figure
    from swarmcy.studies.swarm_paper.confound_figures import confounds_figure, patterns_figure
    from swarmcy.studies.swarm_paper.correlations import ordered_runs

    tables = Tables(**inputs)
    sweep = tables.study.sweep(folder)
    runs, summary, correlations = (tables.of(sweep, name) for name in ("runs", "summary", "bootstrap"))
    associations = ordered_runs(runs, sweep.controller), correlations, sweep.controller, title(sweep)
    typical = typical_runs(runs, sweep, 12)
    examples = [(row, required_run(tables.study.results, SWARM, row.key), name) for row, name in typical]
    by = "kappa" if "kappa" in sweep.axes or not sweep.axes else sweep.axes[0]
    groups = [equation(by, value_of(settings, by)) for settings in sweep.conditions]
    for name, figure in {
        "figure3_regimes": regimes_figure(examples, title(sweep)),
        "figure4_associations": matrix_figure(*associations),
        "figure5_classes": classes_figure(*associations),
        "figure6_fitness": fitness_figure(json.loads(details.read_bytes())[sweep.name], groups, title(sweep)),
        "confounds": confounds_figure(summary, correlations, title(sweep)),
        "patterns": patterns_figure(summary, level_labels(sweep), title(sweep)),
    }.items():
        save_figure(figure, figures[0].with_name(name))
