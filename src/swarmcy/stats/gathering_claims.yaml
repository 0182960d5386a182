# What Nagar, Furman and Nitschke (ALIFE 2019) report.
#
# paper: the published value. sign: the direction claimed, or 0 for no difference.
# Ours is the mean of `measure` over the rows of runs.csv that match `of`, less its mean over those that match `minus`.

- id: performance_so_simple
  text: Task performance of NEAT-M, simple environment
  source: Table 2
  paper: 0.96
  measure: performance
  of: {environment: simple, pick: so}
- id: performance_mo_simple
  text: Task performance of NEAT-M-MODS, simple environment
  source: Table 2
  paper: 0.95
  measure: performance
  of: {environment: simple, pick: mo}
- id: performance_so_medium
  text: Task performance of NEAT-M, medium environment
  source: Table 2
  paper: 0.86
  measure: performance
  of: {environment: medium, pick: so}
- id: performance_mo_medium
  text: Task performance of NEAT-M-MODS, medium environment
  source: Table 2
  paper: 0.78
  measure: performance
  of: {environment: medium, pick: mo}
- id: performance_so_difficult
  text: Task performance of NEAT-M, difficult environment
  source: Table 2
  paper: 0.61
  measure: performance
  of: {environment: difficult, pick: so}
- id: performance_mo_difficult
  text: Task performance of NEAT-M-MODS, difficult environment
  source: Table 2
  paper: 0.49
  measure: performance
  of: {environment: difficult, pick: mo}
- id: simplicity_so_simple
  text: Neural simplicity of NEAT-M, simple environment
  source: Table 2
  paper: 0.67
  measure: simplicity
  of: {environment: simple, pick: so}
- id: simplicity_mo_simple
  text: Neural simplicity of NEAT-M-MODS, simple environment
  source: Table 2
  paper: 0.94
  measure: simplicity
  of: {environment: simple, pick: mo}
- id: simplicity_so_medium
  text: Neural simplicity of NEAT-M, medium environment
  source: Table 2
  paper: 0.77
  measure: simplicity
  of: {environment: medium, pick: so}
- id: simplicity_mo_medium
  text: Neural simplicity of NEAT-M-MODS, medium environment
  source: Table 2
  paper: 0.92
  measure: simplicity
  of: {environment: medium, pick: mo}
- id: simplicity_so_difficult
  text: Neural simplicity of NEAT-M, difficult environment
  source: Table 2
  paper: 0.71
  measure: simplicity
  of: {environment: difficult, pick: so}
- id: simplicity_mo_difficult
  text: Neural simplicity of NEAT-M-MODS, difficult environment
  source: Table 2
  paper: 0.93
  measure: simplicity
  of: {environment: difficult, pick: mo}
- id: performance_gap_simple
  text: NEAT-M performs better than NEAT-M-MODS, simple environment
  source: Table 2
  paper: 0.01
  sign: 1
  measure: performance
  of: {environment: simple, pick: so}
  minus: {environment: simple, pick: mo}
- id: performance_gap_medium
  text: NEAT-M performs better than NEAT-M-MODS, medium environment
  source: Table 2
  paper: 0.08
  sign: 1
  measure: performance
  of: {environment: medium, pick: so}
  minus: {environment: medium, pick: mo}
- id: performance_gap_difficult
  text: NEAT-M performs better than NEAT-M-MODS, difficult environment
  source: Table 2
  paper: 0.12
  sign: 1
  measure: performance
  of: {environment: difficult, pick: so}
  minus: {environment: difficult, pick: mo}
- id: simplicity_gap_simple
  text: NEAT-M-MODS has simpler networks, simple environment
  source: Table 2
  paper: 0.27
  sign: 1
  measure: simplicity
  of: {environment: simple, pick: mo}
  minus: {environment: simple, pick: so}
- id: simplicity_gap_medium
  text: NEAT-M-MODS has simpler networks, medium environment
  source: Table 2
  paper: 0.15
  sign: 1
  measure: simplicity
  of: {environment: medium, pick: mo}
  minus: {environment: medium, pick: so}
- id: simplicity_gap_difficult
  text: NEAT-M-MODS has simpler networks, difficult environment
  source: Table 2
  paper: 0.22
  sign: 1
  measure: simplicity
  of: {environment: difficult, pick: mo}
  minus: {environment: difficult, pick: so}
