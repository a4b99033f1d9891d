/* misbehave HOW RANK SIZE: after MPI_Init that rank does the wrong thing, while the others go on to MPI_Finalize.
   HOW is abort, crash, leave (without MPI_Finalize), sleep or none. A world of another size ends with status 98. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != atoi(argv[3])) return 98;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == atoi(argv[2])) {
        fprintf(stderr, "last words of rank %d\n", rank);
        if (!strcmp(argv[1], "abort")) MPI_Abort(MPI_COMM_WORLD, 42);
        if (!strcmp(argv[1], "crash")) raise(SIGKILL);
        if (!strcmp(argv[1], "leave")) _exit(0);
        if (!strcmp(argv[1], "sleep")) pause();
    }
    MPI_Finalize();
    return 0;
}
