# The swarm paper's statistics, figures, verdicts, readings and audit, on top of the sweeps.

from functools import cache

from swarmcy.studies.config import options_of
from swarmcy.studies.swarm_paper.plan import FIGURES, STUDY_FIGURES, SWEEP_FIGURES
from swarmcy.studies.swarm_paper.search import search_sweeps

AUDIT, READINGS = f"{RESULTS}/audit", f"{RESULTS}/readings"
REPORTED = "runs bootstrap summary regimes table1 table2 table3 scorecard evolution".split()
SWEEPS.studies[READINGS] = cache(lambda: search_sweeps(PLANNER.config.shared))
SWEEPS.chapters["readings"] = Chapter(
    {"page": [f"{READINGS}/work/chapter.html"], "docs": ["docs/search.md"]},
    lambda: SWEEPS.seconds_left(READINGS),
)
SWEEPS.chapters["audit"] = Chapter({"page": [f"{AUDIT}/work/chapter.html"], "docs": ["docs/audit.md"]}, lambda: 0)


rule correlate:
    """Correlations and partial correlations."""
    input:
        up_to("tables/correlations.csv"),


rule bootstrap:
    """Their intervals, the other statistics, and Tables 1 to 3."""
    input:
        up_to("tables/bootstrap.csv"),


rule phase_map:
    """The phase map and the pattern counts of every sweep."""
    input:
        up_to("figures/{sweep}/figure2_phase_map.png"),


rule readings:
    """The search over the paper's open choices."""
    input:
        up_to("work/chapter.html", root=READINGS),
        planned(SWEEPS.report_if_simulated),


rule audit:
    """The first sweep again, with the classifier's thresholds moved."""
    input:
        up_to("audit/work/chapter.html", "report.html"),


rule correlations:
    input:
        study="{root}/study.json",
        runs="{root}/tables/runs.csv",
    output:
        correlations="{root}/tables/correlations.csv",
    log:
        "{root}/logs/correlations.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.cost(2, 0.0001)),
    params:
        job=job("swarm_paper.tables:write_correlations"),
    shell:
        "{params.job} 2> {log:q}"


rule intervals:
    input:
        study="{root}/study.json",
        runs="{root}/tables/runs.csv",
        correlations="{root}/tables/correlations.csv",
    output:
        bootstrap="{root}/tables/bootstrap.csv",
        summary="{root}/tables/summary.csv",
        table1="{root}/tables/table1.csv",
        table2="{root}/tables/table2.csv",
        table3="{root}/tables/table3.csv",
    log:
        "{root}/logs/intervals.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.cost(1, 0.0006)),
    params:
        job=job("swarm_paper.tables:write_intervals"),
    shell:
        "{params.job} 2> {log:q}"


rule scorecard:
    input:
        study="{root}/study.json",
        runs="{root}/tables/runs.csv",
        bootstrap="{root}/tables/bootstrap.csv",
        summary="{root}/tables/summary.csv",
        further=chapters("scorecard"),
    output:
        scorecard="{root}/tables/scorecard.csv",
    log:
        "{root}/logs/scorecard.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.cost(1.5, 0.0001)),
    params:
        job=job(
            "swarm_paper.scorecard:write_scorecard",
            not_run=lambda w: [row for chapter in SWEEPS.left_out(w).values() for row in chapter.not_run()],
        ),
    shell:
        "{params.job} 2> {log:q}"


rule draw_study:
    input:
        study="{root}/study.json",
        runs="{root}/tables/runs.csv",
        scorecard="{root}/tables/scorecard.csv",
    output:
        evolution="{root}/tables/evolution.csv",
        figures=figure(*(f"{{root}}/figures/{name}" for name in STUDY_FIGURES)),
    log:
        "{root}/logs/draw_study.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.cost(2, 0.00005)),
    params:
        job=job("swarm_paper.figures:draw_study"),
    shell:
        "{params.job} 2> {log:q}"


rule draw_phase_map:
    input:
        study="{root}/study.json",
        runs="{root}/tables/runs.csv",
    output:
        figure=figure("{root}/figures/{sweep}/figure2_phase_map"),
    log:
        "{root}/logs/draw_phase_map/{sweep}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.cost(1, 0.0001)),
    params:
        job=job("swarm_paper.figures:draw_phase_map", folder=lambda w: w.sweep),
    shell:
        "{params.job} 2> {log:q}"


