package jlaunch.platform.linux;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;

/**
 * Starts one process: in a session of its own, with every signal at its default and unblocked, and with only the
 * standard streams and the descriptors it is given. Its directory, umask and limits are set in the child, by a {@link Prelude}, so nothing of
 * this process changes and any number of threads may start processes at once. A start blocks until the program is found.
 */
public final class Spawn {
    private static final int X_OK = 1;
    private static final int TIOCNOTTY = 0x5422;
    private static final int SYS_SET_MEMPOLICY = Native.X86_64 ? 238 : 237;

    /** What the child has for itself. */
    private enum Apart {
        SESSION,
        GROUP,
        NOTHING
    }

    private final List<byte[]> environment;
    private final Map<Integer, Integer> descriptors = new LinkedHashMap<>();
    private Map<Limit, Long> limits = Map.of();
    private BitSet cpus = new BitSet();
    private boolean insistsOnCpus;
    private int memoryMode;
    private BitSet memoryNodes = new BitSet();
    private String directory = ".";
    private int umask = -1;
    private Apart apart = Apart.SESSION;
    private long leftIgnored;

    /** The environment is a list of encoded {@code NAME=value} entries. */
    public Spawn(List<byte[]> environment) {
        this.environment = environment;
        if (Stdout.FD != 1) {
            give(1, Stdout.FD);
        }
    }

    public static List<byte[]> encode(Map<String, String> variables) {
        return Environment.of(variables).entries();
    }

    /** Gives the child our descriptor {@code source} as its {@code target}. */
    public void give(int target, int source) {
        descriptors.put(target, source);
    }

    /** The soft limits in which the child differs from this process. */
    public void limit(Map<Limit, Long> softLimits) {
        limits = softLimits;
    }

    /**
     * Confines the child to these CPUs. It moves there itself: a thread that did so for it would then wait for the CPU that
     * the child runs on.
     *
     * @param insists whether the start fails if the kernel refuses
     */
    public void bind(BitSet to, boolean insists) {
        cpus = to;
        insistsOnCpus = insists;
    }

    /** Gives the child a NUMA policy, an {@code MPOL_*} mode. With 0 it keeps this process's. */
    public void bindMemory(int mode, BitSet nodes) {
        memoryMode = mode;
        memoryNodes = nodes;
    }

    /** Where the child starts, and so where a relative path to the program does. */
    public void directory(String path) {
        directory = path;
    }

    public void umask(int mask) {
        umask = mask;
    }

    /** Has the child ignore these signals: a bit for each, SIGHUP lowest. */
    public void ignore(long signals) {
        leftIgnored = signals;
    }

    /**
     * Gives the child only a process group of its own, and still no controlling terminal. A kernel with autogroups shares a
     * CPU out among sessions first, so a process that yields makes way only for those of its own.
     */
    public void shareSession() {
        apart = Apart.GROUP;
    }

    /** Makes the child part of this process's job instead, with these signals ignored. */
    public void stayInSession(long ignoredSignals) {
        apart = Apart.NOTHING;
        ignore(ignoredSignals);
    }

    /** As {@link #start}, but a script without "#!" goes to sh, as with {@code execvp}. */
    public int startProgramOrScript(String program, List<String> arguments) {
        int pid = start(program, arguments);
        if (pid != -Errno.ENOEXEC || !isText(ProgramSearch.resolve(directory, program))) {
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
        List<byte[]> words = new ArrayList<>(arguments.size());
        for (String argument : arguments) {
            words.add(ByteText.encode(argument));
        }
        List<Integer> copies = new ArrayList<>();
        try {
            return prelude(copies).runThenExecute(ByteText.encode(program), words, environment);
        } finally {
            copies.forEach(Fd::close);
        }
    }

    /** Limits come last: the one on open files may be below a descriptor's number. */
    private Prelude prelude(List<Integer> copies) {
        Prelude prelude = Prelude.begin();
        setApart(prelude, copies);
        place(prelude);
        prelude.ignore(leftIgnored);
        Fd.hideAllFrom(prelude);
        BitSet overwritten = new BitSet();
        for (Map.Entry<Integer, Integer> given : descriptors.entrySet()) {
            int source = given.getValue();
            overwritten.set(given.getKey());
            prelude.add(
                    Libc.dup2,
                    source >= 0 && overwritten.get(source) ? outOfTheWay(source, copies) : source,
                    given.getKey());
        }
        if (umask >= 0) {
            prelude.add(Libc.umask, umask);
        }
        if (!directory.equals(".")) {
            prelude.add(Libc.chdir, prelude.keep(ByteText.encode(directory)));
        }
        limits.forEach((limit, soft) -> prelude.add(
                Libc.setrlimit,
                limit.ordinal(),
                prelude.keep(NativeArena.struct(16)
                        .putLong(soft)
                        .putLong(limit.hard())
                        .array())));
        return prelude;
    }

    private void setApart(Prelude prelude, List<Integer> copies) {
        if (apart == Apart.SESSION) {
            prelude.add(Libc.setsid);
        } else if (apart == Apart.GROUP) {
            int terminal = Fd.open("/dev/tty", Fd.O_RDONLY | Fd.O_NONBLOCK);
            if (terminal >= 0) {
                copies.add(terminal);
                prelude.attempt(Libc.ioctl, terminal, TIOCNOTTY); // It may have hung up since.
            }
            prelude.add(Libc.setpgid, 0, 0);
        }
    }

    private void place(Prelude prelude) {
        byte[] mask = mask(cpus);
        if (!cpus.isEmpty() && insistsOnCpus) {
            prelude.require(
                    "the kernel refuses to bind CPUs", Libc.sched_setaffinity, 0, mask.length, prelude.keep(mask));
        } else if (!cpus.isEmpty()) {
            prelude.attempt(Libc.sched_setaffinity, 0, mask.length, prelude.keep(mask));
        }
        if (memoryMode != 0) {
            long nodes = memoryNodes.isEmpty() ? 0 : prelude.keep(mask(memoryNodes));
            prelude.require(
                    "the kernel refuses to bind memory",
                    Libc.syscall,
                    SYS_SET_MEMPOLICY,
                    memoryMode,
                    nodes,
                    memoryNodes.length() + 1L);
        }
    }

    /** The kernel reads whole words. */
    private static byte[] mask(BitSet bits) {
        return Arrays.copyOf(bits.toByteArray(), Long.BYTES * Math.ceilDiv(bits.length(), Long.SIZE));
    }

    /** A copy of the descriptor, under a number that the child is not given. */
    private int outOfTheWay(int source, List<Integer> copies) {
        int from = source;
        while (descriptors.containsKey(from)) {
            from = Fd.duplicate(source, from + 1);
            copies.add(from);
        }
        return from;
    }

    /** Returns 0 if the path is a program that this user may run, else errno. */
    static int whyNotRunnable(String path) {
        int result = Libc.access.call(NativeBuffer.scratch(path).address(), X_OK);
        return result == 0 && exists(path + "/") ? Errno.EISDIR : -result;
    }

    public static boolean exists(String path) {
        return Libc.access.call(NativeBuffer.scratch(path).address(), 0) == 0;
    }

    /** Returns 0 if the path is a directory that this user may enter, else errno. */
    public static int whyNotEnterable(String path) {
        return -Libc.access.call(NativeBuffer.scratch(path + "/.").address(), X_OK);
    }
}
