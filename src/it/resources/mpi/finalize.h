/* MPI_Finalize for programs that run across nodes.

   MPICH 4.0 over UCX's TCP transport hangs in MPI_Finalize, under its own launcher too, when one rank starts closing
   connections while another is still in an earlier call. With that library the ranks first meet outside MPI, in a PMI
   barrier. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void finalize(void) {
#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40100000
    if (getenv("PMI_FD")) {
        int pmi = atoi(getenv("PMI_FD"));
        char c;
        dprintf(pmi, "cmd=barrier_in\n");
        while (read(pmi, &c, 1) == 1 && c != '\n') continue;
    }
#endif
    MPI_Finalize();
}
