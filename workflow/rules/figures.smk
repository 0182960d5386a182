rule phase_map:
    """The phase map and the pattern counts of every sweep."""
    input:
        up_to("tables/patterns.csv", "figures/{sweep}/figure2_phase_map.png"),


rule figures:
    """Figures 1 to 6 for every sweep."""
    input:
        up_to("figures/figure1_model.png", "figures/{sweep}/figure2_phase_map.png", "figures/{sweep}/confounds.png"),


use rule runs_table as draw_model with:
    input:
        code("figures"),
    output:
        figures("figure1_model"),
    log:
        "{root}/logs/draw_model.log",
    params:
        job=job("figures:model"),


use rule runs_table as draw_phase_map with:
    input:
        tables("runs"),
        code("figures"),
    output:
        figures("{sweep}/figure2_phase_map"),
    log:
        "{root}/logs/draw_phase_map/{sweep}.log",
    params:
        job=job("figures:phase_map"),
        arguments=lambda w: [w.root, w.sweep],


use rule runs_table as draw_sweep with:
    input:
        tables("runs", "bootstrap", "summary"),
        "{root}/work/details.json",
        code("figures"),
    output:
        figures(*expand("{{sweep}}/{name}", name=SWEEP_FIGURES)),
    log:
        "{root}/logs/draw_sweep/{sweep}.log",
    params:
        job=job("figures:of_sweep"),
        arguments=lambda w: [w.root, w.sweep],
