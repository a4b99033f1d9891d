/* "ping-pong BYTES" on two ranks prints the one-way time of such a message, in nanoseconds: the best of several batches. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size, bytes = atoi(argv[1]), trips = bytes > 4096 ? 50 : 10000;
    char *buffer = calloc(bytes, 1);
    double best = 1e9;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != 2) return 1;
    for (int batch = 0; batch < 8; batch++) {
        double start = MPI_Wtime();
        for (int i = 0; i < trips; i++) {
            if (rank == 0) MPI_Send(buffer, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(buffer, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            if (rank == 1) MPI_Send(buffer, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        }
        double took = (MPI_Wtime() - start) / trips / 2;
        if (took < best) best = took;
    }
    if (rank == 0) printf("took %.0f\n", best * 1e9);
    return MPI_Finalize();
}
