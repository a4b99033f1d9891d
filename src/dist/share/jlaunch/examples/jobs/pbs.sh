#!/bin/bash
# OpenPBS and PBS Pro: qsub pbs.sh. Without mpiprocs, a chunk has one slot.
#PBS -l select=3:ncpus=2:mpiprocs=2
#PBS -l walltime=00:10:00
#PBS -v PATH

cd "$PBS_O_WORKDIR" || exit
# One rank for each line of the node file.
jlaunch ./app
