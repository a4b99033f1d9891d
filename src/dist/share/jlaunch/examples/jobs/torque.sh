#!/bin/bash
# Torque: qsub torque.sh
#PBS -l nodes=3:ppn=2,walltime=00:10:00
#PBS -v PATH

cd "$PBS_O_WORKDIR" || exit
# One rank for each line of the node file.
jlaunch ./app
