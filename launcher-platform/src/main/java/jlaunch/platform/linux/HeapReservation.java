package jlaunch.platform.linux;

import jlaunch.api.ByteText;

/**
 * The address space that the JVM has set aside for the largest heap. Torque and Grid Engine charge it to the job, though
 * most launches never touch it. The JVM maps each further part of its heap at a fixed address, which works as well
 * without the reservation, as long as nothing else has moved in; and the kernel never chooses addresses this low.
 */
public final class HeapReservation {
    private static final long LOW_ADDRESSES = 1L << 32;
    private static final int SYS_MUNMAP = Native.X86_64 ? 11 : 215;

    private HeapReservation() {}

    /** Gives it back, if it is found. Call this first thing, while the heap cannot grow. */
    public static void release() {
        Runtime runtime = Runtime.getRuntime();
        long unused = runtime.maxMemory() - runtime.totalMemory();
        byte[] lowest = new byte[2048];
        int maps = Fd.open("/proc/self/maps", Fd.O_RDONLY);
        String text = ByteText.decode(lowest, 0, Math.max(0, Fd.read(maps, lowest)));
        Fd.close(maps);
        for (int at = text.indexOf(" ---p "); at >= 0; at = text.indexOf(" ---p ", at + 1)) {
            int dash = text.lastIndexOf('-', at);
            long start = Long.parseUnsignedLong(text, text.lastIndexOf('\n', at) + 1, dash, 16);
            long end = Long.parseUnsignedLong(text, dash + 1, at, 16);
            if (end <= LOW_ADDRESSES && end - start == unused) {
                Libc.syscall.call(SYS_MUNMAP, start, unused);
            }
        }
    }
}
