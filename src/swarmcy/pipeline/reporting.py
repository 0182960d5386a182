"""The jobs that write the report page and the docs' copy of the results."""

import json
import platform
import shlex
import shutil
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from swarmcy.pipeline import findings
from swarmcy.pipeline.figures import examples, labelled_levels, title
from swarmcy.pipeline.measuring import SKETCHED_AGENTS, sketch
from swarmcy.pipeline.sweep import PAPER_AXES, Sweep
from swarmcy.pipeline.tables import Tables
from swarmcy.pipeline.verdicts import read_extras
from swarmcy.regimes.phase_map import axis_roles
from swarmcy.report.page import embedded_image, write_page
from swarmcy.report.phase_figure import usual_regimes
from swarmcy.report.regime_style import in_reading_order, regime_colour, regime_marker
from swarmcy.report.snapshots import HEADING_COLOURS
from swarmcy.settings import label, option_name
from swarmcy.stats.claims import RULES
from swarmcy.stats.names import DESCRIPTORS, descriptor_name, setting_name

_PAGE_BYTES = 14_000_000
_FILMS = 48
_LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib", "snakemake")
_DOC_IMAGES = (
    "figure2_phase_map",
    "figure3_regimes",
    "figure4_associations",
    "figure5_classes",
    "figure6_fitness",
    "confounds",
)


class Budget:
    """Admits the page's heavy parts, the most important first, until it is full."""

    def __init__(self) -> None:
        self.left, self.exceeded = _PAGE_BYTES, False

    def admit(self, part: Any) -> Any:
        size = len(json.dumps(part, separators=(",", ":"), default=lambda table: table.to_html()))
        if size > self.left:
            self.exceeded = True
            return None
        self.left -= size
        return part

    def images(self, folder: Path) -> dict[str, str]:
        """The paper's numbered figures come first."""
        paths = sorted(folder.glob("[!.]*.png"), key=lambda path: (not path.name.startswith("figure"), path.name))
        return {path.stem: image for path in paths if self.left > 1e5 and (image := self.admit(embedded_image(path)))}


def write_report(results: str, root: str) -> None:
    tables, extras, budget = Tables(root), read_extras(root), Budget()
    sweeps, figures = tables.study.sweeps, Path(root, "figures")
    context = _context(tables, extras)
    context["cards"] = [card for card in context["cards"] if budget.admit(card)]
    images = {sweeps[0].name: budget.images(figures) | budget.images(figures / sweeps[0].folder)}
    for extra in extras.values():
        extra["images"] = budget.images(Path(extra["folder"], "figures")) if extra["folder"] else {}
    if audit := extras["audit"]["folder"]:
        extras["audit"]["images"] |= budget.images(Path(audit, "figures", Tables(audit).study.sweeps[0].folder))
    gathering = extras["gathering"]["folder"]
    gathered = {"Table 2": pd.read_csv(Path(gathering, "tables", "table2.csv"))} if gathering else {}
    films = [
        {
            "regime": row.regime,
            "caption": caption,
            "agents": min(run.settings.agents, SKETCHED_AGENTS),
            "frames": sketch(run, slice(-25, None)),
        }
        for row, run, caption in examples(results, tables, sweeps[0], _FILMS)
    ]
    films = budget.admit(films) or []
    maps = {sweep.name: part for sweep in sweeps if (part := budget.admit(_explorable(tables, sweep)))}
    for sweep in sweeps:
        if sweep.name in maps:
            maps[sweep.name]["sketches"] = budget.admit([run["sketch"] for run in tables.details(sweep)])
    sections = []
    for sweep in sweeps:
        pictures = images.get(sweep.name) or budget.images(figures / sweep.folder)
        sections.append((title(sweep), pictures, budget.admit(findings.sweep_tables(tables, sweep)) or {}))
    regimes = in_reading_order({regime for sweep in sweeps for regime in tables.of(sweep).regime})
    data = {
        "sweeps": list(maps.values()),
        "films": films,
        "looks": {regime: [to_hex(tuple(regime_colour(regime))), regime_marker(regime)[1]] for regime in regimes},
        "quantities": ["Fitness", *map(descriptor_name, DESCRIPTORS)],
        "headingColours": [to_hex(colour) for colour in HEADING_COLOURS((np.arange(32) + 0.5) / 32)],
    }
    versions = {"Python": platform.python_version()} | {name: metadata.version(name) for name in _LIBRARIES}
    context |= {
        "data": data,
        "sections": sections,
        "gathered": gathered,
        "versions": versions,
        "exceeded": budget.exceeded,
    }
    write_page(Path(root, "report.html"), "report.html", **context)


