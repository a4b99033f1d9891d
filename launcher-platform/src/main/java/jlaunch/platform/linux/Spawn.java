package jlaunch.platform.linux;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jlaunch.api.ByteText;

/**
 * Starts one process with {@code posix_spawn}: in a session of its own, with every signal at its default and unblocked,
 * and with only the descriptors it is given.
 *
 * <p>{@code posix_spawn} cannot set limits, so they are this process's own for the moment of the call. The four that
 * could end the JVM in that moment are set by util-linux's {@code prlimit} on the way to the program instead.
 */
public final class Spawn {
    private static final int SETSIGDEF_SETSIGMASK = 0x04 | 0x08;
    private static final int SETSID = 0x80;
    private static final int X_OK = 1;
    private static final int SIGSET_SIZE = 128;

    // Where the arguments of the call lie in its block of memory. glibc's two opaque structures take 80 and 336 bytes.
    private static final int PID = 0;
    private static final int ACTIONS = 8;
    private static final int ATTRIBUTES = 128;
    private static final int SIGNALS = 512;
    private static final int POINTERS = SIGNALS + SIGSET_SIZE;

    private final List<byte[]> environment;
    private final Map<Integer, Integer> descriptors = new LinkedHashMap<>();
    private Map<Limit, Long> limits = Map.of();

    private int flags = SETSIGDEF_SETSIGMASK | SETSID;
    private long leftIgnored;

    /** The environment is a list of encoded {@code NAME=value} entries. */
    public Spawn(List<byte[]> environment) {
        this.environment = environment;
    }

    public static List<byte[]> encode(Map<String, String> variables) {
        List<byte[]> entries = new ArrayList<>(variables.size());
        variables.forEach((name, value) -> entries.add(ByteText.encode(name + "=" + value)));
        return entries;
    }

    /** Gives the child our descriptor {@code source} as its {@code target}. */
    public void give(int target, int source) {
        descriptors.put(target, source);
    }

    /** The soft limits in which the child differs from this process. */
    public void limit(Map<Limit, Long> softLimits) {
        limits = softLimits;
    }

    /** Makes the child part of this process's job instead, and leaves it these ignored signals, SIGHUP lowest. */
    public void stayInSession(long ignoredSignals) {
        flags = SETSIGDEF_SETSIGMASK;
        leftIgnored = ignoredSignals;
    }

    /** As {@link #start}, but a script without "#!" goes to sh, as with {@code execvp}. */
    public int startProgramOrScript(String program, List<String> arguments) {
        int pid = start(program, arguments);
        if (pid != -Errno.ENOEXEC || !isText(program)) {
            return pid;
        }
        List<String> throughShell = new ArrayList<>(List.of("sh", "--", program));
        throughShell.addAll(arguments.subList(1, arguments.size()));
        return start("/bin/sh", throughShell);
    }

    private static boolean isText(String path) {
        int fd = Fd.open(path, Fd.O_RDONLY);
        byte[] start = new byte[128];
        int count = Fd.read(fd, start);
        Fd.close(fd);
        for (int i = 0; i < count; i++) {
            if (start[i] == 0) {
                return false;
            }
        }
        return count >= 0;
    }

    /** Returns the child's pid, or minus errno. */
    public int start(String program, List<String> arguments) {
        List<String> viaPrlimit = new ArrayList<>(List.of("prlimit"));
        Map<Limit, Long> borrowed = new EnumMap<>(Limit.class);
        limits.forEach((limit, value) -> {
            if (limit == Limit.AS || limit == Limit.DATA || limit == Limit.CPU || limit == Limit.FSIZE) {
                viaPrlimit.add("--" + limit.name().toLowerCase(Locale.ROOT) + "=" + Limit.show(value) + ":");
            } else {
                borrowed.put(limit, value);
            }
        });
        if (viaPrlimit.size() == 1) {
            return start(program, arguments, borrowed);
        }
        viaPrlimit.addAll(List.of("--", program));
        viaPrlimit.addAll(arguments.subList(1, arguments.size()));
        return start("/usr/bin/prlimit", viaPrlimit, borrowed);
    }

