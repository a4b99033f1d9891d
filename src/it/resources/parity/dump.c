/* dump DIRECTORY: writes everything that this process inherited to DIRECTORY/$PMI_RANK, or to DIRECTORY/direct.
   Each line is "kind name=value". Odd bytes are escaped, and a long value is replaced by its length and hash. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONG_VALUE = 200, DESCRIPTORS = 4096 };

static FILE *out;

static void escaped(const char *text, size_t length) {
    if (length > LONG_VALUE) {
        unsigned long hash = 0;
        for (size_t i = 0; i < length; i++) hash = hash * 1000003 + (unsigned char)text[i];
        fprintf(out, "%zu bytes, hash %lx", length, hash);
        return;
    }
    for (size_t i = 0; i < length; i++) {
        unsigned char c = text[i];
        fprintf(out, c < ' ' || c > '~' || c == '\\' ? "\\x%02x" : "%c", c);
    }
}

static void line(const char *kind, const char *name, size_t name_length, const char *value) {
    fprintf(out, "%s ", kind);
    escaped(name, name_length);
    fputc('=', out);
    escaped(value, strlen(value));
    fputc('\n', out);
}

int main(int argc, char **argv) {
    static char is_open[DESCRIPTORS];
    for (int fd = 0; fd < DESCRIPTORS; fd++) is_open[fd] = fcntl(fd, F_GETFD) >= 0;

    char text[4096];
    snprintf(text, sizeof text, "%s/%s", argv[1], getenv("PMI_RANK") ? getenv("PMI_RANK") : "direct");
    if (!(out = fopen(text, "w"))) return perror(text), 1;

    int lifelines = 0, pmi = getenv("PMI_FD") ? atoi(getenv("PMI_FD")) : -1;
    for (int fd = 0; fd < DESCRIPTORS; fd++) {
        if (!is_open[fd] || fd == pmi) continue;
        struct stat file; /* A rank may have one more pipe, by which it ends with its proxy. */
        if (fd > 2 && fstat(fd, &file) == 0 && S_ISFIFO(file.st_mode) && lifelines++ == 0) continue;
        fprintf(out, "descriptor %d=%s\n", fd, fd < 3 && fcntl(fd, F_GETFL) & O_NONBLOCK ? "non-blocking" : "open");
    }
    for (int i = 2; i < argc; i++) line("argument", text, sprintf(text, "%d", i), argv[i]);
    for (char **entry = environ; *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        line("variable", *entry, length, *entry + length + ((*entry)[length] != 0));
    }
    line("process", "directory", strlen("directory"), getcwd(text, sizeof text));
    fprintf(out, "process umask=%03o\nprocess nice=%d\n", umask(0), getpriority(PRIO_PROCESS, 0));
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    fprintf(out, "process cpus=%d\n", CPU_COUNT(&cpus));

#define LIMIT(name) {#name, RLIMIT_##name}
    struct { const char *name; int resource; } limits[] = {
        LIMIT(AS), LIMIT(CORE), LIMIT(CPU), LIMIT(DATA), LIMIT(FSIZE), LIMIT(LOCKS), LIMIT(MEMLOCK), LIMIT(MSGQUEUE),
        LIMIT(NICE), LIMIT(NOFILE), LIMIT(NPROC), LIMIT(RSS), LIMIT(RTPRIO), LIMIT(RTTIME), LIMIT(SIGPENDING),
        LIMIT(STACK)};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        struct rlimit limit;
        getrlimit(limits[i].resource, &limit);
        fprintf(out, "limit %s=%ld\n", limits[i].name, (long)limit.rlim_cur);
    }

    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0)
            fprintf(out, "signal %d=%s%s\n", number, action.sa_handler == SIG_IGN ? "ignored" : "default",
                    sigismember(&blocked, number) ? ", blocked" : "");
    }
    return fclose(out) != 0;
}
