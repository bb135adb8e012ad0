#!/usr/bin/env bash
# Run the toy workflow through a private single-node Slurm on loopback, and check that its scores
# equal a local run's. Needs root, `make install`, and Debian's slurmctld, slurmd and munge.
set -euo pipefail
project="$(cd "$(dirname "$0")/../.." && pwd)"
work="$(mktemp -d)"
chmod 755 "$work"
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null || true; wait' EXIT
echo "Logs and results are in $work"

host="$(hostname -s)"
mkdir "$work/state" "$work/spool"
export SLURM_CONF="$work/slurm.conf"
cat > "$SLURM_CONF" <<EOF
ClusterName=toy
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
ReturnToService=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000
PartitionName=toy Nodes=ALL Default=YES MaxTime=INFINITE State=UP
EOF

# The plugin clears SLURM_* variables inside a job, so srun is told again where this Slurm is.
mkdir "$work/bin"
printf '#!/bin/sh\nSLURM_CONF="%s" exec "%s" "$@"\n' "$SLURM_CONF" "$(command -v srun)" > "$work/bin/srun"
chmod +x "$work/bin/srun"
export PATH="$work/bin:$PATH"

mungekey --create --keyfile "$work/munge.key"
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
  --pid-file "$work/munged.pid" --seed-file "$work/munged.seed" &> "$work/munged.log" &
daemons+=($!)
sleep 1
slurmctld -D &> "$work/slurmctld.log" &
daemons+=($!)
slurmd -D &> "$work/slurmd.log" &
daemons+=($!)
timeout 60 bash -c 'until [ "$(sinfo -h -o %T 2>/dev/null)" = idle ]; do sleep 1; done'

cd "$work"
snakemake=("$project/.venv/bin/snakemake" --snakefile "$project/workflow/Snakefile"
  --configfile "$project/config/toy.yaml" --quiet rules host)
# This Slurm keeps no accounts, so jobs are watched with squeue.
"${snakemake[@]}" --profile "$project/workflow/profiles/slurm" --slurm-no-account \
  --slurm-status-command squeue --slurm-init-seconds-before-status-checks 5 \
  --config results=cluster
echo "Slurm ran $(squeue -h -t COMPLETED | wc -l) jobs."
"${snakemake[@]}" --cores all --until scores --config results=local
cmp cluster/scores.csv local/scores.csv
echo "The scores are identical."
