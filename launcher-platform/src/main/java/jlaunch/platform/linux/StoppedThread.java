package jlaunch.platform.linux;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread of another process, held still through {@code ptrace} until this is closed. No signal is sent or lost.
 *
 * <p>A thread that never stopped cannot be let go, except by the end of the thread that traces it. So use this on a
 * thread that ends afterwards.
 */
public final class StoppedThread implements AutoCloseable {
    /** The {@code e_machine} of an ELF file for this processor. */
    public static final short ELF_MACHINE = (short) (Native.X86_64 ? 62 : 183);

    private static final int DETACH = 17;
    private static final int GETSIGINFO = 0x4202;
    private static final int GETREGSET = 0x4204;
    private static final int SEIZE = 0x4206;
    private static final int INTERRUPT = 0x4207;
    private static final int EVENT_STOP = 128;
    private static final int NT_PRSTATUS = 1;
    private static final int REGISTER_BYTES = Native.X86_64 ? 216 : 272;
    private static final int STACK_POINTER = 8 * (Native.X86_64 ? 19 : 31);
    private static final long FIRST_PAUSE_NANOS = 50_000;
    private static final long LONGEST_PAUSE_NANOS = 10_000_000;

    private final int tid;
    private byte[] registers = new byte[0];
    private String refusal = "";

    /** Waits until the thread has stopped, but not past this {@link System#nanoTime}. */
    public StoppedThread(int tid, long deadline) {
        this.tid = tid;
        int seized = Libc.ptrace.call(SEIZE, tid, 0, 0);
        if (seized < 0) {
            refusal = "ptrace: " + Errno.text(-seized);
            return;
        }
        Libc.ptrace.call(INTERRUPT, tid, 0, 0);
        // The kernel's word of the stop goes to whichever thread waits for children, so this one has to look.
        for (long pause = FIRST_PAUSE_NANOS; !readRegisters(); pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
            if (System.nanoTime() - deadline > 0) {
                refusal = "it does not leave the kernel";
                return;
            }
            LockSupport.parkNanos(pause);
        }
    }

    /** Why it has not stopped; empty if it has. */
    public String refusal() {
        return refusal;
    }

    /** The general registers, as a core file holds them. */
    public byte[] registers() {
        return registers;
    }

    public long stackPointer() {
        return ByteBuffer.wrap(registers).order(ByteOrder.nativeOrder()).getLong(STACK_POINTER);
    }

    /** If it was a signal that stopped the thread first, the thread still gets it. */
    @Override
    public void close() {
        NativeBuffer info = NativeBuffer.scratch(128);
        boolean signalled = Libc.ptrace.call(GETSIGINFO, tid, 0, info.address()) == 0
                && info.bytes().getInt(8) >> 8 != EVENT_STOP;
        Libc.ptrace.call(DETACH, tid, 0, signalled ? info.bytes().getInt(0) : 0);
    }

    private boolean readRegisters() {
        NativeBuffer vector = NativeBuffer.scratch(16 + REGISTER_BYTES);
        vector.bytes().putLong(0, vector.address() + 16).putLong(8, REGISTER_BYTES);
        if (Libc.ptrace.call(GETREGSET, tid, NT_PRSTATUS, vector.address()) < 0) {
            return false;
        }
        registers = vector.get(16, REGISTER_BYTES);
        return true;
    }
}
