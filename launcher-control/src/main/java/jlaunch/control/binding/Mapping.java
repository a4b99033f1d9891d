package jlaunch.control.binding;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/**
 * A value of {@code -map-by}: {@code [ppr:N:]OBJECT[:COUNT][:PE=n][:HWTCPUS]}.
 *
 * @param level what successive ranks are dealt over; empty for {@code node} and {@code slot}, which concern the order
 *     of hosts and not of CPUs
 * @param count how many objects make one stop of the deal
 * @param ranksPerObject the N of {@code ppr}, or 0
 * @param cpusPerRank the n of {@code PE}, or 0
 * @param cpu what {@code PE} counts
 */
record Mapping(Optional<Level> level, int count, int ranksPerObject, int cpusPerRank, Level cpu) {
    static final Mapping NONE = new Mapping(Optional.empty(), 1, 0, 0, Level.CORE);

    static Mapping parse(String text) {
        List<String> parts = Splitter.on(':').splitToList(text);
        int ranksPerObject = 0;
        if (parts.getFirst().equals("ppr")) {
            if (parts.size() < 3) {
                throw LaunchException.input("write ppr:N:OBJECT, such as ppr:2:socket, not " + Words.excerpt(text));
            }
            ranksPerObject = number("the N of ppr:N", parts.get(1));
            parts = parts.subList(2, parts.size());
        }
        String object = parts.getFirst();
        boolean hostsOnly = List.of("", "node", "slot", "none").contains(object);
        Optional<Level> level = hostsOnly ? Optional.empty() : Level.named(object);
        if (!hostsOnly && level.isEmpty()) {
            throw LaunchException.input(Words.excerpt(object) + " is not one of " + Level.CHOICES + ", node, slot");
        }
        int count = 1;
        int cpusPerRank = 0;
        Level cpu = Level.CORE;
        for (String qualifier : parts.subList(1, parts.size())) {
            for (String part : Splitter.on(',').split(qualifier)) {
                if (part.startsWith("pe=")) {
                    cpusPerRank = number("the n of PE=n", part.substring("pe=".length()));
                } else if (part.equals("hwtcpus")) {
                    cpu = Level.HWTHREAD;
                } else if (isCount(part) && !hostsOnly) {
                    count = number("the count", part);
                } else if (!part.equals("corecpus") && !part.equals("oversubscribe")) {
                    throw LaunchException.input(
                            Words.excerpt(part) + " is not supported after the object; use a count, PE=n or HWTCPUS");
                }
            }
        }
        return new Mapping(level, count, hostsOnly ? 0 : ranksPerObject, cpusPerRank, cpu);
    }

    Mapping countingThreads() {
        return new Mapping(level, count, ranksPerObject, cpusPerRank, Level.HWTHREAD);
    }

    Mapping withCpusPerRank(int cpus) {
        return new Mapping(level, count, ranksPerObject, cpus, cpu);
    }

    static boolean isCount(String part) {
        return part.isEmpty() || !Character.isLetter(part.charAt(0));
    }

    static int number(String what, String text) {
        return Words.number(what, text, 1, CpuList.MAX_CPUS);
    }
}
