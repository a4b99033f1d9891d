# With Intel MPI and shm:ofa, any job that includes one of the new nodes aborts with
#   Got FATAL event 3
# jlaunch --doctor shows how those nodes differ. Until that is mended, use DAPL whenever one takes part.
version: 1

groups:
  new: n[13-16]

rules:
  - group: new
    mpi: intel:4-2018 # Later releases have neither OFA nor DAPL.
    reason: shm:ofa aborts on the new nodes
    env: # For every rank of the job, since all must agree.
      I_MPI_FABRICS: shm:dapl
