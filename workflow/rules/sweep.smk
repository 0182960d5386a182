# Any grid of swarms: simulate, measure, tabulate, report. `{root}` is a study's folder, such as results/quick.


rule simulate:
    """Every run of every sweep, into the cache."""
    input:
        up_to(),


rule describe:
    """The descriptors and the regime of every run."""
    input:
        up_to(),
        planned(lambda _: SWEEPS.measurements(RESULTS)),


rule classify:
    """The table of runs and, in a study of one's own, that of conditions."""
    input:
        up_to("tables/runs.csv", *["tables/conditions.csv"] * (not SWEEPS.config.paper)),


rule report:
    """The report page."""
    input:
        up_to("report.html"),


rule study_file:
    output:
        study="{root}/study.json",
    log:
        "{root}/logs/study_file.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **needs(Cost(0.1)),
    params:
        job=job("sweep.study_file:write_study", contents=SWEEPS.study),
    shell:
        "{params.job} 2> {log:q}"


rule simulate_batch:
    input:
        genomes=planned(SWEEPS.genomes),
    output:
        receipt=f"{RESULTS}/work/simulated/{{batch}}.json",
    log:
        f"{RESULTS}/logs/simulate/{{batch}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.simulating),
    params:
        job=job(
            "sweep.simulate:simulate_batch",
            {"recompute": PLANNER.config.recompute},
            results=RESULTS,
            runs=SWEEPS.batch,
            replay=SWEEPS.replay,
        ),
    shell:
        "{params.job} 2> {log:q}"


rule single_run:
    """For example results/runs/main/kappa=6,fov=3pi_2,omega=pi,noise=0.05/rep0.npz."""
    input:
        receipt=planned(SWEEPS.receipt_of_run),
    output:
        run=f"{RESULTS}/runs/{{sweep}}/{{point}}/rep{{replicate}}.npz",
    log:
        f"{RESULTS}/logs/runs/{{sweep}}/{{point}}/rep{{replicate}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **needs(Cost(0.2)),
    params:
        job=job(
            "sweep.simulate:export_run",
            results=RESULTS,
            settings=lambda w: SWEEPS.named_run(w).model_dump(mode="json"),
            analysis=lambda w: SWEEPS.sweep(w.sweep).model_dump(include={"measures", "regimes"}),
        ),
    shell:
        "{params.job} 2> {log:q}"


rule measure_batch:
    input:
        receipt=f"{RESULTS}/work/simulated/{{batch}}.json",
    output:
        measurements=f"{RESULTS}/work/measured/{{method}}/{{batch}}.json",
    log:
        f"{RESULTS}/logs/measure/{{method}}/{{batch}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.measuring),
    params:
        job=job("sweep.measure:measure_batch", results=RESULTS, method=SWEEPS.method),
    shell:
        "{params.job} 2> {log:q}"


rule runs_table:
    input:
        study="{root}/study.json",
        measurements=planned(lambda w: SWEEPS.measurements(w.root)),
    output:
        runs="{root}/tables/runs.csv",
        regimes="{root}/tables/regimes.csv",
        patterns="{root}/tables/patterns.csv",
        details="{root}/work/details.json",
    log:
        "{root}/logs/runs_table.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.cost(0.5, 0.0002)),
    params:
        job=job("sweep.tables:write_runs", order=lambda w: SWEEPS.measured(w.root)),
    shell:
        "{params.job} 2> {log:q}"


rule conditions_table:
    input:
        study="{root}/study.json",
        runs="{root}/tables/runs.csv",
    output:
        conditions="{root}/tables/conditions.csv",
    log:
        "{root}/logs/conditions_table.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(SWEEPS.cost(0.7, 0.0003)),
    params:
        job=job("sweep.conditions:write_conditions"),
    shell:
        "{params.job} 2> {log:q}"


if not SWEEPS.config.paper:
    with refusing():
        CURVES = ["overview", *SWEEPS.quantities]

    rule figures:
        """Each quantity against the axes."""
        input:
            up_to(*figure(*(f"figures/{name}" for name in CURVES))),

    rule draw_quantities:
        input:
            study="{root}/study.json",
            conditions="{root}/tables/conditions.csv",
        output:
            figures=figure(*(f"{{root}}/figures/{name}" for name in CURVES)),
        log:
            "{root}/logs/draw_quantities.log",
        conda:
            ENVIRONMENT
        resources:
            **needs(SWEEPS.cost(1 + 0.5 * len(CURVES), 0.0003)),
        params:
            job=job("sweep.curves:draw_quantities", quantities=SWEEPS.quantities),
        shell:
            "{params.job} 2> {log:q}"

    rule report_page:
        input:
            study="{root}/study.json",
            runs="{root}/tables/runs.csv",
            conditions="{root}/tables/conditions.csv",
            figures=planned(lambda w: SWEEPS.report_figures(w.root, *CURVES)),
            chapters=chapters("page"),
        output:
            page="{root}/report.html",
        log:
            "{root}/logs/report_page.log",
        conda:
            ENVIRONMENT
        resources:
            **needs(SWEEPS.cost(2, 0.001)),
        params:
            job=job("sweep.report:write_report"),
        shell:
            "{params.job} 2> {log:q}"