rule draw_sweep:
    input:
        study="{root}/study.json",
        runs="{root}/tables/runs.csv",
        bootstrap="{root}/tables/bootstrap.csv",
        summary="{root}/tables/summary.csv",
        details="{root}/work/details.json",
    output:
        figures=figure(*(f"{{root}}/figures/{{sweep}}/{name}" for name in SWEEP_FIGURES)),
    log:
        "{root}/logs/draw_sweep/{sweep}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.cost(3, 0.0001)),
    params:
        job=job("swarm_paper.figures:draw_sweep", folder=lambda w: w.sweep),
    shell:
        "{params.job} 2> {log:q}"


rule score_readings:
    input:
        study=f"{READINGS}/study.json",
        runs=f"{READINGS}/tables/runs.csv",
    output:
        readings=f"{READINGS}/tables/readings.csv",
    log:
        f"{READINGS}/logs/score_readings.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(Cost(10, 600)),
    params:
        job=job("swarm_paper.readings:write_readings"),
    shell:
        "{params.job} 2> {log:q}"


rule readings_chapter:
    input:
        readings=f"{READINGS}/tables/readings.csv",
    output:
        shares=f"{READINGS}/tables/shares.csv",
        figure=figure(f"{READINGS}/figures/specification_curve"),
        page=f"{READINGS}/work/chapter.html",
    log:
        f"{READINGS}/logs/readings_chapter.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(Cost(5)),
    params:
        job=job("swarm_paper.specification:write_chapter"),
    shell:
        "{params.job} 2> {log:q}"


rule audit_chapter:
    input:
        study=f"{RESULTS}/study.json",
        runs=f"{RESULTS}/tables/runs.csv",
    output:
        table=f"{AUDIT}/tables/audit.csv",
        page=f"{AUDIT}/work/chapter.html",
    log:
        f"{AUDIT}/logs/audit_chapter.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(Cost(30)),
    params:
        job=job("swarm_paper.audit:write_audit"),
    shell:
        "{params.job} 2> {log:q}"


if SWEEPS.config.paper:

    rule figures:
        """Figures 1 to 6 for every sweep."""
        input:
            up_to(*(f"figures/{name}.png" for name in FIGURES)),

    rule report_page:
        input:
            **{name: f"{{root}}/tables/{name}.csv" for name in REPORTED},
            study="{root}/study.json",
            figures=planned(lambda w: SWEEPS.report_figures(w.root, *FIGURES)),
            chapters=chapters("page"),
        output:
            page="{root}/report.html",
        log:
            "{root}/logs/report_page.log",
        conda:
            ENVIRONMENT
        resources:
            **needs(SWEEPS.cost(4, 0.001)),
        params:
            job=job(
                "swarm_paper.report:write_report",
                left_out=lambda w: list(SWEEPS.left_out(w)),
                call=options_of(workflow.config_settings.configfiles, workflow.config_settings.config),
            ),
        shell:
            "{params.job} 2> {log:q}"


rule swarm_docs:
    input:
        **{name: f"{RESULTS}/tables/{name}.csv" for name in REPORTED},
        study=f"{RESULTS}/study.json",
        figures=planned(
            lambda _: [
                f"{RESULTS}/figures/{name.format(sweep=SWEEPS.sweeps(RESULTS)[0].folder)}.png" for name in FIGURES
            ]
        ),
    output:
        page="docs/results.md",
        images=published(*(name.removeprefix("{sweep}/") for name in FIGURES)),
    log:
        f"{RESULTS}/logs/swarm_docs.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **needs(Cost(2)),
    params:
        job=job("swarm_paper.docs:write_results"),
    shell:
        "{params.job} 2> {log:q}"


rule readings_docs:
    input:
        readings=f"{READINGS}/tables/readings.csv",
        figure=f"{READINGS}/figures/specification_curve.png",
    output:
        page="docs/search.md",
        images=published("specification_curve"),
    log:
        f"{RESULTS}/logs/readings_docs.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **needs(Cost(2)),
    params:
        job=job("swarm_paper.specification:write_docs"),
    shell:
        "{params.job} 2> {log:q}"


rule audit_docs:
    input:
        table=f"{AUDIT}/tables/audit.csv",
    output:
        page="docs/audit.md",
    log:
        f"{RESULTS}/logs/audit_docs.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **needs(Cost(1)),
    params:
        job=job("swarm_paper.audit:write_chapter"),
    shell:
        "{params.job} 2> {log:q}"


rule docs:
    """Publish the results in docs/, with those of each further study that has run."""
    input:
        up_to("report.html"),
        "docs/results.md",
        planned(lambda _: SWEEPS.chapter_files(RESULTS, "docs")),
