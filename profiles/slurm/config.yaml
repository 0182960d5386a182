# snakemake --profile profiles/slurm. See docs/cluster.md.
executor: slurm
jobs: 100          # submitted at a time
retries: 3         # each with twice the time and memory; finished runs and checkpoints are kept
keep-going: true   # a job that fails for good stops only those that need its files
latency-wait: 60   # seconds that a file may take to appear on a network file system

# Each rule states its own time and memory.
default-resources:
  mem_mb: 1000
  disk_mb: 1000
  # slurm_account: my-project
  # slurm_partition: normal

# slurm-requeue: true   # on a partition that pre-empts
