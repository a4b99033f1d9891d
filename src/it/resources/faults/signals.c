/* Prints "RANK NAME" for every signal that it gets, and lives until the file "stop" appears. It makes the file
   ready.RANK once it is listening. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char lines[NSIG][32];

static void report(int number) {
    if (write(1, lines[number], strlen(lines[number])) < 0) _exit(1);
}

int main(void) {
    const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGTERM};
    const char *rank = getenv("PMI_RANK");
    char ready[32];

    for (unsigned i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        snprintf(lines[numbers[i]], sizeof lines[0], "%s %s\n", rank, sigabbrev_np(numbers[i]));
        signal(numbers[i], report);
    }
    snprintf(ready, sizeof ready, "ready.%s", rank);
    close(creat(ready, 0644));
    while (access("stop", F_OK) != 0) usleep(20000);
    return 0;
}
