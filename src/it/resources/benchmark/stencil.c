/* stencil CELLS STEPS [sum]: heat flow along a rod, in MPI and OpenMP. CELLS are shared out among the ranks, which exchange
 * their ends at every step, and with "sum" add up a number too, as a solver does to see whether it is done. Prints the
 * microseconds spent computing, the world's size, and the rod's heat. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int provided, rank, size;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int cells = atoi(argv[1]) / size, steps = atoi(argv[2]);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    double *now = calloc(cells + 2, sizeof *now), *next = calloc(cells + 2, sizeof *next);
    now[1] = rank == 0 ? 1000 : 0;
    for (int i = 1; i <= cells; i++) now[i] += 1;

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int step = 0; step < steps; step++) {
        MPI_Sendrecv(&now[1], 1, MPI_DOUBLE, left, 0, &now[cells + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(&now[cells], 1, MPI_DOUBLE, right, 1, &now[0], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for
        for (int i = 1; i <= cells; i++) next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
        double change = next[1] - now[1];
        if (argc > 3) MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        double *last = now;
        now = next;
        next = last;
    }
    double own = -cells, heat;
    for (int i = 1; i <= cells; i++) own += now[i];
    MPI_Reduce(&own, &heat, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("took %.0f ranks %d heat %.0f\n", (MPI_Wtime() - start) * 1e6, size, heat);
    return MPI_Finalize();
}
