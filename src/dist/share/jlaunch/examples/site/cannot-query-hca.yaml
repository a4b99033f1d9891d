# MVAPICH2 dies with
#   cannot query HCA
# jlaunch --doctor tells a missing driver from a missing or denied device file, a port that is down and a
# missing subnet manager. jlaunch passes each node's live adapter and port by itself; a site file is needed
# only where a port is up but must not be used.
version: 1

rules:
  - mpi: mvapich2
    reason: port 1 leads to another subnet
    ports:
      use: "*:2" # Port 2, whatever the adapter is called.
