/* The end of a program that may run across nodes.

   MPICH 4.0 over UCX's TCP transport often hangs in MPI_Finalize, under its own launcher too: a rank that waits in a PMI
   barrier no longer answers one that is still closing its connections. Across nodes, that library's ranks therefore take
   their leave of the launcher themselves, and exit. */
#include <mpi.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40100000
/* Sends a PMI command and reads the answer. While "serving", MPI goes on passing messages. */
static void ask(int pmi, const char *command, int serving) {
    struct pollfd answer = {pmi, POLLIN, 0};
    int found;
    char c;
    dprintf(pmi, "cmd=%s\n", command);
    while (serving && poll(&answer, 1, 1) == 0) {
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    while (read(pmi, &c, 1) == 1 && c != '\n') continue;
}
#endif

static void finalize(int across_nodes) {
#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40100000
    if (across_nodes) {
        int pmi = atoi(getenv("PMI_FD"));
        ask(pmi, "barrier_in", 1);
        ask(pmi, "barrier_in", 0); /* After this one, nobody is left to notice a closed connection. */
        ask(pmi, "finalize", 0);
        _exit(0);
    }
#endif
    MPI_Finalize();
}
