from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"


rule all:
    """The swarm paper in full: every sweep, table and figure, and the report."""
    input:
        lambda _: PLAN.receipts(PLAN.main),
        f"{PLAN.main}/report.html",


include: "workflow/rules/simulate.smk"
include: "workflow/rules/measure.smk"
