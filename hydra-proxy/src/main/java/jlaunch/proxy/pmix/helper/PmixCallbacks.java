package jlaunch.proxy.pmix.helper;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;
import jlaunch.platform.linux.Upcall;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Line;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixEvent;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.Reply;
import jlaunch.proxy.pmix.link.Requests;
import jlaunch.proxy.pmix.link.Requests.Collective;

/**
 * The functions that libpmix calls on its host, {@code pmix_server_module_t}. Each copies its arguments on the library's
 * thread and sends them to the proxy, whose reply completes the call. Each comment gives the C arguments, {@code a[0]}
 * first; {@code cb, data} is the completion function and its last argument.
 */
final class PmixCallbacks {
    private final Requests.Sender proxy;

    /** Results that the library is still reading. */
    private final Map<Long, ToC> lent = new ConcurrentHashMap<>();

    private final AtomicLong loans = new AtomicLong();
    private final long release = new Upcall() {
        @Override
        protected long call(long[] a) {
            ToC results = lent.remove(a[0]);
            if (results != null) {
                results.close();
            }
            return Pmix.SUCCESS;
        }
    }.pointer();

    PmixCallbacks(Requests.Sender proxy) {
        this.proxy = proxy;
    }

    /** The module, which lasts as long as the process. */
    long module() {
        ByteBuffer module = NativeArena.struct(Layout.MODULE_SIZE);
        for (Layout.Slot slot : Layout.Slot.values()) {
            Upcall function = new Upcall() {
                @Override
                protected long call(long[] arguments) {
                    return called(slot, arguments);
                }
            };
            module.putLong(slot.offset, function.pointer());
        }
        return NativeArena.malloc(module.array());
    }

    int called(Layout.Slot slot, long[] a) {
        switch (slot) {
            // proc, object, cb, data. The rank waits, so its proxy knows of this before it can see the exit.
            case CLIENT_FINALIZED -> proxy.finalised(FromC.proc(a[0]), status(a[2], a[3]));
            // proc, object, status, message, procs, count, cb, data
            case ABORT ->
                proxy.abort(
                        FromC.proc(a[0]),
                        (int) a[2],
                        Native.stringAt(a[3]),
                        FromC.procs(a[4], a[5]),
                        status(a[6], a[7]));
            // procs, count, info, count, bytes, size, cb, data. The bytes are the host's to free.
            case FENCE_NB -> {
                proxy.exchange(Collective.FENCE, FromC.procs(a[0], a[1]), FromC.bytes(a[4], a[5]), bytes(a[6], a[7]));
                NativeArena.free(a[4]);
            }
            // proc, info, count, cb, data
            case DIRECT_MODEX -> proxy.fetch(FromC.proc(a[0]), bytes(a[3], a[4]));
            case PUBLISH -> proxy.publish(FromC.proc(a[0]), FromC.info(a[1], a[2]), status(a[3], a[4]));
            // proc, keys, info, count, cb, data
            case LOOKUP ->
                proxy.lookUp(FromC.proc(a[0]), FromC.strings(a[1]).texts(), FromC.info(a[2], a[3]), found(a[4], a[5]));
            case UNPUBLISH ->
                proxy.unpublish(FromC.proc(a[0]), FromC.strings(a[1]).texts(), status(a[4], a[5]));
            // proc, info, count, apps, count, cb, data
            case SPAWN ->
                proxy.spawn(
                        FromC.proc(a[0]), FromC.info(a[1], a[2]), FromC.array(Pmix.APP, a[3], a[4]), world(a[5], a[6]));
            // procs, count, info, count, cb, data
            case CONNECT, DISCONNECT ->
                proxy.exchange(
                        slot == Layout.Slot.CONNECT ? Collective.CONNECT : Collective.DISCONNECT,
                        FromC.procs(a[0], a[1]),
                        new byte[0],
                        status(a[4], a[5]));
            // code, source, range, info, count, cb, data
            case NOTIFY_EVENT -> {
                proxy.announce(
                        new PmixEvent((int) a[0], FromC.proc(a[1]), (byte) a[2], FromC.info(a[3], a[4])), Line.UNHEARD);
                return Pmix.OPERATION_SUCCEEDED;
            }
            // the server itself, queries, count, cb, data
            case QUERY -> proxy.query(FromC.array(Pmix.QUERY, a[1], a[2]), entries(a[3], a[4]));
            // proc, messages, count, directives, count, cb, data
            case LOG -> proxy.log(FromC.proc(a[0]), FromC.info(a[1], a[2]), status(a[5], a[6]));
            // proc, targets, count, directives, count, cb, data
            case JOB_CONTROL ->
                proxy.control(FromC.proc(a[0]), FromC.procs(a[1], a[2]), FromC.info(a[3], a[4]), entries(a[5], a[6]));
            case GROUP -> {
                return group(a);
            }
        }
        return Pmix.SUCCESS;
    }

    // operation, name, procs, count, directives, count, cb, data
    private int group(long[] a) {
        String name = Native.stringAt(a[1]);
        List<PmixProc> procs = FromC.procs(a[2], a[3]);
        Info directives = FromC.info(a[4], a[5]);
        if ((int) a[0] == Pmix.GROUP_CONSTRUCT) {
            proxy.construct(name, procs, directives, entries(a[6], a[7]));
            return Pmix.SUCCESS;
        }
        // Unless a group on one node is done with at once, libpmix 5 calls again, and frees it after each reply.
        boolean local = directives.isOn(Key.GROUP_LOCAL_ONLY);
        proxy.destruct(name, procs, directives, local ? Line.UNHEARD : entries(a[6], a[7]));
        return local ? Pmix.OPERATION_SUCCEEDED : Pmix.SUCCESS;
    }

    private static Consumer<Reply> status(long callback, long data) {
        return reply -> complete(callback, reply.status(), data);
    }

    private Consumer<Reply> bytes(long callback, long data) {
        return reply -> {
            ToC memory = new ToC();
            byte[] bytes = reply.value().data();
            long address = bytes.length == 0 ? 0 : memory.bytes(bytes);
            complete(callback, reply.status(), address, bytes.length, data, release, lend(memory));
        };
    }

    private Consumer<Reply> entries(long callback, long data) {
        return reply -> {
            ToC memory = new ToC();
            long array = memory.array(Pmix.INFO, reply.values());
            complete(callback, reply.status(), array, reply.values().size(), data, release, lend(memory));
        };
    }

    private static Consumer<Reply> found(long callback, long data) {
        return reply -> {
            try (ToC memory = new ToC()) {
                complete(
                        callback,
                        reply.status(),
                        memory.array(Pmix.PDATA, reply.values()),
                        reply.values().size(),
                        data);
            }
        };
    }

    private static Consumer<Reply> world(long callback, long data) {
        return reply -> {
            try (ToC memory = new ToC()) {
                complete(callback, reply.status(), memory.world(reply.value().text()), data);
            }
        };
    }

    private long lend(ToC memory) {
        long loan = loans.incrementAndGet();
        lent.put(loan, memory);
        return loan;
    }

    private static void complete(long callback, long... arguments) {
        if (callback != 0) {
            Native.call(callback, arguments);
        }
    }
}
