#!/bin/bash
# Slurm: sbatch slurm.sh
#SBATCH --nodes=3 --ntasks-per-node=2 --time=10

# One rank for each task that the job asked for.
jlaunch ./app
