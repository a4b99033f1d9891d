/* "exchange GETS": each rank puts one address, enters a barrier, and gets the addresses of GETS others, over PMI-1.
   Rank 0 prints how long that took between two more barriers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int fd;
static char line[2048], space[257];

static void ask(int length) {
    if (write(fd, line, length) != length) exit(1);
    for (length = 0; length == 0 || line[length - 1] != '\n';) {
        int count = read(fd, line + length, sizeof line - 1 - length);
        if (count <= 0) exit(1);
        length += count;
    }
    line[length] = 0;
}

static long barrier(void) {
    struct timespec now;
    ask(sprintf(line, "cmd=barrier_in\n"));
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int argc, char **argv) {
    int rank = atoi(getenv("PMI_RANK")), size = atoi(getenv("PMI_SIZE")), gets = atoi(argv[1]);
    fd = atoi(getenv("PMI_FD"));
    ask(sprintf(line, "cmd=init pmi_version=1 pmi_subversion=1\n"));
    ask(sprintf(line, "cmd=get_my_kvsname\n"));
    sscanf(strstr(line, " kvsname="), " kvsname=%256s", space);
    long start = barrier();
    ask(sprintf(line, "cmd=put kvsname=%s key=address-%d value=%0256d\n", space, rank, rank));
    barrier();
    for (int i = 1; i <= gets; i++) {
        int peer = (rank + i * 37) % size;
        ask(sprintf(line, "cmd=get kvsname=%s key=address-%d\n", space, peer));
        if (!strstr(line, "value=") || atoi(strstr(line, "value=") + 6) != peer) exit(2);
    }
    long end = barrier();
    if (rank == 0) printf("took %ld of %d\n", end - start, size);
    ask(sprintf(line, "cmd=finalize\n"));
    return 0;
}
