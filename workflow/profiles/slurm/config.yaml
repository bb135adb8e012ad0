# snakemake --profile workflow/profiles/slurm
# Each rule states its own threads, memory and run time. Add your site's account and partition:
#   --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
latency-wait: 30
# Named tables and figures take seconds each, so they are sent to the queue in bundles.
groups:
  table: draw
  figure: draw
group-components:
  draw: 4