def write_docs(root: str, page: str) -> None:
    tables, extras = Tables(root), read_extras(root)
    sweep, images = tables.study.sweeps[0], Path(page).with_name("images")
    sources = [Path(root, "figures", sweep.folder, f"{name}.png") for name in _DOC_IMAGES] + [
        Path(root, "figures", "figure1_model.png")
    ]
    sources += [
        Path(audit, "figures", f"{name}.png") for name in ("audit", "patterns") if (audit := extras["audit"]["folder"])
    ]
    images.mkdir(parents=True, exist_ok=True)
    for source in sources:
        shutil.copyfile(source, images / source.name)
    write_page(
        page, "results.md", **_context(tables, extras), tables=findings.sweep_tables(tables, sweep), images=_DOC_IMAGES
    )


def _context(tables: Tables, extras: dict[str, dict[str, Any]]) -> dict[str, Any]:
    audit = Tables(extras["audit"]["folder"]) if extras["audit"]["folder"] else None
    return {
        "study": tables.study,
        "first": title(tables.study.sweeps[0]),
        "seeds": sorted({settings.seed for sweep in tables.study.sweeps for settings in sweep.conditions}),
        "headlines": list(findings.headlines(tables)),
        "cards": list(findings.cards(tables)),
        "rules": RULES,
        "extras": extras,
        "repeatability": findings.repeatability(audit or tables),
        "common_direction": findings.common_direction(tables),
        "audit_table": findings.audit_table(audit) if audit else None,
    }


def _explorable(tables: Tables, sweep: Sweep) -> dict[str, Any]:
    """A point is [condition, regime, usual regime, repeats, values...] of the first replicate; regimes by number."""
    runs, levels = tables.of(sweep), labelled_levels(sweep)
    first, usual, regimes = runs[runs.replicate == 0], usual_regimes(runs), in_reading_order(set(runs.regime))
    places = zip(*(first[axis].map(list(values).index) for axis, values in levels.items()), strict=True)
    numbers = np.column_stack([usual.repeats, first[["fitness", *DESCRIPTORS]]])
    points = [
        [
            condition,
            regimes.index(own),
            regimes.index(common),
            *(None if np.isnan(v) else float(f"{v:.3g}") for v in values),
        ]
        for condition, own, common, values in zip(first.condition, first.regime, usual.regime, numbers, strict=True)
    ]
    # Whatever else a point's settings hold follows from these, as it does on the command line.
    given = dict.fromkeys(PAPER_AXES) | sweep.model | sweep.grid
    fixed = [_option(name, getattr(sweep.conditions[0], name)) for name in given if name not in levels]
    return {
        "name": sweep.name,
        "command": " ".join(["swarmcy simulate", *fixed]),
        "axes": [
            {
                "name": setting_name(axis),
                "labels": list(values.values()),
                "options": [_option(axis, v) for v in sweep.levels(axis)],
            }
            for axis, values in levels.items()
        ],
        "roles": {
            role: list(levels).index(axis) for role, axis in axis_roles({a: len(v) for a, v in levels.items()}).items()
        },
        "regimes": regimes,
        "points": dict(zip([",".join(map(str, place)) for place in places] or [""], points, strict=True)),
    }


def _option(setting: str, value: Any) -> str:
    return "" if value is None else f"{option_name(setting)} {shlex.quote(label(setting, value))}"
