package jlaunch.proxy.rank;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.OptionalLong;
import jlaunch.api.ByteText;
import jlaunch.platform.io.Children;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Signals;
import jlaunch.platform.linux.Sizes;

/**
 * The proxy's memory cgroup, which its ranks share, and which tells an out-of-memory kill from any other SIGKILL. Since
 * Linux 4.13 it counts such kills, also those for want of the whole node's memory. The counter's file stays open, so
 * that a rank's failure is not held up on its way to the launcher, where the first to arrive decides.
 */
public final class MemoryGroup {
    private static final String CGROUPS = "/sys/fs/cgroup";
    private static final String COUNTER = "oom_kill ";

    /** Version 1 writes "no limit" as a number near 2^63. */
    private static final long NO_LIMIT = 1L << 62;

    private static final long FRESH_NANOS = 10_000_000;

    private final int counter;
    private final long limit;
    private long accounted;
    private long lastCount;
    private OptionalLong countedNanos = OptionalLong.empty();

    private MemoryGroup(int counter, long limit) {
        this.counter = counter;
        this.limit = limit;
    }

    /** Blocks. */
    public static MemoryGroup open() {
        return open(Proc.text("/proc/self/cgroup"), CGROUPS);
    }

    /** A container may have its own group mounted at the top, so a group that is not there is looked for above. */
    static MemoryGroup open(String membership, String mount) {
        String path = "";
        boolean version1 = false;
        for (String line : membership.lines().toList()) {
            List<String> fields = Splitter.on(':').limit(3).splitToList(line);
            boolean hasMemory = ("," + fields.get(1) + ",").contains(",memory,");
            if (hasMemory || (fields.get(1).isEmpty() && !version1)) {
                version1 = hasMemory;
                path = fields.get(2).equals("/") ? "" : fields.get(2);
            }
        }
        int counter = -1;
        long limit = NO_LIMIT;
        for (int end = path.length(); end >= 0; end = path.lastIndexOf('/', end - 1)) {
            String group = mount + (version1 ? "/memory" : "") + path.substring(0, end) + "/memory.";
            counter = counter >= 0 ? counter : Fd.open(group + (version1 ? "oom_control" : "events"), Fd.O_RDONLY);
            Long bytes = Longs.tryParse(
                    Proc.text(group + (version1 ? "limit_in_bytes" : "max")).strip());
            limit = bytes == null ? limit : Math.min(limit, bytes);
        }
        return new MemoryGroup(counter, limit);
    }

    /** As {@link #kills}, but worlds that start in a row share one reading. */
    public long killsBefore(long nanoTime) {
        if (countedNanos.isEmpty() || nanoTime - countedNanos.getAsLong() > FRESH_NANOS) {
            countedNanos = OptionalLong.of(nanoTime);
            lastCount = kills();
        }
        return lastCount;
    }

    /** How many processes the kernel has killed here so far. Does not block. */
    long kills() {
        byte[] bytes = new byte[256];
        String text = "\n" + ByteText.decode(bytes, 0, counter < 0 ? 0 : Math.max(0, Fd.readAt(counter, 0, bytes)));
        int start = text.indexOf("\n" + COUNTER) + 1;
        Long count =
                start == 0 ? null : Longs.tryParse(text.substring(start + COUNTER.length(), text.indexOf('\n', start)));
        return count == null ? 0 : count;
    }

    /**
     * Continues "rank 3 on n1 ..." for a rank that failed. Each kill since the rank's start accounts for one rank that was
     * killed, or is a shell whose program was. One that none has accounted for may be behind any other failure.
     */
    public String describe(Children.Exit exit, long killsAtStart) {
        accounted = Math.max(accounted, killsAtStart);
        if (kills() <= accounted || exit.overrun().isPresent()) {
            return exit.describe();
        }
        if (exit.status() != 128 + Signals.KILL) {
            return exit.describe() + " after the kernel had killed a process for lack of memory; " + describeLimit();
        }
        accounted++;
        return "ran out of memory and was killed by the kernel: its peak was " + (exit.peakIsBound() ? "at most " : "")
                + Sizes.text(exit.peakKib() << 10) + ", and " + describeLimit();
    }

    private String describeLimit() {
        return limit == NO_LIMIT
                ? "the node's memory was used up"
                : "the job's limit on that node is " + Sizes.text(limit);
    }
}
