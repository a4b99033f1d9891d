package jlaunch.proxy.pmix.link;

/** PMIx's keys, each named as its macro is after {@code PMIX_}. A test holds them to the headers. */
public final class Key {

    // How the server is set up.
    public static final String SERVER_NSPACE = "pmix.srv.nspace";
    public static final String SERVER_RANK = "pmix.srv.rank";
    public static final String SERVER_TMPDIR = "pmix.srvr.tmpdir";
    public static final String SYSTEM_TMPDIR = "pmix.sys.tmpdir";
    public static final String HOSTNAME_KEEP_FQDN = "pmix.fqdn";
    public static final String TCP_DISABLE_IPV6 = "pmix.tcp.disipv6";

    // About a world.
    public static final String JOBID = "pmix.jobid";
    public static final String NSPACE = "pmix.nspace";
    public static final String UNIV_SIZE = "pmix.univ.size";
    public static final String MAX_PROCS = "pmix.max.size";
    public static final String JOB_SIZE = "pmix.job.size";
    public static final String JOB_NUM_APPS = "pmix.job.napps";
    public static final String NPROC_OFFSET = "pmix.offset";
    public static final String NUM_NODES = "pmix.num.nodes";
    public static final String NODE_MAP = "pmix.nmap";
    public static final String PROC_MAP = "pmix.pmap";
    public static final String TMPDIR = "pmix.tmpdir";
    public static final String NSDIR = "pmix.nsdir";
    public static final String TDIR_RMCLEAN = "pmix.tdir.rmclean";
    public static final String SPAWNED = "pmix.spawned";
    public static final String PARENT_ID = "pmix.parent";

    // About an app.
    public static final String APP_INFO_ARRAY = "pmix.app.arr";
    public static final String APPNUM = "pmix.appnum";
    public static final String APP_SIZE = "pmix.app.size";
    public static final String APPLDR = "pmix.aldr";
    public static final String WDIR = "pmix.wdir";
    public static final String APP_ARGV = "pmix.app.argv";

    // About a node.
    public static final String NODE_INFO_ARRAY = "pmix.node.arr";
    public static final String HOSTNAME = "pmix.hname";
    public static final String NODEID = "pmix.nodeid";
    public static final String NODE_SIZE = "pmix.node.size";
    public static final String LOCAL_PROCS = "pmix.lprocs";

    // About a rank.
    public static final String PROC_INFO_ARRAY = "pmix.pdata";
    public static final String RANK = "pmix.rank";
    public static final String GLOBAL_RANK = "pmix.grank";
    public static final String APP_RANK = "pmix.apprank";
    public static final String NODE_RANK = "pmix.nrank";
    public static final String LOCAL_RANK = "pmix.lrank";
    public static final String REINCARNATION = "pmix.reinc";
    public static final String CPUSET = "pmix.cpuset";
    public static final String LOCALITY_STRING = "pmix.locstr";
    public static final String PROCDIR = "pmix.pdir";

    // Directives of requests.
    public static final String WAIT = "pmix.wait";
    public static final String TIMEOUT = "pmix.timeout";
    public static final String PERSISTENCE = "pmix.persist";
    public static final String HOST = "pmix.host";
    public static final String ADD_HOST = "pmix.addhost";
    public static final String HOSTFILE = "pmix.hostfile";
    public static final String ADD_HOSTFILE = "pmix.addhostfile";
    public static final String SET_ENVAR = "pmix.envar.set";
    public static final String LOG_STDOUT = "pmix.log.stdout";

    // Groups.
    public static final String GROUP_ID = "pmix.grp.id";
    public static final String GROUP_CONTEXT_ID = "pmix.grp.ctxid";
    public static final String GROUP_MEMBERSHIP = "pmix.grp.mbrs";
    public static final String GROUP_ADD_MEMBERS = "pmix.grp.add";
    public static final String GROUP_ENDPT_DATA = "pmix.grp.endpt";
    public static final String GROUP_LOCAL_ONLY = "pmix.grp.lcl";

    // Events.
    public static final String EVENT_AFFECTED_PROC = "pmix.evproc";
    public static final String EVENT_CUSTOM_RANGE = "pmix.evrange";

    // Job control.
    public static final String JOB_CTRL_KILL = "pmix.jctrl.kill";
    public static final String JOB_CTRL_TERMINATE = "pmix.jctrl.term";
    public static final String JOB_CTRL_SIGNAL = "pmix.jctrl.sig";
    public static final String JOB_CTRL_PAUSE = "pmix.jctrl.pause";
    public static final String JOB_CTRL_RESUME = "pmix.jctrl.resume";

    // Queries.
    public static final String QUERY_NAMESPACES = "pmix.qry.ns";
    public static final String QUERY_PROC_TABLE = "pmix.qry.ptable";
    public static final String QUERY_LOCAL_PROC_TABLE = "pmix.qry.lptable";
    public static final String QUERY_SPAWN_SUPPORT = "pmix.qry.spawn";
    public static final String QUERY_NUM_PSETS = "pmix.qry.psetnum";
    public static final String QUERY_PSET_NAMES = "pmix.qry.psets";
    public static final String QUERY_NUM_GROUPS = "pmix.qry.pgrpnum";
    public static final String QUERY_GROUP_NAMES = "pmix.qry.pgrp";
    public static final String QUERY_GROUP_MEMBERSHIP = "pmix.qry.pgrpmems";

    private Key() {}
}
