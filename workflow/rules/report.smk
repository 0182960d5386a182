rule report:
    """The scorecard and the report page."""
    input:
        up_to("report.html"),


rule docs:
    """Publish the scorecard, the tables and the headline figures of both studies in docs/."""
    input:
        f"{PLAN.main}/report.html",
    log:
        f"{LOGS}/docs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job("docs:write_docs"),
        root=lambda w: PLAN.main,
    shell:
        "{params.job} {params.root:q} docs 2> {log:q}"


use rule runs_table as scorecard with:
    input:
        tables("runs", "bootstrap", "summary"),
        extras,
        code("stats"),
    output:
        tables("scorecard"),
    log:
        "{root}/logs/scorecard.log",
    params:
        job=job("scorecard:write_scorecard"),


use rule runs_table as report_page with:
    input:
        report_parts,
        "{root}/work/details.json",
        code("report"),
    output:
        "{root}/report.html",
    log:
        "{root}/logs/report_page.log",
    params:
        job=job("report:write_report"),
