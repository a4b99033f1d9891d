package jlaunch.core.keep;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Caller;
import jlaunch.core.cli.CommandLine;
import jlaunch.core.cli.ModeLine;
import jlaunch.core.cli.Reading;
import jlaunch.core.output.RankPattern;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.io.StandardStreams;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.OtherProcess;
import jlaunch.platform.linux.Self;

/**
 * A launch as the keeper has taken it from a start script, with all that a JVM in the script's place would have had.
 *
 * @param script its handle is open
 * @param streams the script's own, open here too, as are the descriptors of its invocation
 */
record Handover(OtherProcess script, Invocation invocation, StandardStreams streams, LaunchRequest request) {
    /**
     * What a script says of itself. The descriptors are in its own numbers.
     *
     * @param argumentCount how many words at the end of its command line are the user's
     * @param answers the pipe on which it awaits the keeper's answers
     * @param others the further descriptors that its caller left open
     */
    record Offer(int pid, int argumentCount, int answers, StandardStreams streams, List<Integer> others) {}

    /** Paths that mean something else in every process. */
    private static final List<String> OWN_PATHS = List.of("/dev/fd/", "/dev/std", "/dev/tty", "/proc/self/");

    private static final String MASK = "/dev/null/masked";

    /**
     * Takes a launch over, unless it could then be told from one in a JVM of its own. Another mode and a mistake are
     * left to such a JVM too. This blocks.
     */
    static Optional<Handover> from(Offer offer, int keepersUmask) {
        List<Integer> opened = new ArrayList<>();
        Optional<Handover> handover;
        try {
            OtherProcess script = OtherProcess.open(offer.pid);
            opened.add(script.handle());
            for (int fd : offer.streams.all()) {
                opened.add(script.copyDescriptor(fd));
            }
            StandardStreams streams = new StandardStreams(opened.get(1), opened.get(2), opened.get(3));
            Map<Integer, Integer> others = new HashMap<>();
            for (int fd : offer.others) {
                opened.add(script.copyDescriptor(fd));
                others.put(fd, opened.getLast());
            }
            handover = canStandIn(script, streams)
                    ? read(script, streams, others, offer.argumentCount)
                            .filter(taken -> taken.writesAlike(keepersUmask))
                    : Optional.empty();
        } catch (LaunchException e) {
            handover = Optional.empty();
        }
        if (handover.isEmpty()) {
            opened.forEach(Fd::close);
        }
        return handover;
    }

    /** A terminal serves only its foreground job, as the keeper is not under an interactive shell. */
    private static boolean canStandIn(OtherProcess script, StandardStreams streams) {
        boolean onTerminal =
                Fd.isTerminal(streams.in()) || Fd.isTerminal(streams.out()) || Fd.isTerminal(streams.err());
        return (!onTerminal || script.isInOurGroup())
                && script.seesTheSameFiles()
                && Limit.FSIZE.of(script.pid()).soft() == Limit.FSIZE.soft();
    }

    private static Optional<Handover> read(
            OtherProcess script, StandardStreams streams, Map<Integer, Integer> others, int argumentCount) {
        List<String> words = script.commandLine();
        if (argumentCount < 0 || argumentCount >= words.size()) {
            return Optional.empty();
        }
        OtherProcess.Status status = script.status();
        Invocation invocation = new Invocation(
                Invocation.startScript(),
                words.get(words.size() - argumentCount - 1),
                words.subList(words.size() - argumentCount, words.size()),
                script.environment(),
                status.ignoredSignals(),
                others);
        if (anyOwnPath(invocation.environment().asMap().values())) {
            return Optional.empty();
        }
        return script.inItsDirectory(() -> {
            if (anyOwnPath(invocation.arguments()) && optionsNameOwnPath(invocation)) {
                return Optional.empty();
            }
            Reading reading = new Reading(
                    invocation, variables -> Caller.of(script.pid(), variables, Self.directory(), status.umask()));
            if (reading.asked().kind() != ModeLine.Kind.LAUNCH) {
                return Optional.empty();
            }
            LaunchRequest request = reading.request();
            return Optional.of(new Handover(script, invocation, streams, request))
                    .filter(_ -> !request.supervision().timing());
        });
    }

    /** Whether the keeper would open the same output files, and make them with the same mode. */
    private boolean writesAlike(int keepersUmask) {
        List<String> files = new ArrayList<>();
        request.output().outFiles().map(RankPattern::text).ifPresent(files::add);
        request.output().errFiles().map(RankPattern::text).ifPresent(files::add);
        return files.isEmpty() || (request.caller().umask() == keepersUmask && !anyOwnPath(files));
    }

    /** In a program's arguments such a path is the rank's business. It is masked, so that no option can open it. */
    private static boolean optionsNameOwnPath(Invocation invocation) {
        List<String> masked = invocation.arguments().stream()
                .map(word -> isOwnPath(word) ? MASK : word)
                .toList();
        long inCommands = CommandLine.parse(masked, invocation.environment()).segments().stream()
                .mapToLong(segment -> Collections.frequency(segment.command(), MASK))
                .sum();
        return inCommands != Collections.frequency(masked, MASK);
    }

    private static boolean anyOwnPath(Collection<String> words) {
        for (String word : words) {
            if (isOwnPath(word)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isOwnPath(String word) {
        for (int i = 0; i < OWN_PATHS.size() && word.indexOf('/') >= 0; i++) {
            if (word.contains(OWN_PATHS.get(i))) {
                return true;
            }
        }
        return false;
    }
}
