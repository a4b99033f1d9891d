package jlaunch.platform.linux;

/** The resource limits, in the kernel's order. Values are unsigned, and {@link #UNLIMITED} is the largest. */
public enum Limit {
    CPU("CPU time"),
    FSIZE("file size"),
    DATA("data size"),
    STACK("stack size"),
    CORE("core file size"),
    RSS("resident size"),
    NPROC("processes"),
    NOFILE("open files"),
    MEMLOCK("locked memory"),
    AS("address space"),
    LOCKS("file locks"),
    SIGPENDING("pending signals"),
    MSGQUEUE("message queue size"),
    NICE("nice priority"),
    RTPRIO("real-time priority"),
    RTTIME("real-time CPU time");

    public static final long UNLIMITED = -1;

    private final String label;

    Limit(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public long soft() {
        return of(0).soft;
    }

    public long hard() {
        return of(0).hard;
    }

    /** Sets this process's soft limit, which must not exceed the hard one. */
    public void setSoft(long value) {
        long hard = hard();
        NativeBuffer limit = NativeBuffer.scratch(16);
        limit.bytes().putLong(0, value).putLong(8, hard);
        Libc.setrlimit.call(ordinal(), limit.address());
    }

    public static String show(long value) {
        return value == UNLIMITED ? "unlimited" : Long.toUnsignedString(value);
    }

    /** The two values of a limit. */
    public record Bounds(long soft, long hard) {}

    /** This limit of a process, or for 0 of this one. */
    public Bounds of(int pid) {
        NativeBuffer limit = NativeBuffer.scratch(16);
        Libc.prlimit.require(pid, ordinal(), 0, limit.address());
        return new Bounds(limit.bytes().getLong(0), limit.bytes().getLong(8));
    }
}
