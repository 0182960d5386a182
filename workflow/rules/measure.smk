rule describe:
    """The descriptors of every run."""
    input:
        lambda _: PLAN.receipts(PLAN.main),
        lambda _: PLAN.measured(PLAN.main, "describe"),


rule classify:
    """The regime of every run, and the table of runs."""
    input:
        lambda _: PLAN.receipts(PLAN.main),
        f"{PLAN.main}/tables/runs.csv",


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
        **PLAN.batch_needs("measuring"),
    params:
        job=job("measuring:{stage}_batch"),
        arguments=lambda w, output: [
            PLAN.results,
            PLAN.batch_file(w.batch),
            f"{WORK}/methods/{w.method}.json",
        ],
    shell:
        "{params.job} {params.arguments:q} {output:q} 2> {log:q}"
