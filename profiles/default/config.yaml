# Snakemake always reads this profile, and its keys win over those of --profile: keep resources out of it.
scheduler: greedy
rerun-incomplete: true
show-failed-logs: true
# The plan writes its files as they are asked for, so Snakemake must not rely on folder listings made earlier.
max-inventory-time: 0
