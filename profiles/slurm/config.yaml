# snakemake --profile profiles/slurm. See docs/cluster.md.
executor: slurm
jobs: 100          # submitted at a time
retries: 3         # each with twice the time and memory; finished runs and checkpoints are kept
latency-wait: 60   # seconds that a file may take to appear on a network file system

# Each rule states its own time and memory.
default-resources:
  mem_mb: 1000
  # slurm_account: my-project
  # slurm_partition: normal

# slurm-requeue: true            # on a partition that pre-empts
# slurm-status-command: squeue   # where Slurm has no accounting database

# A batch takes a minute. Ten of them, with their measurements, run one after another on one core.
cores: 1
groups:
  simulate_batch: batches
  measure_batch: batches
  runs_table: analysis
  count_patterns: analysis
  correlations: analysis
  intervals: analysis
  summary: analysis
  paper_tables: analysis
  audit_table: analysis
  scorecard: analysis
  draw_model: analysis
  draw_phase_map: analysis
  draw_sweep: analysis
  draw_audit: analysis
  report_page: analysis
  gathering_run: teams
  gathering_tables: analysis
  gathering_calibration: analysis
  gathering_figures: analysis
  analyze_sample: samples
group-components:
  batches: 10
  teams: 5
  samples: 10
  analysis: 100
