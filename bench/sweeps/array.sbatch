#!/bin/sh
# Runs a sweep as a Slurm job array, one shard a task:
#
#   sbatch array.sbatch my.cfg
#   bench merge results/my-shard*of8.csv --out my.csv
#
# Options after the file go to the sweep. Set BENCH if `bench` is not on the PATH.
#
# Any one range serves as the array, such as 1-100 or 0-15%4.
#SBATCH --array=0-7
# Other jobs on a node would disturb the times. If only accuracy matters, ask for --cpus-per-task
# and --mem instead. Add a --constraint or --partition that keeps the tasks on one kind of node.
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=1:00:00
#SBATCH --job-name=separatrix
#SBATCH --requeue
set -eu

sweep=${1:?usage: sbatch array.sbatch SWEEP.cfg [OPTIONS]}
shift
name=$(basename "$sweep")

# Each task adds its shard to the name. With --resume, a task that is requeued or submitted again
# carries on from its file. `exec` lets Slurm's SIGTERM reach the sweep, which then saves.
exec "${BENCH:-bench}" sweep "$sweep" --out "results/${name%.*}.csv" --resume "$@"
