package jlaunch.platform.linux;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jlaunch.api.LaunchException;

/**
 * The calls that a new process makes before it executes its program.
 *
 * <p>As in {@code posix_spawn}, the child shares this process's memory, and the calling thread waits until it has left.
 * But {@code posix_spawn} cannot set limits, and the child cannot run Java. So each call is a context made by
 * {@code makecontext}: a function of the C library, its arguments, a small stack, and the context that follows when it
 * returns. The child starts in {@code setcontext} on the first, with all signals blocked until the {@code execve}.
 *
 * <p>Each thread has one prelude and uses it again. Its first calls, which undo the JVM's signal handlers, never change.
 */
final class Prelude {
    private static final int CLONE_VM_VFORK_SIGCHLD = 0x100 | 0x4000 | 17;
    private static final int SYS_RT_SIGACTION = Native.X86_64 ? 13 : 134;
    private static final int SIG_SETMASK = 2;
    private static final int LAST_SIGNAL = 64;

    /** Those that jlaunch may yet trap, and the two that glibc takes when it first needs them. */
    private static final long TAKEN_LATER = bit(Signals.HUP)
            | bit(Signals.INT)
            | bit(Signals.QUIT)
            | bit(Signals.TERM)
            | bit(Signals.USR1)
            | bit(Signals.USR2)
            | bit(Signals.TSTP)
            | bit(32)
            | bit(33);

    private static final int NAME_MAX = 255;

    // A step is a ucontext_t and then its stack, which only has to hold the wrapper of a system call.
    private static final int CONTEXT_SIZE = Native.X86_64 ? 1024 : 4608;
    private static final int LINK = 8;
    private static final int STACK = 16;
    private static final int STACK_SIZE = 32;
    private static final int MASK = Native.X86_64 ? 296 : 40;
    private static final int STACK_BYTES = 1024;

    /** What {@code makecontext} puts on a stack lies within so much of its top. */
    private static final int STACK_TOP_BYTES = 64;

    private static final int STEP_SIZE = CONTEXT_SIZE + STACK_BYTES;
    private static final int STEPS_PER_BLOCK = 80;

    // What lies in the cells: the kernel's struct sigaction twice, two sigset_t, errnos, and the child's first stack.
    private static final int DEFAULT_ACTION = 0;
    private static final int IGNORE_ACTION = 32;
    private static final int ALL_SIGNALS = 64;
    private static final int SAVED_SIGNALS = 192;
    private static final int PRELUDE_ERROR = 320;
    private static final int EXECUTE_ERROR = 324;
    private static final int NAMED_ERRORS = 328;
    private static final int FIRST_STACK_TOP = 2048;

    private static final ThreadLocal<Prelude> OF_THREAD = ThreadLocal.withInitial(Prelude::new);

    /** The child has no thread-local storage of its own, so it uses this thread's errno. */
    private final long errno = Libc.__errno_location.pointer();

    private final NativeBuffer cells = new NativeBuffer(FIRST_STACK_TOP);
    private final List<NativeBuffer> blocks = new ArrayList<>();
    private final List<NativeBuffer> outgrown = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private final byte[] fixedSteps;
    private NativeBuffer data = new NativeBuffer(16 << 10);
    private int dataUsed;
    private int steps;
    private int stepsInitialised;

    private Prelude() {
        cells.bytes().putLong(IGNORE_ACTION, 1).putLong(ALL_SIGNALS, -1);
        add(Libc.memset, errno, 0, Integer.BYTES);
        setSignals(~(bit(Signals.KILL) | bit(Signals.STOP) | untouchedSignals()), DEFAULT_ACTION);
        fixedSteps = blocks.getFirst().get(0, steps * STEP_SIZE);
    }

