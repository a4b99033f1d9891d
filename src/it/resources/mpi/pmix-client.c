/* A PMIx client without MPI. "keys" prints what the launcher says about this rank, and about the last rank as a peer;
   "names" looks up what the last rank has published; "query" asks about the job; "event" has rank 0 raise one for the
   others; "signal" has rank 0 signal the last rank; "group" makes and ends one. Each line starts with the rank. */
#include <pmix.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>

#define OUR_EVENT (PMIX_EXTERNAL_ERR_BASE - 7)

static pmix_proc_t me, all, last;
static sem_t arrived;

static void must(pmix_status_t status, const char *what) {
    if (status != PMIX_SUCCESS) {
        fprintf(stderr, "%s: %s\n", what, PMIx_Error_string(status));
        exit(1);
    }
}

static void show(const char *of, const pmix_proc_t *proc, const char *key) {
    pmix_value_t *value;
    pmix_info_t optional;
    long number = 0;
    pmix_status_t status;
    PMIx_Info_load(&optional, PMIX_OPTIONAL, NULL, PMIX_BOOL);
    printf("%u %s %s ", me.rank, of, key);
    if (PMIx_Get(proc, key, &optional, 1, &value) != PMIX_SUCCESS) {
        puts("missing");
    } else if (value->type == PMIX_STRING) {
        puts(value->data.string ? value->data.string : "missing");
    } else if (value->type == PMIX_DATA_ARRAY) {
        printf("%zu of them\n", value->data.darray->size);
    } else {
        PMIX_VALUE_GET_NUMBER(status, value, number, long);
        printf("%ld %s\n", status == PMIX_SUCCESS ? number : -1, PMIx_Data_type_string(value->type));
    }
}

static void keys(void) {
    const char *of_job[] = {PMIX_JOB_SIZE, PMIX_JOB_NUM_APPS, PMIX_NUM_NODES, PMIX_NPROC_OFFSET, PMIX_LOCAL_SIZE,
                            PMIX_LOCAL_PEERS, PMIX_LOCALLDR, PMIX_NODE_SIZE, PMIX_LOCAL_PROCS, NULL};
    const char *of_rank[] = {PMIX_GLOBAL_RANK, PMIX_APPNUM, PMIX_APP_RANK, PMIX_LOCAL_RANK, PMIX_NODE_RANK,
                             PMIX_NODEID, PMIX_REINCARNATION, PMIX_CPUSET, NULL};
    for (const char **key = of_job; *key; key++) show("job", &all, *key);
    for (const char **key = of_rank; *key; key++) show("own", &me, *key), show("last", &last, *key);
}

static void names(void) {
    pmix_info_t entry;
    pmix_pdata_t found;
    PMIX_PDATA_CONSTRUCT(&found);
    PMIX_LOAD_KEY(found.key, "answer");
    PMIx_Info_load(&entry, "answer", &(uint16_t){42}, PMIX_UINT16);
    if (me.rank == last.rank) must(PMIx_Publish(&entry, 1), "publish");
    must(PMIx_Fence(NULL, 0, NULL, 0), "fence");
    must(PMIx_Lookup(&found, 1, NULL, 0), "lookup");
    printf("%u found %d from %u\n", me.rank, found.value.data.uint16, found.proc.rank);
    must(PMIx_Fence(NULL, 0, NULL, 0), "fence");
    if (me.rank == last.rank) must(PMIx_Unpublish(NULL, NULL, 0), "unpublish");
    must(PMIx_Fence(NULL, 0, NULL, 0), "fence");
    printf("%u then %s\n", me.rank, PMIx_Lookup(&found, 1, NULL, 0) == PMIX_ERR_NOT_FOUND ? "gone" : "still there");
}

static pmix_value_t *ask(char *key) {
    pmix_info_t world, *results;
    size_t count;
    pmix_query_t query = {(char *[]){key, NULL}, &world, 1};
    PMIx_Info_load(&world, PMIX_NSPACE, me.nspace, PMIX_STRING);
    must(PMIx_Query_info(&query, 1, &results, &count), key);
    return &results[0].value;
}

