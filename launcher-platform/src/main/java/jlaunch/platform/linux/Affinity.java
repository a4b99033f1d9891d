package jlaunch.platform.linux;

import java.util.BitSet;
import java.util.function.Supplier;

/** The CPUs that a thread may run on. */
public final class Affinity {
    private static final int SYS_SCHED_GETAFFINITY = Native.X86_64 ? 204 : 123;

    /** Room for 8,192 CPUs, the most that a kernel is built for. */
    private static final int MASK_BYTES = 1024;

    private Affinity() {}

    /** Those of the calling thread, and so of a process that it starts. */
    public static BitSet own() {
        NativeBuffer mask = NativeBuffer.scratch(MASK_BYTES);
        return BitSet.valueOf(mask.get(0, Libc.syscall.require(SYS_SCHED_GETAFFINITY, 0, MASK_BYTES, mask.address())));
    }

    /** Keeps the calling thread to a process's CPUs while it waits for something. The wait must start no thread or process. */
    public static <T> T beside(int pid, Supplier<T> wait) {
        byte[] own = mask(0);
        byte[] theirs = mask(pid);
        boolean moved = theirs.length > 0 && !BitSet.valueOf(theirs).get(Libc.sched_getcpu.call()) && set(theirs);
        try {
            return wait.get();
        } finally {
            if (moved) {
                set(own);
            }
        }
    }

    /** Empty if there is no such process. */
    private static byte[] mask(int pid) {
        NativeBuffer mask = NativeBuffer.scratch(MASK_BYTES);
        // Unlike the C library's function, the system call says how much of the mask it has filled.
        return mask.get(0, Math.max(0, Libc.syscall.call(SYS_SCHED_GETAFFINITY, pid, MASK_BYTES, mask.address())));
    }

    private static boolean set(byte[] mask) {
        return Libc.sched_setaffinity.call(
                        0, mask.length, NativeBuffer.scratch(mask).address())
                == 0;
    }
}
