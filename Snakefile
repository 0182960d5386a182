from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"


rule all:
    """The swarm paper in full: every sweep, table and figure, and the report."""
    input:
        up_to("report.html"),


rule quick:
    """The same on a small grid of short runs."""
    input:
        up_to("report.html", root=PLAN.quick),


rule everything:
    """Both papers and the audit."""
    input:
        up_to("report.html"),
        up_to(root=PLAN.audit),
        lambda _: GATHERING.announced_outputs(),


include: "workflow/rules/simulate.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/statistics.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/audit.smk"
include: "workflow/rules/gathering.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/recordings.smk"