static void query(void) {
    pmix_data_array_t *table = ask(PMIX_QUERY_PROC_TABLE)->data.darray;
    pmix_proc_info_t *rows = table->array;
    printf("%u table of %zu, last on %s, own pid %s, namespace %s\n", me.rank, table->size,
           rows[table->size - 1].hostname, rows[me.rank].pid == getpid() ? "right" : "wrong",
           strstr(ask(PMIX_QUERY_NAMESPACES)->data.string, me.nspace) ? "listed" : "unknown");
}

static void on_event(size_t id, pmix_status_t code, const pmix_proc_t *source, pmix_info_t info[], size_t count,
                     pmix_info_t results[], size_t result_count, pmix_event_notification_cbfunc_fn_t done, void *data) {
    for (size_t i = 0; i < count && me.rank != 0; i++) {
        if (PMIX_CHECK_KEY(&info[i], "word")) printf("%u heard %s from %u\n", me.rank, info[i].value.data.string, source->rank);
    }
    done(PMIX_EVENT_ACTION_COMPLETE, NULL, 0, NULL, NULL, data);
    if (me.rank != 0) sem_post(&arrived);
}

static void event(void) {
    static pmix_info_t word;
    PMIx_Register_event_handler(&(pmix_status_t){OUR_EVENT}, 1, NULL, 0, on_event, NULL, NULL);
    /* libpmix delivers an event twice if it comes between a registration and its look at earlier events. */
    must(PMIx_Fence(NULL, 0, NULL, 0), "fence");
    PMIx_Info_load(&word, "word", "hello", PMIX_STRING);
    if (me.rank == 0) {
        must(PMIx_Notify_event(OUR_EVENT, &me, PMIX_RANGE_NAMESPACE, &word, 1, NULL, NULL), "notify");
    } else {
        sem_wait(&arrived);
    }
}

static void on_signal(int number) { sem_post(&arrived); }

static void send_signal(void) {
    pmix_info_t directive, *results;
    size_t count;
    signal(SIGUSR1, on_signal);
    must(PMIx_Fence(NULL, 0, NULL, 0), "fence");
    PMIx_Info_load(&directive, PMIX_JOB_CTRL_SIGNAL, &(int){SIGUSR1}, PMIX_INT);
    if (me.rank == 0) must(PMIx_Job_control(&last, 1, &directive, 1, &results, &count), "job control");
    while (me.rank == last.rank && sem_wait(&arrived)) continue;
    must(PMIx_Fence(NULL, 0, NULL, 0), "fence");
    printf("%u %s\n", me.rank, me.rank == last.rank || sem_trywait(&arrived) == 0 ? "signalled" : "left alone");
}

static void group(void) {
    pmix_proc_t members[last.rank + 1];
    pmix_info_t directive, *results;
    size_t count;
    for (unsigned rank = 0; rank <= last.rank; rank++) PMIX_LOAD_PROCID(&members[rank], me.nspace, rank);
    PMIx_Info_load(&directive, PMIX_GROUP_ASSIGN_CONTEXT_ID, NULL, PMIX_BOOL);
    must(PMIx_Group_construct("ours", members, last.rank + 1, &directive, 1, &results, &count), "construct");
    for (size_t i = 0; i < count; i++) {
        if (PMIX_CHECK_KEY(&results[i], PMIX_GROUP_CONTEXT_ID)) printf("%u context %zu\n", me.rank, results[i].value.data.size);
    }
    must(PMIx_Group_destruct("ours", NULL, 0), "destruct");
}

int main(int argc, char **argv) {
    pmix_value_t *size;
    setlinebuf(stdout);
    sem_init(&arrived, 0, 0);
    must(PMIx_Init(&me, NULL, 0), "init");
    PMIX_LOAD_PROCID(&all, me.nspace, PMIX_RANK_WILDCARD);
    must(PMIx_Get(&all, PMIX_JOB_SIZE, NULL, 0, &size), "size");
    PMIX_LOAD_PROCID(&last, me.nspace, size->data.uint32 - 1);
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "keys")) keys();
        if (!strcmp(argv[i], "names")) names();
        if (!strcmp(argv[i], "query")) query();
        if (!strcmp(argv[i], "event")) event();
        if (!strcmp(argv[i], "signal")) send_signal();
        if (!strcmp(argv[i], "group")) group();
        must(PMIx_Fence(NULL, 0, NULL, 0), "fence");
    }
    return PMIx_Finalize(NULL, 0);
}