    private int start(String path, List<String> argv, Map<Limit, Long> borrowed) {
        List<byte[]> strings = new ArrayList<>(argv.size() + 1);
        strings.add(ByteText.encode(path));
        argv.forEach(argument -> strings.add(ByteText.encode(argument)));
        int environmentPointers = POINTERS + 8 * (strings.size() + 1);
        int text = environmentPointers + 8 * (environment.size() + 1);
        NativeBuffer memory = Block.of(text + size(strings) + size(environment));
        store(memory, environmentPointers, store(memory, POINTERS, text, strings), environment);
        long base = memory.address();

        Libc.posix_spawnattr_init.call(base + ATTRIBUTES);
        Libc.posix_spawnattr_setflags.call(base + ATTRIBUTES, flags);
        byte[] signals = new byte[SIGSET_SIZE];
        memory.bytes().put(SIGNALS, signals);
        Libc.posix_spawnattr_setsigmask.call(base + ATTRIBUTES, base + SIGNALS);
        Arrays.fill(signals, (byte) -1); // Not sigfillset: glibc would leave its own two signals ignored.
        memory.bytes().put(SIGNALS, signals).putLong(SIGNALS, ~leftIgnored);
        Libc.posix_spawnattr_setsigdefault.call(base + ATTRIBUTES, base + SIGNALS);

        Libc.posix_spawn_file_actions_init.call(base + ACTIONS);
        List<Integer> copies = new ArrayList<>();
        Map<Limit, Long> own = new EnumMap<>(Limit.class);
        try {
            descriptors.forEach((target, source) -> addDescriptor(base + ACTIONS, target, source, copies));
            borrowed.forEach((limit, value) -> {
                own.put(limit, limit.soft());
                limit.setSoft(value);
            });
            int error = Libc.posix_spawn.call(
                    base + PID,
                    base + text,
                    base + ACTIONS,
                    base + ATTRIBUTES,
                    base + POINTERS + 8,
                    base + environmentPointers);
            return error == 0 ? memory.bytes().getInt(PID) : -error;
        } finally {
            own.forEach(Limit::setSoft);
            copies.forEach(Fd::close);
            Libc.posix_spawn_file_actions_destroy.call(base + ACTIONS);
        }
    }

    private void addDescriptor(long actions, int target, int source, List<Integer> copies) {
        int from = source;
        while (descriptors.containsKey(from)) { // Another action could overwrite it first.
            from = Fd.duplicate(source, from + 1);
            copies.add(from);
        }
        Libc.posix_spawn_file_actions_adddup2.call(actions, from, target);
    }

    private static int size(List<byte[]> strings) {
        int size = 0;
        for (byte[] string : strings) {
            size += string.length + 1;
        }
        return size;
    }

    /** Stores strings and a null-terminated table of pointers to them; returns the offset after the last string. */
    private static int store(NativeBuffer memory, int table, int text, List<byte[]> strings) {
        for (byte[] string : strings) {
            memory.bytes().putLong(table, memory.address() + text);
            text = memory.putString(text, string);
            table += 8;
        }
        memory.bytes().putLong(table, 0);
        return text;
    }

    /** Returns 0 if the path is a program that this user may run, else errno. */
    static int whyNotRunnable(String path) {
        int result = Libc.access.call(NativeBuffer.scratch(path).address(), X_OK);
        return result == 0 && exists(path + "/") ? Errno.EISDIR : -result;
    }

    public static boolean exists(String path) {
        return Libc.access.call(NativeBuffer.scratch(path).address(), 0) == 0;
    }

    /** Runs an action in another directory, for the children that it starts. Returns 0, or minus errno. */
    public static int inDirectory(String directory, Runnable action) {
        int here = Fd.open(".", Fd.O_PATH);
        int result = Libc.chdir.call(NativeBuffer.scratch(directory).address());
        try {
            if (result == 0) {
                action.run();
            }
            return result;
        } finally {
            Libc.fchdir.call(here);
            Fd.close(here);
        }
    }

    /** Waits for a child, or for any with -1. Returns its pid in the high half and its status in the low, or minus errno. */
    public static long awaitChild(int pid) {
        NativeBuffer status = NativeBuffer.scratch(4);
        int child = Libc.waitpid.call(pid, status.address(), 0);
        return child < 0 ? child : ((long) child << 32) | status.bytes().getInt(0);
    }

    /** Memory for one spawn. Not the scratch buffer, which setting a limit uses meanwhile. */
    private static final class Block {
        private static final ThreadLocal<NativeBuffer> BLOCK = ThreadLocal.withInitial(() -> new NativeBuffer(0));

        static NativeBuffer of(int size) {
            if (BLOCK.get().bytes().capacity() < size) {
                BLOCK.set(new NativeBuffer(2 * size));
            }
            return BLOCK.get();
        }
    }
}
