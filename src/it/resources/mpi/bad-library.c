/* A libpmix or libhwloc that misbehaves as soon as it is asked to start: with -DCRASH it crashes, with -DEXIT it ends
   its process, and otherwise it never returns. With -DOLD it is PMIx 3. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int misbehave(void) {
    puts("noise from the library");
    fflush(stdout);
#if defined CRASH
    *(volatile int *)8 = 0;
#elif defined EXIT
    exit(3);
#endif
    for (;;) pause();
}

const char *PMIx_Get_version(void) {
#ifdef OLD
    return "OpenPMIx 3.2.3";
#else
    return "OpenPMIx 5.0.0";
#endif
}

int PMIx_server_init(void) { return misbehave(); }

int hwloc_topology_init(void) { return misbehave(); }
