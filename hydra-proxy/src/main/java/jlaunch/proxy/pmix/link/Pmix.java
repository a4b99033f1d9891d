package jlaunch.proxy.pmix.link;

/** PMIx's numbers, each named as its macro is after {@code PMIX_}. A test holds them to the headers. */
public final class Pmix {
    // Statuses, which are also the codes of events.
    public static final int SUCCESS = 0;
    public static final int ERROR = -1;
    public static final int ERR_BAD_PARAM = -27;
    public static final int ERR_NOT_FOUND = -46;
    public static final int ERR_NOT_SUPPORTED = -47;
    public static final int ERR_DUPLICATE_KEY = -53;
    public static final int QUERY_PARTIAL_SUCCESS = -104;
    /** Success, and no callback will follow. */
    public static final int OPERATION_SUCCEEDED = -157;

    public static final int ERR_PROC_TERM_WO_SYNC = -200;

    // Types of values.
    public static final int UNDEF = 0;
    public static final int BOOL = 1;
    public static final int BYTE = 2;
    public static final int STRING = 3;
    public static final int SIZE = 4;
    public static final int PID = 5;
    public static final int INT = 6;
    public static final int INT8 = 7;
    public static final int INT16 = 8;
    public static final int INT32 = 9;
    public static final int INT64 = 10;
    public static final int UINT = 11;
    public static final int UINT8 = 12;
    public static final int UINT16 = 13;
    public static final int UINT32 = 14;
    public static final int UINT64 = 15;
    public static final int FLOAT = 16;
    public static final int DOUBLE = 17;
    public static final int TIME = 19;
    public static final int STATUS = 20;
    public static final int PROC = 22;
    public static final int APP = 23;
    public static final int INFO = 24;
    public static final int PDATA = 25;
    public static final int BYTE_OBJECT = 27;
    public static final int PERSIST = 30;
    public static final int SCOPE = 32;
    public static final int DATA_RANGE = 33;
    public static final int PROC_STATE = 37;
    public static final int PROC_INFO = 38;
    public static final int DATA_ARRAY = 39;
    public static final int PROC_RANK = 40;
    public static final int QUERY = 41;
    public static final int ENVAR = 46;

    public static final int RANK_WILDCARD = -2;

    public static final int RANGE_RM = 1;
    public static final int RANGE_LOCAL = 2;
    public static final int RANGE_NAMESPACE = 3;
    public static final int RANGE_CUSTOM = 6;
    public static final int RANGE_PROC_LOCAL = 7;

    public static final int PERSIST_FIRST_READ = 1;
    public static final int GROUP_CONSTRUCT = 0;

    public static final int PROC_STATE_RUNNING = 5;
    public static final int PROC_STATE_CONNECTED = 6;
    public static final int PROC_STATE_TERMINATED = 20;

    private Pmix() {}
}
