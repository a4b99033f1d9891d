/* Prints lines that it never flushes. With "early" it crashes before MPI_Init, with "crash" after it, and with "wait"
   it waits to be killed. With "bytes" it writes every byte value many times, and ends well. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, size;

    if (strcmp(argv[1], "bytes") == 0) {
        MPI_Init(&argc, &argv);
        static char block[256];
        for (int i = 0; i < 256; i++) block[i] = (char) i;
        for (int i = 0; i < 8192; i++) fwrite(block, 1, sizeof block, stdout);
        return MPI_Finalize();
    }
    puts("starting");
    if (strcmp(argv[1], "early") == 0) raise(SIGKILL);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    printf("rank %d of %d\n", rank, size);
    puts("last words");
    MPI_Barrier(MPI_COMM_WORLD);
    if (strcmp(argv[1], "crash") == 0) raise(SIGKILL);
    pause();
}
