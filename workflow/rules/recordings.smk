rule recordings:
    """The tracks in the sample sheet, as one table and one report."""
    input:
        f"{RECORDINGS.root}/report.html",


rule analyze_sample:
    input:
        code("samples"),
        task=lambda w: RECORDINGS.sample_task(w.sample),
    output:
        multiext(
            f"{RECORDINGS.root}/{{sample,[^/]+}}/",
            "series.csv",
            "windows.csv",
            "summary.csv",
            "summary.png",
            "summary.pdf",
        ),
        findings=f"{RECORDINGS.root}/{{sample,[^/]+}}/findings.json",
    log:
        f"{LOGS}/analyze_sample/{{sample}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **RECORDINGS.sample_needs(),
    params:
        job=job("recordings:analyze_sample"),
    shell:
        "{params.job} {input.task:q} {output.findings:q} 2> {log:q}"


rule report_samples:
    input:
        lambda _: expand(rules.analyze_sample.output, sample=RECORDINGS.samples),
        code("samples_page"),
        sheet=lambda _: RECORDINGS.sheet_file(),
    output:
        multiext(f"{RECORDINGS.root}/treatments", ".png", ".pdf"),
        table=f"{RECORDINGS.root}/recordings.csv",
        page=f"{RECORDINGS.root}/report.html",
    log:
        f"{LOGS}/report_samples.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **RECORDINGS.page_needs(),
    params:
        job=job("recordings:report_samples"),
    shell:
        "{params.job} {input.sheet:q} {output.table:q} {output.page:q} 2> {log:q}"
