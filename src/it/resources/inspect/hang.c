/* Hangs: rank 1 waits for a message that nobody sends, and the others for rank 1. Rank 1 prints the world's size first.
 * With the argument "thread", rank 1 waits on a second thread. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

__attribute__((noinline)) static void *exchange_halo(void *unused) {
    int value;
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("%d\n", value);
    return unused;
}

int main(int argc, char **argv) {
    int rank, size, level;
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_SERIALIZED : MPI_THREAD_SINGLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        printf("size %d\n", size);
        fflush(stdout);
    }
    if (rank == 1 && argc > 1) {
        pthread_create(&thread, NULL, exchange_halo, NULL);
        pthread_join(thread, NULL);
    } else if (rank == 1) {
        exchange_halo(NULL);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
