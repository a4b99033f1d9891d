version: 1
launcher: ssh
control-interface: eth0
fabrics: [infiniband, tcp]
ports:
  use: mlx4_0:1
  avoid: [ib1]
env: {A: no, B: 010}
groups:
  new: n[13-16]
rules:
  - group: new
    hosts: [login]
    mpi: intel:4-2018
    reason: they abort
    fabrics: roce
    ports: {use: "*:2"}
    env:
      I_MPI_FABRICS: shm:dapl
    node-env:
      C: 1:2
