package jlaunch.proxy.helper;

import java.nio.ByteBuffer;
import java.util.List;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;
import jlaunch.platform.linux.Sizes;

/**
 * Does with each adapter what every MPI library does first: opens it, registers memory and makes a queue pair. Nothing is
 * sent. Runs in a helper, whose end frees what it has made.
 */
final class Verbs {
    /** Less than any library registers, and more than the 64 KiB that a careless daemon allows. */
    private static final int BYTES = 256 << 10;

    private static final int ACCESS_LOCAL_WRITE = 1;
    private static final int QUEUE_LENGTH = 4;

    // struct ibv_qp_init_attr, and its two kinds of queue pair that between them every adapter has.
    private static final int QP_SIZE = 64;
    private static final int QP_SEND_CQ = 8;
    private static final int QP_RECV_CQ = 16;
    private static final int QP_CAPACITIES = 32;
    private static final int QP_TYPE = 52;
    private static final int RELIABLE_CONNECTED = 2;
    private static final int UNRELIABLE_DATAGRAM = 4;

    /** A call that failed. */
    private static final class Failure extends Exception {
        private static final long serialVersionUID = 1L;

        Failure(String message) {
            super(message);
        }
    }

    private final long library;

    private Verbs(long library) {
        this.library = library;
    }

    /** Prints a line for each adapter, for {@link VerbsTrial}. */
    static void tryAll(List<String> adapters) {
        long library = Native.open("libibverbs.so.1");
        if (library == 0) {
            System.out.println(VerbsTrial.NO_LIBRARY);
            return;
        }
        Limit.MEMLOCK.setSoft(Limit.MEMLOCK.hard()); // As a rank's is.
        for (String adapter : adapters) {
            String error = "";
            try {
                new Verbs(library).use(adapter);
            } catch (Failure e) {
                error = " " + e.getMessage();
            }
            System.out.println(VerbsTrial.MARK + adapter + ":" + error);
        }
    }

    private void use(String adapter) throws Failure {
        long context = make("ibv_open_device", "", find(adapter));
        long domain = make("ibv_alloc_pd", "", context);
        long memory = NativeArena.malloc(new byte[BYTES]);
        long region = make("ibv_reg_mr", " of " + Sizes.text(BYTES), domain, memory, BYTES, ACCESS_LOCAL_WRITE);
        long queue = make("ibv_create_cq", "", context, 2 * QUEUE_LENGTH, 0, 0, 0);
        if (call("ibv_create_qp", domain, attributes(queue, RELIABLE_CONNECTED)) == 0) {
            Failure connected = failure("ibv_create_qp");
            if (call("ibv_create_qp", domain, attributes(queue, UNRELIABLE_DATAGRAM)) == 0) {
                throw connected;
            }
        }
        call("ibv_dereg_mr", region);
    }

    private long find(String adapter) throws Failure {
        for (long entry = make("ibv_get_device_list", "", 0); ; entry += Long.BYTES) {
            long device = NativeArena.structAt(entry, Long.BYTES).getLong(0);
            if (device == 0) {
                throw new Failure("libibverbs has no provider for it");
            }
            if (Native.stringAt(call("ibv_get_device_name", device)).equals(adapter)) {
                return device;
            }
        }
    }

    private static long attributes(long queue, int type) {
        ByteBuffer struct = NativeArena.struct(QP_SIZE);
        struct.putLong(QP_SEND_CQ, queue).putLong(QP_RECV_CQ, queue).putInt(QP_TYPE, type);
        struct.position(QP_CAPACITIES)
                .putInt(QUEUE_LENGTH)
                .putInt(QUEUE_LENGTH)
                .putInt(1)
                .putInt(1);
        return NativeArena.malloc(struct.array());
    }

    private long make(String function, String detail, long... arguments) throws Failure {
        long made = call(function, arguments);
        if (made == 0) {
            throw failure(function + detail);
        }
        return made;
    }

    private static Failure failure(String what) {
        return new Failure(what + " failed: " + Errno.text(Native.errno()));
    }

    private long call(String function, long... arguments) {
        return Native.call(Native.symbol(library, function), arguments);
    }
}
