package jlaunch.proxy.pmix;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;
import jlaunch.platform.linux.Self;

/** The server side of libpmix, version 4 or later. A process can have one. Calls without a callback block briefly. */
final class PmixLibrary {
    static final int SUCCESS = 0;
    static final int ERROR = -1;
    static final int NOT_FOUND = -46;
    static final int NOT_SUPPORTED = -47;
    static final int DUPLICATE_KEY = -53;

    /** Success, and no callback will follow. */
    static final int DONE = -157;

    static final String SERVER = "jlaunch";

    private static final int OLDEST = 4;

    /**
     * What the library would otherwise do at its start, and jlaunch has no use for: discover the machine with every
     * hwloc plug-in, set up shared-memory stores, and load plug-ins for networks and authentication services.
     */
    private static final Map<String, String> LEAN = Map.of(
            "HWLOC_SYNTHETIC", "pu:1",
            "HWLOC_PLUGINS_PATH", "/nonexistent",
            "PMIX_MCA_gds", "hash",
            "PMIX_MCA_psec", "native");

    private final long handle;
    private final String version;

    private PmixLibrary(long handle, String version) {
        this.handle = handle;
        this.version = version;
    }

    /** Loads the first of these files that will do. */
    static PmixLibrary load(List<String> candidates) {
        List<String> reasons = new ArrayList<>();
        for (String file : candidates) {
            long handle = Native.open(file);
            long getVersion = handle == 0 ? 0 : Native.symbol(handle, "PMIx_Get_version");
            String version = getVersion == 0 ? "" : Native.stringAt(Native.call(getVersion));
            String digits = Splitter.on(CharMatcher.inRange('0', '9').negate())
                    .omitEmptyStrings()
                    .splitToList(version + " 0")
                    .getFirst();
            Integer major = Ints.tryParse(digits);
            if (major != null && major >= OLDEST) {
                return new PmixLibrary(handle, version);
            }
            reasons.add(
                    handle == 0 ? Native.lastOpenError() : file + " is " + (version.isEmpty() ? "not PMIx" : version));
        }
        throw LaunchException.system("this program speaks PMIx, as Open MPI does, and there is no usable libpmix ("
                + String.join("; ", reasons) + "); install version " + OLDEST
                + " or later, or name it in JLAUNCH_PMIX_LIBRARY");
    }

    String version() {
        return version;
    }

    /** Starts the server with a table of callbacks, and returns the loopback port that it listens on. */
    int start(long module, String host, String directory) {
        try (NativeArena arena = new NativeArena()) {
            InfoArray info = new InfoArray(arena)
                    .add("pmix.srv.nspace", SERVER)
                    .add("pmix.srv.rank", PmixValue.RANK, 0)
                    .add("pmix.hname", host)
                    .add("pmix.fqdn", PmixValue.BOOL, 1)
                    .add("pmix.srvr.tmpdir", directory)
                    .add("pmix.sys.tmpdir", directory)
                    .add("pmix.tcp.disipv6", PmixValue.BOOL, 1);
            Self.withNativeVariables(LEAN, () -> check("PMIx_server_init", module, info.address(), info.count()));
            long variables = arena.copy(new byte[8]);
            check("PMIx_server_setup_fork", arena.copy(new PmixProc(SERVER, 0).encode()), variables);
            for (String variable : stringsAt(NativeArena.structAt(variables, 8).getLong())) {
                Integer port = Ints.tryParse(variable.substring(variable.lastIndexOf(':') + 1));
                if (variable.startsWith("PMIX_SERVER_URI") && port != null) {
                    return port;
                }
            }
            throw LaunchException.system(version + " does not say where its server listens");
        }
    }

    void register(PmixWorld world) {
        try (NativeArena arena = new NativeArena()) {
            InfoArray info = JobInfo.of(world, arena);
            String name = world.spec().name();
            check(
                    "PMIx_server_register_nspace",
                    arena.copy(name),
                    world.localRanks().size(),
                    info.address(),
                    info.count());
            for (int rank : world.localRanks()) {
                long proc = arena.copy(new PmixProc(name, rank).encode());
                check("PMIx_server_register_client", proc, Self.uid(), Self.gid());
            }
        }
    }

    void deregister(String world) {
        try (NativeArena arena = new NativeArena()) {
            Native.call(Native.symbol(handle, "PMIx_server_deregister_nspace"), arena.copy(world));
        }
    }

    /** Asks for what a local rank has committed, or will commit. Returns whether the callback will come. */
    boolean requestData(PmixProc proc, long callback, long ticket) {
        try (NativeArena arena = new NativeArena()) {
            long function = Native.symbol(handle, "PMIx_server_dmodex_request");
            return (int) Native.call(function, arena.copy(proc.encode()), callback, ticket) == SUCCESS;
        }
    }

    /** A null-terminated array of C strings. */
    static List<String> stringsAt(long array) {
        List<String> strings = new ArrayList<>();
        for (long string;
                array != 0
                        && (string = NativeArena.structAt(array + 8L * strings.size(), 8)
                                        .getLong())
                                != 0; ) {
            strings.add(Native.stringAt(string));
        }
        return strings;
    }

    @CanIgnoreReturnValue
    private int check(String function, long... arguments) {
        int status = (int) Native.call(Native.symbol(handle, function), arguments);
        if (status != SUCCESS && status != DONE) {
            String name = Native.stringAt(Native.call(Native.symbol(handle, "PMIx_Error_string"), status));
            throw LaunchException.system(function + " failed in " + version + ": " + name);
        }
        return status;
    }
}
