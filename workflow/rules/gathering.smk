RUN_NAME = "{scale}/{environment}/{method}/{layouts}/rep{replicate}"


rule gathering:
    """The gathering paper, at the scale set in the config."""
    input:
        lambda _: GATHERING.announced_outputs(),
        report_if_simulated,


rule gathering_run:
    """For example results/gathering/runs/workstation/simple/neat-m/new/rep0.json."""
    input:
        code("gathering_runs"),
        task=GATHERING.run_task,
    output:
        f"{GATHERING.root}/runs/{RUN_NAME}.json",
        f"{GATHERING.root}/runs/{RUN_NAME}-genome.json",
    log:
        f"{LOGS}/gathering/{RUN_NAME}.log",
    wildcard_constraints:
        method="[^/]+",
    conda:
        ENVIRONMENT
    threads: GATHERING.config.threads
    resources:
        **GATHERING.run_needs(),
    params:
        job=job("gathering_runs:write_record"),
        results=lambda w, output: PLAN.results,
    shell:
        "{params.job} {params.results:q} {threads} {input.task:q} {output:q} 2> {log:q}"


rule gathering_tables:
    input:
        GATHERING.records(),
        lambda _: GATHERING.study_file(),
        code("gathering_tables"),
    output:
        GATHERING.tables("runs", "table2", "claims"),
    log:
        f"{LOGS}/gathering/tables.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **GATHERING.study_needs(),
    params:
        job=job("gathering_tables:write_tables"),
        folder=lambda w, output: GATHERING.root,
    shell:
        "{params.job} {params.folder:q} 2> {log:q}"


use rule gathering_tables as gathering_calibration with:
    input:
        code("calibration"),
    output:
        GATHERING.tables("calibration"),
    log:
        f"{LOGS}/gathering/calibration.log",
    params:
        job=job("gathering_tables:write_calibration"),


use rule gathering_tables as gathering_figures with:
    input:
        GATHERING.tables("runs", "table2"),
        GATHERING.records(),
        GATHERING.records("-genome"),
        lambda _: GATHERING.study_file(),
        code("gathering_figures"),
    output:
        GATHERING.figures(),
    log:
        f"{LOGS}/gathering/figures.log",
    params:
        job=job("gathering_figures:draw"),
