#!/bin/bash
# Grid Engine: qsub sge.sh. "qconf -spl" lists the parallel environments; this one is named mpi.
#$ -S /bin/bash -cwd -j y -pe mpi 6

PATH=$SGE_O_PATH # Yours when you submitted, which the login shell has replaced.
# One rank for each granted slot.
jlaunch ./app
