package jlaunch.core.simulation;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a seed asks for: a cluster, one launch or a sweep, and what goes wrong.
 *
 * @param launches the programs of the command line or task file
 * @param programs those, and all that they spawn, by number
 */
record Scenario(
        List<String> hosts,
        int slots,
        Set<Feature> features,
        List<Program> launches,
        List<Program> programs,
        List<Fault> faults) {

    static final int TIME_LIMIT_MILLIS = 5000;

    /** Longer than the time limit and than every deadline that follows it. */
    static final int LONG_MILLIS = 40_000;

    /** With the options that ask for it. */
    enum Feature {
        SWEEP(""),
        ONE_CONSOLE(""),
        TREE("--fan-out 2"),
        TIME_LIMIT("--timeout 5"),
        NO_CLEAN_UP("-disable-auto-cleanup"),
        LABELS("-l"),
        FILES("-outfile-pattern /simulated/%n.%r"),
        RETRY("--retries 1"),
        FAIL_FAST("--fail-fast");

        private final String words;

        Feature(String words) {
            this.words = words;
        }
    }

    /** Something that goes wrong at a time, on a host if it needs one, and for so long if it passes. */
    record Fault(Kind kind, long at, String host, long millis) {
        enum Kind {
            NODE_DIES,
            NODE_FREEZES,
            NODE_REFUSES_RANKS,
            START_REFUSED,
            START_MUTE,
            START_CLINGS,
            LAUNCHER_STARVES,
            TERMINATE,
            INTERRUPT,
            WARN,
            SCHEDULER_TERMINATES,
            READER_STALLS,
            READER_IS_SLOW,
            READER_LEAVES,
            DISK_FILLS,
            FIFO_WAITS,
            LOG_FAILS
        }

        boolean lastsForEver() {
            return millis == SimulatedKernel.NEVER;
        }
    }

    static Scenario draw(Random random) {
        List<String> hosts = List.of("a", "b", "c", "d").subList(0, 1 + random.nextInt(4));
        int slots = 1 + random.nextInt(2);
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        for (Feature feature : Feature.values()) {
            if (random.nextInt(feature == Feature.SWEEP || feature == Feature.TIME_LIMIT ? 2 : 4) == 0) {
                features.add(feature);
            }
        }
        boolean sweep = features.contains(Feature.SWEEP);
        if (!sweep) {
            features.removeAll(List.of(Feature.RETRY, Feature.FAIL_FAST));
        }
        // Chance alone would seldom bring much output, a time limit and a reader that outlasts it together.
        boolean crowded = random.nextInt(6) == 0;
        List<Program> programs = new ArrayList<>();
        List<Program> launches = new ArrayList<>();
        for (int count = sweep ? 1 + random.nextInt(6) : 1; count > 0; count--) {
            int most = Math.min(sweep ? 3 : 6, hosts.size() * slots);
            launches.add(Program.draw(random, 1 + random.nextInt(most), true, crowded, programs));
        }
        List<Fault> faults = new ArrayList<>();
        if (crowded) {
            long millis = random.nextBoolean() ? LONG_MILLIS : SimulatedKernel.NEVER;
            faults.add(new Fault(Fault.Kind.READER_STALLS, random.nextInt(50), hosts.getFirst(), millis));
        }
        for (int count = random.nextInt(crowded ? 2 : 4); count > 0; count--) {
            faults.add(new Fault(
                    pick(random, List.of(Fault.Kind.values())),
                    pick(random, List.of(0, 0, 0, 0, 0, 2000, TIME_LIMIT_MILLIS))
                            + random.nextInt(pick(random, List.of(10, 100, 400))),
                    pick(random, hosts),
                    pick(random, List.of(200L, 3000L, (long) LONG_MILLIS, SimulatedKernel.NEVER))));
        }
        return new Scenario(hosts, slots, features, launches, programs, faults);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    boolean isSweep() {
        return has(Feature.SWEEP);
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    boolean hasAny(Fault.Kind... kinds) {
        return faults.stream().anyMatch(fault -> List.of(kinds).contains(fault.kind));
    }

    boolean hasOnly(Fault.Kind... kinds) {
        return faults.stream().allMatch(fault -> List.of(kinds).contains(fault.kind));
    }

    boolean hasForEver(Fault.Kind kind) {
        return faults.stream().anyMatch(fault -> fault.kind == kind && fault.lastsForEver());
    }

    /** The options of the whole run. */
    String options() {
        String list = hosts.stream().map(host -> host + ":" + slots).collect(Collectors.joining(","));
        return features.stream()
                .map(feature -> feature.words)
                .collect(Collectors.joining(" ", "-stdin none -hosts " + list + " ", " "));
    }
}
