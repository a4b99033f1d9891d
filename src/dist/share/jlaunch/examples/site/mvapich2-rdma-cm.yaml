# MVAPICH2 with MV2_USE_RDMA_CM=1 aborts with
#   PMI Lookup name failed
# jlaunch's PMI server accepts the library's keys as they are. Where a node has no /etc/mv2.conf, jlaunch
# supplies one with that node's IPoIB address. This file only turns the connection manager on for everyone.
version: 1

rules:
  - mpi: mvapich2
    reason: the fabric has several subnets
    env:
      MV2_USE_RDMA_CM: 1
