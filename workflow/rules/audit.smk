rule audit:
    """The other readings and the robustness checks."""
    input:
        up_to(root=PLAN.audit),
        lambda _: PLAN.audit_files(),
        report_if_simulated,


use rule runs_table as audit_table with:
    input:
        tables("bootstrap", "summary"),
        code("stats"),
    output:
        tables("audit"),
    log:
        "{root}/logs/audit_table.log",
    params:
        job=job("audit:tabulate"),


use rule runs_table as draw_audit with:
    input:
        tables("audit", "summary"),
        code("figures"),
    output:
        figures("audit", "patterns"),
    log:
        "{root}/logs/draw_audit.log",
    params:
        job=job("audit:draw"),
