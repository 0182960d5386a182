rule describe:
    """The descriptors of every run."""
    input:
        up_to(),
        lambda _: PLAN.measured(PLAN.main, "describe"),


rule classify:
    """The regime of every run, and the table of runs."""
    input:
        up_to("tables/runs.csv"),


rule measure_batch:
    input:
        f"{WORK}/simulate/{{batch}}.txt",
    output:
        f"{WORK}/{{stage,describe|classify}}/{{method}}/{{batch}}.json",
    log:
        f"{LOGS}/{{stage}}/{{method}}/{{batch}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **PLAN.measuring_needs(),
    params:
        job=job("measure:{stage}_batch"),
        arguments=lambda w, output: [
            PLAN.results,
            PLAN.batch_file(w.batch),
            f"{WORK}/methods/{w.method}.json",
        ],
    shell:
        "{params.job} {params.arguments:q} {output:q} 2> {log:q}"


# Every later rule is this one with other files and another job.
rule runs_table:
    input:
        lambda w: PLAN.measured(w.root),
        lambda w: PLAN.study_file(w.root),
        code("tables"),
    output:
        tables("runs"),
        "{root}/work/details.json",
    log:
        "{root}/logs/runs_table.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **PLAN.study_needs(0.0001),
    params:
        job=job("runs_table:write_runs"),
        arguments=lambda w: [w.root],
    shell:
        "{params.job} {params.arguments:q} 2> {log:q}"