- id: morphology_gap_simple
  text: NEAT-M-MODS has a simpler morphology, as the paper describes it, simple environment
  source: Results
  paper: 0.32
  sign: 1
  measure: morphology
  of: {environment: simple, pick: mo}
  minus: {environment: simple, pick: so}
- id: morphology_gap_medium
  text: NEAT-M-MODS has a simpler morphology, as the paper describes it, medium environment
  source: Results
  paper: 0.35
  sign: 1
  measure: morphology
  of: {environment: medium, pick: mo}
  minus: {environment: medium, pick: so}
- id: morphology_gap_difficult
  text: NEAT-M-MODS has a simpler morphology, as the paper describes it, difficult environment
  source: Results
  paper: 0.27
  sign: 1
  measure: morphology
  of: {environment: difficult, pick: mo}
  minus: {environment: difficult, pick: so}
- id: morphology_as_run_gap_simple
  text: NEAT-M-MODS has a simpler morphology, by the formula in the authors' code, simple environment
  source: Results
  paper: 0.32
  sign: 1
  measure: morphology_as_run
  of: {environment: simple, pick: mo}
  minus: {environment: simple, pick: so}
- id: morphology_as_run_gap_medium
  text: NEAT-M-MODS has a simpler morphology, by the formula in the authors' code, medium environment
  source: Results
  paper: 0.35
  sign: 1
  measure: morphology_as_run
  of: {environment: medium, pick: mo}
  minus: {environment: medium, pick: so}
- id: morphology_as_run_gap_difficult
  text: NEAT-M-MODS has a simpler morphology, by the formula in the authors' code, difficult environment
  source: Results
  paper: 0.27
  sign: 1
  measure: morphology_as_run
  of: {environment: difficult, pick: mo}
  minus: {environment: difficult, pick: so}
- id: knee_matches_simple
  text: The best knee point performs as well as NEAT-M, simple environment
  source: Results
  sign: 0
  measure: performance
  of: {environment: simple, pick: so}
  minus: {environment: simple, pick: mo_knee}
- id: knee_matches_medium
  text: The best knee point performs as well as NEAT-M, medium environment
  source: Results
  sign: 0
  measure: performance
  of: {environment: medium, pick: so}
  minus: {environment: medium, pick: mo_knee}
- id: knee_matches_difficult
  text: The best knee point performs as well as NEAT-M, difficult environment
  source: Results
  sign: 0
  measure: performance
  of: {environment: difficult, pick: so}
  minus: {environment: difficult, pick: mo_knee}
- id: so_grows_simple
  text: Simplicity falls during NEAT-M, simple environment
  source: Figure 3
  sign: -1
  measure: simplicity_change
  of: {environment: simple, pick: so}
- id: so_grows_medium
  text: Simplicity falls during NEAT-M, medium environment
  source: Figure 3
  sign: -1
  measure: simplicity_change
  of: {environment: medium, pick: so}
- id: so_grows_difficult
  text: Simplicity falls during NEAT-M, difficult environment
  source: Figure 3
  sign: -1
  measure: simplicity_change
  of: {environment: difficult, pick: so}
- id: mo_level_simple
  text: Simplicity stays level during NEAT-M-MODS, simple environment
  source: Figure 3
  sign: 0
  measure: simplicity_change
  of: {environment: simple, pick: mo}
- id: mo_level_medium
  text: Simplicity stays level during NEAT-M-MODS, medium environment
  source: Figure 3
  sign: 0
  measure: simplicity_change
  of: {environment: medium, pick: mo}
- id: mo_level_difficult
  text: Simplicity stays level during NEAT-M-MODS, difficult environment
  source: Figure 3
  sign: 0
  measure: simplicity_change
  of: {environment: difficult, pick: mo}
- id: mo_alike_simple
  text: NEAT-M-MODS is as simple in the medium environment as in the simple one
  source: Figure 3
  sign: 0
  measure: simplicity
  of: {environment: medium, pick: mo}
  minus: {environment: simple, pick: mo}
- id: mo_alike_difficult
  text: NEAT-M-MODS is as simple in the medium environment as in the difficult one
  source: Figure 3
  sign: 0
  measure: simplicity
  of: {environment: medium, pick: mo}
  minus: {environment: difficult, pick: mo}
