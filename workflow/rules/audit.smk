rule audit:
    """The other readings and the robustness checks; and the report, if the main study has been simulated."""
    input:
        up_to(root=PLAN.audit),
        lambda _: PLAN.audit_files(),
        lambda _: [f"{PLAN.main}/report.html"] * PLAN.is_simulated(PLAN.main),


use rule runs_table as audit_table with:
    input:
        tables("bootstrap", "summary"),
        PLAN.stamp("stats"),
    output:
        tables("audit"),
    log:
        "{root}/logs/audit_table.log",
    params:
        job=job("verdicts:write_audit"),
        arguments=lambda w: [w.root],


use rule runs_table as draw_audit with:
    input:
        tables("audit", "summary"),
        PLAN.stamp("figures"),
    output:
        figures("audit", "patterns"),
    log:
        "{root}/logs/draw_audit.log",
    params:
        job=job("figures:audit"),
        arguments=lambda w: [w.root],
