# The recordings of a sample sheet.

from swarmcy.studies.recordings.plan import REPORT_FILES, SAMPLE_FILES, RecordingsPlan

SHEET = RecordingsPlan(PLANNER)
RECORDINGS = str(SHEET.root)


rule recordings:
    """The tracks in the sample sheet, as one table and one report."""
    input:
        f"{RECORDINGS}/report.html",


rule analyze_sample:
    output:
        outputs=[f"{RECORDINGS}/{{sample}}/{file}" for file in SAMPLE_FILES],
    log:
        f"{RESULTS}/logs/analyze_sample/{{sample}}.log",
    wildcard_constraints:
        sample="[^/]+",
    conda:
        ENVIRONMENT
    resources:
        **needs(SHEET.cost),
    params:
        job=job(
            "recordings.jobs:analyze_sample",
            reads=lambda w: SHEET.sample(w).files,
            sample=lambda w: SHEET.sample(w).model_dump(exclude={"labels"}),
        ),
    shell:
        "{params.job} 2> {log:q}"


rule report_samples:
    input:
        analyses=planned(lambda _: expand(rules.analyze_sample.output, sample=SHEET.samples)),
    output:
        outputs=[f"{RECORDINGS}/{file}" for file in REPORT_FILES],
    log:
        f"{RESULTS}/logs/report_samples.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(lambda _: Cost(3 + len(SHEET.samples) / 5)),
    params:
        job=job(
            "recordings.jobs:report_samples",
            samples=lambda _: {folder: sample.model_dump() for folder, sample in SHEET.samples.items()},
        ),
    shell:
        "{params.job} 2> {log:q}"
