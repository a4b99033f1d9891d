package jlaunch.platform.linux;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;

/**
 * A process of this user's, on whose behalf this one acts. Taking its descriptors needs Linux 5.6 and the right to trace
 * it. What the kernel refuses is a {@link LaunchException}.
 *
 * @param handle a descriptor that stays with the process whoever gets its pid, and is readable once it has ended
 */
public record OtherProcess(int pid, int handle) {
    private static final int SYS_PIDFD_OPEN = 434;
    private static final int SYS_PIDFD_GETFD = 438;

    /** A visit takes a fraction of this, unless it is stuck on a pipe or a file server. */
    private static final int VISIT_MILLIS = 200;

    /** Threads share one directory, and container engines forbid them to have their own. */
    private static final Lock DIRECTORY = new ReentrantLock();

    public static OtherProcess open(int pid) {
        return new OtherProcess(pid, Libc.syscall.require(SYS_PIDFD_OPEN, pid, 0));
    }

    /** A copy of one of its descriptors, which shares the original's offset and flags. */
    public int copyDescriptor(int fd) {
        return Libc.syscall.require(SYS_PIDFD_GETFD, handle, fd, 0);
    }

    public List<String> commandLine() {
        return Proc.strings(Proc.read(entry("cmdline")));
    }

    /** As it was when the process's program started. */
    public Environment environment() {
        return Environment.fromEntries(Proc.strings(Proc.read(entry("environ"))));
    }

    /**
     * What the kernel says of a process.
     *
     * @param ignoredSignals a bit for each, SIGHUP lowest
     */
    public record Status(int umask, long ignoredSignals) {}

    public Status status() {
        String status = Proc.text(entry("status"));
        return new Status((int) field(status, "Umask", 8), field(status, "SigIgn", 16));
    }

    /** Whether a path means the same file to it as to this process. */
    public boolean seesTheSameFiles() {
        return isSameFile(entry("ns/mnt"), "/proc/self/ns/mnt") && isSameFile(entry("root"), "/");
    }

    /** Whether a terminal treats it and this process as one job. */
    public boolean isInOurGroup() {
        Optional<Proc.Stat> stat = Proc.stat(pid);
        return stat.isPresent() && stat.get().group() == Libc.getpgrp.call();
    }

    /** Does some work in its directory. No other thread may use a relative path meanwhile. */
    public <T> T inItsDirectory(Supplier<T> work) {
        if (!Uninterruptibles.tryLockUninterruptibly(DIRECTORY, VISIT_MILLIS, TimeUnit.MILLISECONDS)) {
            throw LaunchException.system("another process's directory is in use");
        }
        int ours = Fd.open(".", Fd.O_PATH);
        try {
            Libc.chdir.require(NativeBuffer.scratch(entry("cwd")).address());
            return work.get();
        } finally {
            Libc.fchdir.call(ours);
            Fd.close(ours);
            DIRECTORY.unlock();
        }
    }

    private String entry(String name) {
        return "/proc/" + pid + "/" + name;
    }

    private long field(String status, String name, int radix) {
        int start = status.indexOf("\n" + name + ":\t");
        if (start < 0) {
            throw LaunchException.system(entry("status") + " has no " + name);
        }
        start += name.length() + "\n:\t".length();
        return Long.parseUnsignedLong(status, start, status.indexOf('\n', start), radix);
    }

    private static boolean isSameFile(String one, String other) {
        int first = Fd.open(one, Fd.O_PATH);
        int second = Fd.open(other, Fd.O_PATH);
        boolean same = first >= 0 && second >= 0 && Fd.sameFile(first, second);
        Fd.close(first);
        Fd.close(second);
        return same;
    }
}
