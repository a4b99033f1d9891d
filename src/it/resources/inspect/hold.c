/* hold MEBIBYTES [SECONDS]: fills that much memory, says so, and waits for so long, or until it is killed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *memory;

__attribute__((noinline)) static void wait_here(int seconds) {
    puts("holding");
    fflush(stdout);
    sleep(seconds);
    free(memory);
}

int main(int argc, char **argv) {
    size_t size = (size_t)atoi(argv[1]) << 20;
    memory = malloc(size + 1);
    memset(memory, 1, size);
    wait_here(argc > 2 ? atoi(argv[2]) : 900);
    return 0;
}
