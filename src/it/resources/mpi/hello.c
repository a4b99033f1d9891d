/* Prints one line a rank: "rank 3 of 16 sum 120 host node1 shared 6". The sum is of all ranks' numbers, and "shared"
   is the size of the rank's shared-memory communicator. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#include "finalize.h"

int main(int argc, char **argv) {
    int rank, size, sum, shared;
    char host[256];
    MPI_Comm node;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &shared);
    MPI_Comm_free(&node);
    gethostname(host, sizeof host);
    printf("rank %d of %d sum %d host %s shared %d\n", rank, size, sum, host, shared);
    fflush(stdout);
    finalize(shared < size);
    return 0;
}