    /** The signals that are at their default, and stay there. The JVM has taken its own by now. */
    private static long untouchedSignals() {
        NativeBuffer action = NativeBuffer.scratch(32);
        long signals = 0;
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
            boolean known = (TAKEN_LATER & bit(signal)) == 0
                    && Libc.syscall.call(SYS_RT_SIGACTION, signal, 0, action.address(), Long.BYTES) == 0;
            signals |= known && action.bytes().getLong(0) == 0 ? bit(signal) : 0;
        }
        return signals;
    }

    /** This thread's prelude, which so far only sets every signal to its default. */
    static Prelude begin() {
        Prelude prelude = OF_THREAD.get();
        for (int end = STEP_SIZE;
                end <= prelude.fixedSteps.length;
                end += STEP_SIZE) { // The last child used their stacks.
            int top = end - STACK_TOP_BYTES;
            prelude.blocks.getFirst().bytes().put(top, prelude.fixedSteps, top, STACK_TOP_BYTES);
        }
        prelude.steps = prelude.fixedSteps.length / STEP_SIZE;
        prelude.dataUsed = 0;
        prelude.outgrown.clear();
        prelude.refusals.clear();
        return prelude;
    }

    /** Takes a bit for each signal, SIGHUP lowest. */
    void ignore(long signals) {
        setSignals(signals, IGNORE_ACTION);
    }

    /** Not through {@code sigaction}, which refuses the two signals that glibc keeps for itself. */
    private void setSignals(long signals, int action) {
        for (int signal = 1; signal <= LAST_SIGNAL && signals != 0; signal++) {
            if ((signals & bit(signal)) != 0) {
                add(Libc.syscall, SYS_RT_SIGACTION, signal, cells.address() + action, 0, Long.BYTES);
            }
        }
    }

    private static long bit(int signal) {
        return 1L << (signal - 1);
    }

    /** Adds a call of up to five arguments. The function must take no lock, and report failure in errno. */
    void add(Libc function, long... arguments) {
        add(-1L, function, arguments);
    }

    /** Adds a call whose failure is an error with these words, and says nothing about the program. */
    void require(String refusal, Libc function, long... arguments) {
        add(function, arguments);
        add(Libc.memcpy, cells.address() + NAMED_ERRORS + (long) Integer.BYTES * refusals.size(), errno, Integer.BYTES);
        refusals.add(refusal);
    }

    /** Adds a call that may fail. */
    void attempt(Libc function, long... arguments) {
        add(Libc.memcpy, cells.address() + PRELUDE_ERROR, errno, Integer.BYTES);
        add(function, arguments);
        add(Libc.memcpy, errno, cells.address() + PRELUDE_ERROR, Integer.BYTES);
    }

    private void add(long blockedSignals, Libc function, long... arguments) {
        long context = address(steps);
        if (steps == stepsInitialised) {
            Libc.getcontext.require(context);
            stepsInitialised++;
        }
        int offset = steps % STEPS_PER_BLOCK * STEP_SIZE;
        blocks.get(steps / STEPS_PER_BLOCK)
                .bytes()
                .putLong(offset + LINK, address(steps + 1))
                .putLong(offset + STACK, context + CONTEXT_SIZE)
                .putLong(offset + STACK_SIZE, STACK_BYTES)
                .putLong(offset + MASK, blockedSignals);
        long[] call = {context, function.address(), arguments.length, 0, 0, 0, 0, 0};
        System.arraycopy(arguments, 0, call, 3, arguments.length);
        Libc.makecontext.pointer(call);
        steps++;
    }

    private long address(int step) {
        if (step / STEPS_PER_BLOCK == blocks.size()) {
            blocks.add(new NativeBuffer(STEPS_PER_BLOCK * STEP_SIZE));
        }
        return blocks.get(step / STEPS_PER_BLOCK).address() + (long) (step % STEPS_PER_BLOCK) * STEP_SIZE;
    }

    /** A copy of the bytes, followed by a NUL, that lasts until this thread's next prelude. */
    long keep(byte[] bytes) {
        int offset = reserve(bytes.length + 1);
        data.putString(offset, bytes);
        return data.address() + offset;
    }

    /** A table of pointers to copies of the strings, which ends in a null pointer. */
    private long keep(List<byte[]> strings) {
        int table = Long.BYTES * (strings.size() + 1);
        int size = table;
        for (byte[] string : strings) {
            size += string.length + 1;
        }
        int start = reserve(size);
        // Put together on the heap: each copy into native memory costs more than that of a short string is worth.
        long[] pointers = new long[strings.size() + 1];
        byte[] text = new byte[size - table];
        int used = 0;
        for (int i = 0; i < strings.size(); i++) {
            byte[] string = strings.get(i);
            pointers[i] = data.address() + start + table + used;
            System.arraycopy(string, 0, text, used, string.length);
            used += string.length + 1;
        }
        data.bytes().put(start + table, text).asLongBuffer().put(start / Long.BYTES, pointers);
        return data.address() + start;
    }

    private int reserve(int size) {
        if (data.bytes().capacity() - dataUsed < size) {
            outgrown.add(data);
            data = new NativeBuffer(2 * (dataUsed + size));
            dataUsed = 0;
        }
        int start = dataUsed;
        dataUsed = Math.min(data.bytes().capacity(), (start + size + 7) & -8);
        return start;
    }

    /** Returns the child's pid; or minus errno if one of the calls failed, and then the program has not run. */
    int runThenExecute(byte[] program, List<byte[]> arguments, List<byte[]> environment) {
        // A chain has no branches. But an error, copied over the end of the path, makes it too long to be executed.
        byte[] padded = Arrays.copyOf(program, program.length + 1 + NAME_MAX);
        Arrays.fill(padded, program.length + 1, padded.length, (byte) '-');
        long path = keep(padded);
        add(Libc.memcpy, path + program.length, errno, 1);
        add(Libc.memcpy, cells.address() + PRELUDE_ERROR, errno, Integer.BYTES);
        add(0L, Libc.execve, path, keep(arguments), keep(environment));
        add(Libc.memcpy, cells.address() + EXECUTE_ERROR, errno, Integer.BYTES);
        add(Libc._exit, 127);

        cells.bytes().putInt(PRELUDE_ERROR, 0).putInt(EXECUTE_ERROR, 0);
        Libc.pthread_sigmask.call(SIG_SETMASK, cells.address() + ALL_SIGNALS, cells.address() + SAVED_SIGNALS);
        int pid = Libc.clone.call(
                Libc.setcontext.address(), cells.address() + FIRST_STACK_TOP, CLONE_VM_VFORK_SIGCHLD, address(0));
        Libc.pthread_sigmask.call(SIG_SETMASK, cells.address() + SAVED_SIGNALS, 0);
        int error = cells.bytes().getInt(PRELUDE_ERROR);
        error = error != 0 ? error : cells.bytes().getInt(EXECUTE_ERROR);
        if (pid < 0 || error == 0) {
            return pid;
        }
        Libc.waitpid.call(pid, 0, 0);
        for (int i = 0; i < refusals.size(); i++) {
            int refused = cells.bytes().getInt(NAMED_ERRORS + Integer.BYTES * i);
            if (refused != 0) {
                throw LaunchException.system(refusals.get(i) + ": " + Errno.text(refused));
            }
        }
        return -error;
    }
}
