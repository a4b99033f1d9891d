package jlaunch.platform.linux;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import jlaunch.api.LaunchException;

/**
 * SIGQUIT, for which the JVM allows no handler. It does tell its tools of it, as JVM TI's event {@code DataDumpRequest},
 * and on an ordinary thread. The thread dump that it prints first goes where {@link Stdout} says.
 */
public final class QuitSignal {
    private static final int JVMTI_VERSION_1_0 = 0x30010000;
    private static final int ENABLE = 1;
    private static final int FIRST_EVENT = 50;
    private static final int DATA_DUMP_REQUEST = 71;

    // Places in the function tables of JNI's invocation interface and of JVM TI.
    private static final int GET_ENV = 6;
    private static final int SET_EVENT_NOTIFICATION_MODE = 1;
    private static final int SET_EVENT_CALLBACKS = 121;

    private static volatile Runnable handler = () -> {};
    private static boolean subscribed;

    private QuitSignal() {}

    /** Replaces the handler, which runs on the JVM's thread for signals. */
    public static synchronized void handle(Runnable next) {
        handler = next;
        if (!subscribed) {
            subscribed = true;
            subscribe();
        }
    }

    private static void subscribe() {
        int size = Long.BYTES * (DATA_DUMP_REQUEST - FIRST_EVENT + 1);
        NativeBuffer results = new NativeBuffer(Long.BYTES);
        check(Native.call(Native.symbol(0, "JNI_GetCreatedJavaVMs"), results.address(), 1, 0));
        long jvm = results.bytes().getLong(0);
        check(Native.call(function(jvm, GET_ENV), jvm, results.address(), JVMTI_VERSION_1_0));
        long tool = results.bytes().getLong(0);
        byte[] callbacks =
                NativeArena.struct(size).putLong(size - Long.BYTES, callback()).array();
        check(Native.call(
                function(tool, SET_EVENT_CALLBACKS),
                tool,
                NativeBuffer.scratch(callbacks).address(),
                size));
        check(Native.call(function(tool, SET_EVENT_NOTIFICATION_MODE), tool, ENABLE, DATA_DUMP_REQUEST, 0));
    }

    private static long function(long environment, int place) {
        long table = NativeArena.structAt(environment, Long.BYTES).getLong();
        return NativeArena.structAt(table + (long) Long.BYTES * place, Long.BYTES)
                .getLong();
    }

    /** Not an {@link Upcall}: a handle of that shape generates classes, and every launch comes here. */
    private static long callback() {
        try {
            return Native.LINKAGE.upcall(
                    MethodHandles.lookup().findStatic(QuitSignal.class, "arrived", MethodType.methodType(void.class)));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @SuppressWarnings("UnusedMethod") // Looked up by name above.
    static void arrived() {
        handler.run();
    }

    private static void check(long result) {
        if ((int) result != 0) {
            throw LaunchException.system("the JVM does not pass SIGQUIT on: error " + (int) result);
        }
    }
}
