/* Looks around from inside an MPI program. "inside info" prints MPI_INFO_ENV; "inside run COMMAND" has rank 0 run a shell
   command; "inside spawn HOST COMMAND" spawns two copies there, whose rank 0 runs it. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *keys[] = {"command", "argv", "maxprocs", "soft", "arch", "wdir", "ompi_num_apps", "ompi_first_rank", "ompi_np"};
    char value[1024];
    int rank, size, known, failed = 0;
    MPI_Comm other;
    MPI_Info where;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_get_parent(&other);
    if (!strcmp(argv[1], "info")) {
        for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
            MPI_Info_get(MPI_INFO_ENV, keys[i], sizeof value - 1, value, &known);
            printf("%d of %d %s=%s\n", rank, size, keys[i], known ? value : "");
        }
    } else if (!strcmp(argv[1], "spawn")) {
        MPI_Info_create(&where);
        MPI_Info_set(where, "host", argv[2]);
        MPI_Comm_spawn(argv[0], (char *[]){"run", argv[3], NULL}, 2, where, 0, MPI_COMM_WORLD, &other, MPI_ERRCODES_IGNORE);
    } else if (rank == 0) {
        failed = system(argv[2]) != 0;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (other != MPI_COMM_NULL) MPI_Comm_disconnect(&other);
    MPI_Finalize();
    return failed;
}
