# Each node has one InfiniBand port for MPI and one for storage, and Open MPI warns
#   No OpenFabrics connection schemes reported that they were able to be used on a specific port
# Nothing on a node says which port is which. Name it here, and each MPI family gets it in its own spelling.
version: 1

ports:
  use: mlx4_0:1 # Or name the storage port:  avoid: mlx4_0:2

# Keep jlaunch's own connections off the storage network too.
control-interface: ib0

rules:
  - hosts: n[09-10]
    reason: these two are cabled the other way round
    ports:
      use: mlx4_0:2
