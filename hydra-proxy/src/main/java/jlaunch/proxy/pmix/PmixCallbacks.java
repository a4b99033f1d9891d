package jlaunch.proxy.pmix;

import static jlaunch.proxy.pmix.PmixLibrary.DONE;
import static jlaunch.proxy.pmix.PmixLibrary.ERROR;
import static jlaunch.proxy.pmix.PmixLibrary.NOT_FOUND;
import static jlaunch.proxy.pmix.PmixLibrary.SUCCESS;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.ToIntFunction;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Call;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;
import jlaunch.platform.linux.Upcall;

/**
 * The functions that libpmix calls on its host, {@code pmix_server_module_t}. Each copies its arguments on the library's
 * thread and passes them to {@link PmixRequests} on the event loop, with a way to complete the call. Each comment gives
 * the C arguments, {@code a[0]} first; {@code cb, data} is the completion function and its last argument.
 */
final class PmixCallbacks {
    /** More than the module has in any version, so that a newer library finds null in the rest. */
    private static final int MODULE_SLOTS = 64;

    private static final int LOG_SLOT = 17;
    private static final int GROUP_SLOT = 25;
    private static final int APP_SIZE = 56;
    private static final int PDATA_KEY_OFFSET = PmixProc.SIZE;
    private static final int PDATA_VALUE_OFFSET = 776;

    private final EventLoop loop;
    private final PmixRequests requests;
    private final Map<Long, Consumer<Call.Result>> awaitingData = new ConcurrentHashMap<>();
    private final AtomicLong tickets = new AtomicLong();
    private final long dataArrived = pointer(this::dataArrived);
    private final long releaseArena = pointer(this::releaseArena);
    private final Map<Long, NativeArena> lentArenas = new ConcurrentHashMap<>();

    PmixCallbacks(EventLoop loop, PmixRequests requests) {
        this.loop = loop;
        this.requests = requests;
    }

    /** The module, which lasts as long as the process. */
    long module() {
        List<ToIntFunction<long[]>> inOrder = List.of(
                this::connected,
                this::finalized,
                this::abort,
                this::fence,
                this::directModex,
                this::publish,
                this::lookUp,
                this::unpublish,
                this::spawn,
                a -> connect("connect", a),
                a -> connect("disconnect", a));
        ByteBuffer module = NativeArena.struct(8 * MODULE_SLOTS);
        inOrder.forEach(function -> module.putLong(pointer(function)));
        module.putLong(8 * LOG_SLOT, pointer(this::log));
        module.putLong(8 * GROUP_SLOT, pointer(this::group));
        return NativeArena.malloc(module.array());
    }

    /** Gets a local rank's data for another node. */
    void fetchLocal(PmixLibrary library, PmixProc proc, Consumer<Call.Result> answer) {
        long ticket = tickets.incrementAndGet();
        awaitingData.put(ticket, answer);
        if (!library.requestData(proc, dataArrived, ticket)) {
            awaitingData.remove(ticket);
            answer.accept(Call.Result.REFUSED);
        }
    }

    // status, bytes, size, ticket
    private int dataArrived(long[] a) {
        Call.Result result = new Call.Result((int) a[0] == SUCCESS, bytes(a[1], a[2]));
        Consumer<Call.Result> answer = awaitingData.remove(a[3]);
        return answer == null ? ERROR : post(() -> answer.accept(result), SUCCESS);
    }

    // proc, ...
    private int connected(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        return post(() -> requests.initialised(proc), DONE);
    }

    // proc, ...
    private int finalized(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        return post(() -> requests.finalised(proc), DONE);
    }

    // proc, object, status, message, procs, count, cb, data
    private int abort(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        String message = Native.stringAt(a[3]);
        return post(() -> requests.abort(proc, (int) a[2], message, completion(a[6], a[7])), SUCCESS);
    }

    // procs, count, info, count, bytes, size, cb, data. The bytes are the host's to free.
    private int fence(long[] a) {
        List<PmixProc> procs = PmixProc.arrayAt(a[0], a[1]);
        byte[] data = bytes(a[4], a[5]);
        NativeArena.free(a[4]);
        return post(() -> requests.fence("fence", procs, data, modex(a[6], a[7])), SUCCESS);
    }

    // proc, info, count, cb, data
    private int directModex(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        return post(() -> requests.fetch(proc, modex(a[3], a[4])), SUCCESS);
    }

    // procs, count, info, count, cb, data
    private int connect(String kind, long[] a) {
        List<PmixProc> procs = PmixProc.arrayAt(a[0], a[1]);
        IntConsumer done = completion(a[4], a[5]);
        return post(() -> requests.fence(kind, procs, new byte[0], result -> done.accept(status(result))), SUCCESS);
    }

    // proc, info, count, cb, data
    private int publish(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        Map<String, PmixValue> info = PmixValue.infoAt(a[1], a[2]);
        return post(() -> requests.publish(proc, info, completion(a[3], a[4])), SUCCESS);
    }

    // proc, keys, info, count, cb, data
    private int unpublish(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        List<String> keys = PmixLibrary.stringsAt(a[1]);
        return post(() -> requests.unpublish(proc, keys, completion(a[4], a[5])), SUCCESS);
    }

    // proc, keys, info, count, cb, data
    private int lookUp(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        List<String> keys = PmixLibrary.stringsAt(a[1]);
        Map<String, PmixValue> directives = PmixValue.infoAt(a[2], a[3]);
        return post(() -> requests.lookUp(proc, keys, directives, found -> lookedUp(proc, found, a[4], a[5])), SUCCESS);
    }

