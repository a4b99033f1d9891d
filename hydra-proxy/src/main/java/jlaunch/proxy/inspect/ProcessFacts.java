package jlaunch.proxy.inspect;

import com.google.common.primitives.Longs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import jlaunch.control.protocol.Standings.Activity;
import jlaunch.platform.linux.Proc;

/** Finds the process that a rank stands for, and reads what {@code /proc} shows of it. */
final class ProcessFacts {
    /** A wrapper that has started more processes than this is not searched to the end. */
    private static final int MOST_PROCESSES = 64;

    /** The kernel's USER_HZ is 100 on every processor that jlaunch runs on. */
    private static final int MILLIS_PER_TICK = 10;

    private static final String KIB = " kB";
    private static final String RUNNING = "running";

    private ProcessFacts() {}

    /**
     * The program may be below wrappers such as a script or {@code time}. It is the topmost process that has an MPI
     * library; or else, of those that do more than wait for a child, the one that has used the most CPU time, and of
     * equals the first.
     */
    static Optional<Activity> programOf(int rank) {
        if (Proc.children(rank).isEmpty()) {
            return of(rank);
        }
        List<Activity> candidates = new ArrayList<>();
        Deque<Integer> unseen = new ArrayDeque<>(List.of(rank));
        for (int seen = 0; seen < MOST_PROCESSES && !unseen.isEmpty(); seen++) {
            int pid = unseen.removeFirst();
            if (MemoryMap.of(pid).hasMpi()) {
                return of(pid);
            }
            List<Integer> children = Proc.children(pid);
            unseen.addAll(children);
            of(pid).filter(process -> children.isEmpty() || process.state().equals(RUNNING))
                    .ifPresent(candidates::add);
        }
        return candidates.stream()
                .max(Comparator.comparingLong(Activity::cpuMillis))
                .or(() -> of(rank));
    }

    /** Empty for a process that has ended. */
    private static Optional<Activity> of(int pid) {
        List<String> stat = Proc.statFields(pid);
        String status = Proc.text("/proc/" + pid + "/status");
        if (stat.size() < 13 || stat.getFirst().equals("Z")) {
            return Optional.empty();
        }
        return Optional.of(new Activity(
                pid,
                state(stat.getFirst()),
                field(status, "Cpus_allowed_list"),
                number(field(status, "VmRSS")),
                number(field(status, "VmHWM")),
                MILLIS_PER_TICK * (number(stat.get(11)) + number(stat.get(12)))));
    }

    private static String state(String letter) {
        return switch (letter) {
            case "R" -> RUNNING;
            case "D" -> "waiting for a disk or device";
            case "T", "t" -> Activity.STOPPED;
            default -> "sleeping";
        };
    }

    private static String field(String status, String name) {
        int label = status.indexOf("\n" + name + ":");
        if (label < 0) {
            return "";
        }
        String value = status.substring(label + name.length() + 2, status.indexOf('\n', label + 1))
                .strip();
        return value.endsWith(KIB) ? value.substring(0, value.length() - KIB.length()) : value;
    }

    private static long number(String text) {
        Long value = Longs.tryParse(text);
        return value == null ? 0 : value;
    }
}
