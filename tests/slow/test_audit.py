"""The audit through the workflow, on a small grid."""

import pandas as pd
import pytest

pytestmark = pytest.mark.slow


def test_the_audit_reuses_the_main_sweep_and_joins_the_report(project):
    project.configure(steps=4000, grid={"kappa": [1, 2, 3], "noise": [0, 0.02, 0.05, 0.1], "fov": ["pi"]})
    project.run()
    assert project.simulated_by("audit") == 12 * (2 + 1 + 10)  # replicates, egocentric, open settings
    assert "Nothing to be done" in project.run()

    runs = pd.read_csv(project.results / "audit" / "tables" / "runs.csv")
    audit = pd.read_csv(project.results / "audit" / "tables" / "audit.csv").set_index(["choice", "claim"]).value
    for choice, sweep, column in [
        ("genome by genome", "two more replicates", "nonlinearity_each"),
        ("egocentric reading", "egocentric", "nonlinearity_each"),
        ("probes: box", "probes: box", "nonlinearity_mean"),
    ]:
        rows = runs[(runs.sweep == sweep) & (runs.regime != "uniform unpolarized")]
        assert audit[choice, "NL~S"] == pytest.approx(rows[column].corr(rows.local_nematic, "spearman"), abs=1e-4)
    assert project.table("scorecard").query("study == 'swarm'").reading.unique().tolist() == [
        "allocentric",
        "egocentric",
    ]
    assert "Two replicates of a point get the same label" in (project.results / "report.html").read_text()
