/* Each rank writes pid.RANK. Rank 1 then stops inside the making of a shared window, at its first attempt to open a file in
   shared memory, so that the file which rank 0 has made for that window stays. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int stalling;

static void announce(int rank) {
    char name[32];
    snprintf(name, sizeof name, "pid.%d", rank);
    FILE *file = fopen(name, "w");
    fprintf(file, "%d\n", getpid());
    fclose(file);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (stalling && strncmp(path, "/dev/shm/", 9) == 0) {
        announce(1);
        for (;;) pause();
    }
    return openat(AT_FDCWD, path, flags, mode);
}

int main(int argc, char **argv) {
    int rank, size;
    char *memory;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != 2) return 1;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) announce(0);
    stalling = rank == 1;
    MPI_Win_allocate_shared(4096, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    return 1;
}
