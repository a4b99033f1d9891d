package jlaunch.platform.linux;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;

/**
 * A Java function that C can call. As with {@link Native}, all share one signature: eight integer or pointer arguments,
 * of which those that C did not pass are garbage, as is the high half of an {@code int}.
 */
public abstract class Upcall {
    /** Runs on C's thread. An exception here ends the JVM. */
    protected abstract long call(long[] arguments);

    /** A function pointer that lasts as long as the process. */
    public final long pointer() {
        return Native.LINKAGE.upcall(Entry.HANDLE.bindTo(this));
    }

    final long enter(long a, long b, long c, long d, long e, long f, long g, long h) {
        return call(new long[] {a, b, c, d, e, f, g, h});
    }

    private static final class Entry {
        static final MethodHandle HANDLE;

        static {
            try {
                MethodType type = MethodType.methodType(long.class, Collections.nCopies(Native.ARGUMENTS, long.class));
                HANDLE = MethodHandles.lookup().findVirtual(Upcall.class, "enter", type);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        }
    }
}
