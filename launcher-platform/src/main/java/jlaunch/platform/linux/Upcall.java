package jlaunch.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;

/**
 * A Java function that C can call. As with {@link Native}, all share one signature: eight integer or pointer arguments,
 * of which those that C did not pass are garbage, as is the high half of an {@code int}.
 */
public abstract class Upcall {
    private static final int ARGUMENTS = 8;

    /** Runs on C's thread. An exception here ends the JVM. */
    protected abstract long call(long[] arguments);

    /** A function pointer that lasts as long as the process. */
    public final long pointer() {
        MethodHandle target = Entry.HANDLE.bindTo(this);
        if (Native.DIRECT) {
            return DirectLinker.upcall(target);
        }
        MemoryLayout[] layouts = Collections.nCopies(ARGUMENTS, JAVA_LONG).toArray(new MemoryLayout[0]);
        return Linker.nativeLinker()
                .upcallStub(target, FunctionDescriptor.of(JAVA_LONG, layouts), Arena.global())
                .address();
    }

    final long enter(long a, long b, long c, long d, long e, long f, long g, long h) {
        return call(new long[] {a, b, c, d, e, f, g, h});
    }

    private static final class Entry {
        static final MethodHandle HANDLE;

        static {
            try {
                MethodType type = MethodType.methodType(long.class, Collections.nCopies(ARGUMENTS, long.class));
                HANDLE = MethodHandles.lookup().findVirtual(Upcall.class, "enter", type);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        }
    }
}
