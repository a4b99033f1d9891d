/* Fault tolerance: rank 1 kills itself, and the others shrink their communicator and add up their old ranks. */
#include <mpi.h>

#include <mpi-ext.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, size, left, sum, nothing;
    MPI_Comm survivors;
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) raise(SIGKILL);
    if (MPI_Recv(&nothing, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE) == MPI_SUCCESS) return 1;
    MPIX_Comm_shrink(MPI_COMM_WORLD, &survivors);
    MPI_Comm_size(survivors, &left);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, survivors);
    printf("rank %d of %d: %d left, sum %d\n", rank, size, left, sum);
    MPI_Comm_free(&survivors);
    return MPI_Finalize();
}
