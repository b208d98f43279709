#!/bin/bash
# One sweep on several SLURM nodes:   sbatch docs/slurm.sbatch p1m --out results/p1m
# Submit it with the project's environment active. See clusters.md. Not yet run on a real SLURM cluster.
#SBATCH --job-name=wsd
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
# Two Rays on one node would contend for the same ports.
#SBATCH --exclusive
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=2G
#SBATCH --time=02:00:00
#SBATCH --signal=B:TERM@60
set -euo pipefail

# Anyone who can reach Ray's ports can run code as you, unless it asks for a token. srun passes these on.
RAY_AUTH_TOKEN=$(python -c 'import secrets; print(secrets.token_hex(32))')
export RAY_AUTH_TOKEN RAY_AUTH_MODE=token RAY_USAGE_STATS_ENABLED=0
# Short, as Ray's sockets lie below it.
export RAY_TMPDIR=/tmp/ray-$SLURM_JOB_ID

# This script runs on the first node, which becomes the head.
head=$SLURMD_NODENAME
head_ip=$(getent ahostsv4 "$head" | awk '$1 !~ /^127\./ { print $1; exit }')
: "${head_ip:?$head has no IPv4 address but loopback. Set head_ip by hand.}"
port=$((20000 + SLURM_JOB_ID % 10000))
step=(srun --ntasks-per-node=1 --cpus-per-task="$SLURM_CPUS_PER_TASK")
# Left alone, Ray would claim the whole host's CPUs and a third of its memory.
node=(ray start --block --num-cpus="$SLURM_CPUS_PER_TASK" --num-gpus="${SLURM_GPUS_ON_NODE:-0}"
    --object-store-memory=2000000000)

await_nodes() {
    timeout 300 python - "$head_ip" "$port" "$1" <<'PYTHON'
import socket, sys, time
import ray

host, port, wanted = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
while socket.socket().connect_ex((host, port)):
    time.sleep(1)
ray.init(address=f"{host}:{port}")
while sum(node["Alive"] for node in ray.nodes()) < wanted:
    time.sleep(1)
PYTHON
}

"${step[@]}" --nodes=1 --ntasks=1 --nodelist="$head" \
    "${node[@]}" --head --node-ip-address="$head_ip" --port="$port" --include-dashboard=false &
await_nodes 1
others=$((SLURM_JOB_NUM_NODES - 1))
if ((others)); then
    "${step[@]}" --nodes="$others" --ntasks="$others" --exclude="$head" --kill-on-bad-exit=0 --wait=0 --no-kill \
        "${node[@]}" --address="$head_ip:$port" &
    await_nodes "$SLURM_JOB_NUM_NODES"
fi

# With exec, SLURM's warning reaches the sweep, which saves its results. SLURM ends Ray when the sweep ends.
exec wsd sweep "$@" --ray-address "$head_ip:$port"