    private static void lookedUp(PmixProc asker, Map<String, PmixValue> found, long callback, long data) {
        try (NativeArena arena = new NativeArena()) {
            List<byte[]> entries = new ArrayList<>();
            found.forEach((key, value) -> {
                ByteBuffer pdata = NativeArena.struct(PDATA_VALUE_OFFSET + PmixValue.SIZE);
                value.store(
                        pdata.put(0, asker.encode()).put(PDATA_KEY_OFFSET, ByteText.encode(key)),
                        PDATA_VALUE_OFFSET,
                        arena);
                entries.add(pdata.array());
            });
            long array = found.isEmpty() ? 0 : arena.copy(Bytes.concat(entries.toArray(new byte[0][])));
            Native.call(callback, found.isEmpty() ? NOT_FOUND : SUCCESS, array, found.size(), data);
        }
    }

    // proc, info, count, apps, count, cb, data
    private int spawn(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        List<Call.Program> programs = new ArrayList<>();
        for (long i = 0; i < a[4]; i++) {
            programs.add(program(NativeArena.structAt(a[3] + i * APP_SIZE, APP_SIZE), PmixValue.infoAt(a[1], a[2])));
        }
        return post(
                () -> requests.spawn(proc, programs, result -> {
                    try (NativeArena arena = new NativeArena()) {
                        long name = arena.copy(new PmixProc(ByteText.decode(result.data()), 0).encode());
                        Native.call(a[5], status(result), name, a[6]);
                    }
                }),
                SUCCESS);
    }

    /** {@code pmix_app_t} is cmd, argv, env, cwd, maxprocs, info and its count. */
    private static Call.Program program(ByteBuffer app, Map<String, PmixValue> directives) {
        List<String> argv = PmixLibrary.stringsAt(app.getLong(8));
        List<String> arguments = new ArrayList<>(List.of(Native.stringAt(app.getLong(0))));
        arguments.addAll(argv.subList(Math.min(1, argv.size()), argv.size()));
        Map<String, String> info = new LinkedHashMap<>();
        if (app.getLong(24) != 0) {
            info.put("wdir", Native.stringAt(app.getLong(24)));
        }
        directives.putAll(PmixValue.infoAt(app.getLong(40), app.getLong(48)));
        directives.forEach((key, value) -> {
            switch (key) {
                case "pmix.host", "pmix.addhost" -> info.put("host", value.text());
                case "pmix.hostfile", "pmix.addhostfile" -> info.put("hostfile", value.text());
                case "pmix.wdir" -> info.put("wdir", value.text());
                default -> {}
            }
        });
        Map<String, String> variables =
                Environment.fromEntries(PmixLibrary.stringsAt(app.getLong(16))).asMap();
        return new Call.Program(app.getInt(32), arguments, info, variables);
    }

    // proc, messages, count, directives, count, cb, data
    private int log(long[] a) {
        PmixProc proc = PmixProc.at(a[0]);
        Map<String, PmixValue> messages = PmixValue.infoAt(a[1], a[2]);
        return post(() -> requests.log(proc, messages, completion(a[5], a[6])), SUCCESS);
    }

    // operation, name, procs, count, directives, count, cb, data
    private int group(long[] a) {
        String key = "group " + (int) a[0] + " " + Native.stringAt(a[1]);
        List<PmixProc> procs = PmixProc.arrayAt(a[2], a[3]);
        return post(
                () -> requests.group(key, procs, contextId -> {
                    NativeArena arena = new NativeArena();
                    long ticket = tickets.incrementAndGet();
                    lentArenas.put(ticket, arena);
                    byte[][] members = procs.stream().map(PmixProc::encode).toArray(byte[][]::new);
                    InfoArray results = new InfoArray(arena)
                            .add("pmix.grp.ctxid", PmixValue.SIZE_T, contextId)
                            .addArray("pmix.grp.mbrs", PmixValue.PROC, procs.size(), arena.copy(Bytes.concat(members)));
                    Native.call(
                            a[6],
                            contextId < 0 ? ERROR : SUCCESS,
                            results.address(),
                            results.count(),
                            a[7],
                            releaseArena,
                            ticket);
                }),
                SUCCESS);
    }

    // ticket
    private int releaseArena(long[] a) {
        NativeArena arena = lentArenas.remove(a[0]);
        if (arena != null) {
            arena.close();
        }
        return SUCCESS;
    }

    private int post(Runnable task, int status) {
        loop.post(task);
        return status;
    }

    private static IntConsumer completion(long callback, long data) {
        return status -> {
            if (callback != 0) {
                Native.call(callback, status, data);
            }
        };
    }

    private static Consumer<Call.Result> modex(long callback, long data) {
        return result -> {
            long bytes = result.data().length == 0 ? 0 : NativeArena.malloc(result.data());
            Native.call(callback, status(result), bytes, result.data().length, data, NativeArena.freeFunction(), bytes);
        };
    }

    private static int status(Call.Result result) {
        return result.ok() ? SUCCESS : NOT_FOUND;
    }

    private static byte[] bytes(long address, long size) {
        return address == 0 ? new byte[0] : Native.bytesAt(address, Math.toIntExact(size));
    }

    private static long pointer(ToIntFunction<long[]> function) {
        return new Upcall() {
            @Override
            protected long call(long[] arguments) {
                return function.applyAsInt(arguments);
            }
        }.pointer();
    }
}
