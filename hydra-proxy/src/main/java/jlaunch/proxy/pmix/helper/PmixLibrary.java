package jlaunch.proxy.pmix.helper;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.wire.Decoder;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Sockets;
import jlaunch.platform.linux.Upcall;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Orders;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixEvent;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;
import jlaunch.proxy.pmix.link.Reply;

/** The server side of libpmix, version 4 or later. A process can have one. Its calls wait for the library's thread. */
final class PmixLibrary implements Orders {
    private static final int OLDEST = 4;

    private final long module;
    private final Map<Long, Consumer<Reply>> fetches = new ConcurrentHashMap<>();

    // status, bytes, size, number of the fetch
    private final long fetched = new Upcall() {
        @Override
        protected long call(long[] a) {
            fetched(a[3], new Reply((int) a[0], List.of(PmixValue.of(FromC.bytes(a[1], a[2])))));
            return Pmix.SUCCESS;
        }
    }.pointer();

    private long fetchesMade;
    private long handle;
    private String version = "";

    /** {@code module} is the address of the table of callbacks. */
    PmixLibrary(long module) {
        this.module = module;
    }

    @Override
    public void obey(Decoder in, Consumer<Reply> done) {
        try {
            Orders.super.obey(in, done);
        } catch (LaunchException e) {
            done.accept(Reply.failure(Pmix.ERROR, e.reason()));
        }
    }

    @Override
    public void start(String library, String host, String directory, byte[] key, Consumer<Reply> done) {
        handle = Native.open(library);
        if (handle == 0) {
            throw LaunchException.system(Native.lastOpenError());
        }
        long getVersion = Native.symbol(handle, "PMIx_Get_version");
        if (getVersion == 0) {
            throw LaunchException.system(library + " is not PMIx");
        }
        version = Native.stringAt(Native.call(getVersion));
        Integer major = Ints.tryParse(Splitter.on(CharMatcher.inRange('0', '9').negate())
                .omitEmptyStrings()
                .splitToList(version + " 0")
                .getFirst());
        if (major == null || major < OLDEST) {
            done.accept(Reply.failure(Pmix.ERR_NOT_SUPPORTED, library + " is " + version));
            return;
        }
        Info info = new Info()
                .add(Key.SERVER_NSPACE, SERVER)
                .add(Key.SERVER_RANK, Pmix.PROC_RANK, 0)
                .add(Key.HOSTNAME, host)
                .add(Key.HOSTNAME_KEEP_FQDN, PmixValue.TRUE)
                .add(Key.SERVER_TMPDIR, directory)
                .add(Key.SYSTEM_TMPDIR, directory)
                .add(Key.TCP_DISABLE_IPV6, PmixValue.TRUE);
        try (ToC memory = new ToC()) {
            check("PMIx_server_init", module, memory.info(info), info.entries().size());
            int port = port(memory);
            for (int fd : Fd.allOpen()) {
                if (Sockets.isListening(fd) && Sockets.localPort(fd) == port) {
                    Sockets.requireKey(fd, key);
                }
            }
            done.accept(Reply.of(PmixValue.of(Pmix.INT, port)));
        }
    }

    private int port(ToC memory) {
        long variables = memory.bytes(new byte[8]);
        check("PMIx_server_setup_fork", memory.proc(new PmixProc(SERVER, 0)), variables);
        for (String variable :
                FromC.strings(NativeArena.structAt(variables, 8).getLong()).texts()) {
            Integer port = Ints.tryParse(variable.substring(variable.lastIndexOf(':') + 1));
            if (variable.startsWith("PMIX_SERVER_URI") && port != null) {
                return port;
            }
        }
        throw LaunchException.system(version + " does not say where its server listens");
    }

    @Override
    public void register(
            String world, List<Integer> ranks, List<Info> parts, List<String> directories, Consumer<Reply> done) {
        directories.forEach(Self::makePrivateDirectory); // Ranks that miss one make their own.
        for (Info part : parts) {
            try (ToC memory = new ToC()) {
                check(
                        "PMIx_server_register_nspace",
                        memory.world(world),
                        ranks.size(),
                        memory.info(part),
                        part.entries().size());
            }
        }
        try (ToC memory = new ToC()) {
            for (int rank : ranks) {
                check("PMIx_server_register_client", memory.proc(new PmixProc(world, rank)), Self.uid(), Self.gid());
            }
        }
        done.accept(Reply.DONE);
    }

    @Override
    public void deregister(String world, Consumer<Reply> done) {
        try (ToC memory = new ToC()) {
            Native.call(function("PMIx_server_deregister_nspace"), memory.world(world));
        }
        done.accept(Reply.DONE);
    }

    @Override
    public void fetch(PmixProc proc, Consumer<Reply> done) {
        long number = ++fetchesMade;
        fetches.put(number, done);
        try (ToC memory = new ToC()) {
            int status = (int) Native.call(function("PMIx_server_dmodex_request"), memory.proc(proc), fetched, number);
            if (status != Pmix.SUCCESS) {
                fetched(number, new Reply(status, List.of()));
            }
        }
    }

    private void fetched(long number, Reply reply) {
        Consumer<Reply> done = fetches.remove(number);
        if (done != null) {
            done.accept(reply);
        }
    }

    @Override
    public void deliver(PmixEvent event, Consumer<Reply> done) {
        try (ToC memory = new ToC()) {
            Info info = event.info();
            // With no callback, its argument, the seventh, is never looked at.
            check(
                    "PMIx_Notify_event",
                    event.code(),
                    memory.proc(event.source()),
                    event.range(),
                    memory.info(info),
                    info.entries().size(),
                    0);
            ping(done); // The library has read the event by then.
        }
    }

    /** Looking for a client that was never registered changes nothing, and is done on the library's thread. */
    @Override
    public void ping(Consumer<Reply> done) {
        try (ToC memory = new ToC()) {
            Native.call(function("PMIx_server_deregister_client"), memory.proc(new PmixProc(SERVER + ".ping", 0)));
        }
        done.accept(Reply.DONE);
    }

    private void check(String function, long... arguments) {
        int status = (int) Native.call(function(function), arguments);
        if (status != Pmix.SUCCESS && status != Pmix.OPERATION_SUCCEEDED) {
            String name = Native.stringAt(Native.call(function("PMIx_Error_string"), status));
            throw LaunchException.system(function + " failed in " + version + ": " + name);
        }
    }

    private long function(String name) {
        long address = handle == 0 ? 0 : Native.symbol(handle, name);
        if (address == 0) {
            throw LaunchException.system("the library has no " + name);
        }
        return address;
    }
}
