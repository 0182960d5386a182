rule correlate:
    """Correlations and partial correlations."""
    input:
        up_to("tables/correlations.csv"),


rule bootstrap:
    """Their intervals, the other statistics, and Tables 1 to 3."""
    input:
        up_to("tables/table1.csv", "tables/summary.csv"),


use rule runs_table as count_patterns with:
    input:
        tables("runs"),
        code("stats"),
    output:
        tables("regimes", "patterns"),
    log:
        "{root}/logs/count_patterns.log",
    params:
        job=job("statistics:count"),


use rule runs_table as correlations with:
    input:
        tables("runs"),
        code("stats"),
    output:
        tables("correlations"),
    log:
        "{root}/logs/correlations.log",
    params:
        job=job("statistics:correlate"),


use rule runs_table as intervals with:
    input:
        tables("runs", "correlations"),
        code("stats"),
    output:
        tables("bootstrap"),
    log:
        "{root}/logs/intervals.log",
    resources:
        **PLAN.study_needs(0.0008),
    params:
        job=job("statistics:bootstrap"),


use rule runs_table as summary with:
    input:
        tables("runs"),
        code("stats"),
    output:
        tables("summary"),
    log:
        "{root}/logs/summary.log",
    resources:
        **PLAN.study_needs(0.0002),
    params:
        job=job("statistics:summary"),


use rule runs_table as paper_tables with:
    input:
        tables("bootstrap"),
        code("stats"),
    output:
        tables("table1", "table2", "table3"),
    log:
        "{root}/logs/paper_tables.log",
    params:
        job=job("statistics:paper_tables"),
