rule report:
    """The scorecard and the report page."""
    input:
        up_to("report.html"),


rule docs:
    """Copy the scorecard, the tables and the headline figures into docs/."""
    input:
        f"{PLAN.main}/report.html",
    log:
        f"{LOGS}/docs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job("reporting:write_docs"),
        root=lambda w: PLAN.main,
    shell:
        "{params.job} {params.root:q} docs/results.md 2> {log:q}"


use rule runs_table as scorecard with:
    input:
        tables("runs", "bootstrap", "summary"),
        extras,
        PLAN.stamp("stats"),
    output:
        tables("scorecard"),
    log:
        "{root}/logs/scorecard.log",
    params:
        job=job("verdicts:write_scorecard"),
        arguments=lambda w: [w.root],


use rule runs_table as report_page with:
    input:
        report_parts,
        "{root}/work/details.json",
        PLAN.stamp("report"),
    output:
        "{root}/report.html",
    log:
        "{root}/logs/report_page.log",
    params:
        job=job("reporting:write_report"),
        arguments=lambda w: [PLAN.results, w.root],
