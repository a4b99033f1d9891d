/* MPI_Finalize for programs that run across nodes.

   MPICH 4.0 over UCX's TCP transport hangs in MPI_Finalize, under its own launcher too, when one rank starts closing
   connections while another is still in an earlier call or still connecting. With that library every pair of ranks
   therefore talks once, and then all meet outside MPI, in a PMI barrier. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void finalize(void) {
#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40100000
    if (getenv("PMI_FD")) {
        int pmi = atoi(getenv("PMI_FD"));
        char c;
        int size;
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        char out[size], in[size];
        MPI_Alltoall(out, 1, MPI_CHAR, in, 1, MPI_CHAR, MPI_COMM_WORLD);
        dprintf(pmi, "cmd=barrier_in\n");
        while (read(pmi, &c, 1) == 1 && c != '\n') continue;
    }
#endif
    MPI_Finalize();
}
