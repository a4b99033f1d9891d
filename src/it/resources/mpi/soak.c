/* One task of the soak. With "sum" every rank prints "done" and the number of processes that took part in a sum; "spawn"
   adds a child to those. With "abort" the last rank calls MPI_Abort with 7, and with "crash" it kills itself. The others
   then wait outside MPI, where they would notice the death and could fail first. */
#include <signal.h>
#include <string.h>

#include "finalize.h"

int main(int argc, char **argv) {
    int rank, size, shared, one = 1, total;
    MPI_Comm other, all = MPI_COMM_WORLD, node;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &shared);
    MPI_Comm_free(&node);
    MPI_Comm_get_parent(&other);
    if (!strcmp(argv[1], "spawn")) {
        MPI_Comm_spawn(argv[0], (char *[]){"child", NULL}, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other, MPI_ERRCODES_IGNORE);
    }
    if (other != MPI_COMM_NULL) MPI_Intercomm_merge(other, !strcmp(argv[1], "child"), &all);
    MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, all);
    if (!strcmp(argv[1], "abort") || !strcmp(argv[1], "crash")) {
        MPI_Reduce(&one, &total, 1, MPI_INT, MPI_SUM, size - 1, MPI_COMM_WORLD);
        while (rank < size - 1) pause();
        usleep(100000);
        if (!strcmp(argv[1], "abort")) MPI_Abort(MPI_COMM_WORLD, 7);
        raise(SIGKILL);
    }
    printf("done %d\n", total);
    fflush(stdout);
    if (other != MPI_COMM_NULL) {
        MPI_Comm_free(&all);
        MPI_Comm_disconnect(&other);
    }
    finalize(shared < size);
    return 0;
}
