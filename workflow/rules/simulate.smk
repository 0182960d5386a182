rule simulate:
    """Every run of every sweep, into the cache."""
    input:
        up_to(),


rule simulate_batch:
    output:
        f"{WORK}/simulate/{{batch}}.txt",
    log:
        f"{LOGS}/simulate/{{batch}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **PLAN.simulating_needs(),
    params:
        job=job("simulate:simulate_batch"),
        arguments=lambda w, output: [
            PLAN.results,
            PLAN.batch_file(w.batch),
            "recompute" if PLAN.config.recompute else "reuse",
        ],
    shell:
        "{params.job} {params.arguments:q} {output:q} 2> {log:q}"


rule single_run:
    """For example results/runs/main/kappa=6,fov=3pi_2,omega=pi,noise=0.05/rep0.npz."""
    input:
        PLAN.run_task,
    output:
        f"{PLAN.results}/runs/{{sweep}}/{{point}}/rep{{replicate}}.npz",
    log:
        f"{LOGS}/runs/{{sweep}}/{{point}}/rep{{replicate}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **PLAN.run_needs(),
    params:
        job=job("simulate:export_run"),
        results=lambda w, output: PLAN.results,
    shell:
        "{params.job} {params.results:q} {input:q} {output:q} 2> {log:q}"
