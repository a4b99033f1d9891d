/* Dynamic processes. "dynamic spawn [KEY VALUE]..." spawns two copies of itself with those info keys; "multiple" spawns
   one and two with different arguments; "connect" has the halves of the world meet through a published port;
   "universe" prints MPI_UNIVERSE_SIZE; "abort CODE" aborts on the last rank; "session" makes a communicator the MPI-4 way. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank, size;

/* Every process of both sides takes part in a sum, which proves that they can all reach each other. */
static int count_both(MPI_Comm inter, int high) {
    int one = 1, total;
    MPI_Comm both;
    MPI_Intercomm_merge(inter, high, &both);
    MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, both);
    MPI_Comm_free(&both);
    MPI_Comm_disconnect(&inter);
    return total;
}

static void child(MPI_Comm parent, const char *word) {
    char host[256], directory[4096];
    int *app, known;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &app, &known);
    gethostname(host, sizeof host);
    printf("child %d of %d app %d [%s] total %d host %s in %s\n", rank, size, known ? *app : -1, word,
           count_both(parent, 1), host, strrchr(getcwd(directory, sizeof directory), '/') + 1);
}

static void spawn(int argc, char **argv) {
    char *first[] = {"two words", NULL}, *second[] = {"second", NULL};
    char *program = getenv("CHILD") ? getenv("CHILD") : argv[0];
    MPI_Info info;
    MPI_Comm children;
    MPI_Info_create(&info);
    for (int i = 2; i + 1 < argc; i += 2) MPI_Info_set(info, argv[i], argv[i + 1]);
    if (!strcmp(argv[1], "spawn")) {
        MPI_Comm_spawn(program, first, 2, info, 0, MPI_COMM_WORLD, &children, MPI_ERRCODES_IGNORE);
    } else {
        char *programs[] = {program, program}, **arguments[] = {first, second};
        int counts[] = {1, 2};
        MPI_Info infos[] = {MPI_INFO_NULL, info};
        MPI_Comm_spawn_multiple(2, programs, arguments, counts, infos, 0, MPI_COMM_WORLD, &children,
                                MPI_ERRCODES_IGNORE);
    }
    MPI_Info_free(&info);
    printf("parent %d of %d total %d\n", rank, size, count_both(children, 0));
}

static void meet(void) {
    char port[MPI_MAX_PORT_NAME] = "";
    int client = rank >= size / 2;
    MPI_Comm half, other;
    MPI_Comm_split(MPI_COMM_WORLD, client, rank, &half);
    if (rank == 0) {
        MPI_Open_port(MPI_INFO_NULL, port);
        MPI_Publish_name("meeting", MPI_INFO_NULL, port);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (client) {
        MPI_Lookup_name("meeting", MPI_INFO_NULL, port);
        MPI_Comm_connect(port, MPI_INFO_NULL, 0, half, &other);
    } else {
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, half, &other);
    }
    printf("%s %d of %d total %d\n", client ? "client" : "server", rank, size, count_both(other, client));
    if (rank == 0) {
        MPI_Unpublish_name("meeting", MPI_INFO_NULL, port);
        MPI_Close_port(port);
    }
    MPI_Comm_free(&half);
}

#ifdef MPI_SESSION_NULL
static int session(void) {
    int sum;
    MPI_Session session;
    MPI_Group group;
    MPI_Comm world;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &world);
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &size);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, world);
    printf("session %d of %d sum %d\n", rank, size, sum);
    MPI_Group_free(&group);
    MPI_Comm_free(&world);
    return MPI_Session_finalize(&session);
}
#endif

int main(int argc, char **argv) {
    MPI_Comm parent;
    int *universe, known;
#if defined(MPI_SESSION_NULL)
    if (!strcmp(argv[1], "session")) return session();
#endif
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL) {
        child(parent, argv[1]);
    } else if (!strcmp(argv[1], "connect")) {
        meet();
    } else if (!strcmp(argv[1], "universe")) {
        MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_UNIVERSE_SIZE, &universe, &known);
        printf("rank %d of %d universe %d\n", rank, size, known ? *universe : -1);
    } else if (!strcmp(argv[1], "abort")) {
        if (rank == size - 1) MPI_Abort(MPI_COMM_WORLD, atoi(argv[2]));
        MPI_Barrier(MPI_COMM_WORLD);
    } else {
        spawn(argc, argv);
    }
    fflush(stdout);
    MPI_Finalize();
    return 0;
}
