/* hello.c, whose rank 1 is half a second late in closing its UCX endpoints. By then rank 0 has destroyed its queue pairs. */
#define _GNU_SOURCE
#include <dlfcn.h>

#include "../mpi/hello.c"

void *ucp_disconnect_nb(void *endpoint) {
    static int calls;
    void *(*ucx)(void *) = dlsym(RTLD_NEXT, "ucp_disconnect_nb");
    if (calls++ == 0 && atoi(getenv("PMI_RANK")) == 1) {
        fputs("rank 1 of 2 is late\n", stderr);
        usleep(500000);
    }
    return ucx(endpoint);
}
