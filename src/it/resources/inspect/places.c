/* places DEPTH: waits in one of three like functions, chosen by its rank, below DEPTH calls times its rank. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PLACE(name) \
    __attribute__((noinline)) static void name(void) { puts("holding"), fflush(stdout), sleep(900), puts(#name); }
PLACE(first)
PLACE(second)
PLACE(third)

__attribute__((noinline)) static void descend(int depth, void (*place)(void)) {
    if (depth > 0) descend(depth - 1, place);
    else place();
    puts("back");
}

int main(int argc, char **argv) {
    void (*places[])(void) = {first, second, third};
    int rank = atoi(getenv("MPI_LOCALRANKID"));
    descend(rank * atoi(argv[argc - 1]), places[rank % 3]);
    return 0;
}
