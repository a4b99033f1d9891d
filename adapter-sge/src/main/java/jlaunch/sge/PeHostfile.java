package jlaunch.sge;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/**
 * The file that {@code PE_HOSTFILE} names: lines of {@code host slots queue processors}. A host comes once for each
 * queue that granted slots on it. Under {@code qsub -binding pe} the last column lists cores, as in {@code 0,0:0,1}.
 *
 * @param hosts each host once, in order of first mention, with the slots of all its queues
 * @param cores for the hosts that have any
 */
record PeHostfile(List<HostSlots> hosts, Map<String, List<Core>> cores) {
    /** The n-th core of the n-th socket, both counted from 0. */
    record Core(int socket, int index) {}

    static PeHostfile parse(TextFile file) {
        Map<String, HostSlots> hosts = new LinkedHashMap<>();
        Map<String, List<Core>> cores = new LinkedHashMap<>();
        file.forEachLine(line -> {
            List<String> words = Words.of(line);
            if (words.size() < 2) {
                throw LaunchException.input("expected a host and its slots, not " + Words.excerpt(line));
            }
            String host = words.getFirst();
            hosts.merge(
                    host,
                    new HostSlots(host, Words.number("the slots", words.get(1), 1, HostSlots.MAX_RANKS)),
                    (before, more) -> new HostSlots(host, before.slots() + more.slots()));
            List<Core> granted = words.size() > 3 ? cores(words.get(3)) : List.of();
            if (!granted.isEmpty()) {
                cores.computeIfAbsent(host, _ -> new ArrayList<>()).addAll(granted);
            }
        });
        return new PeHostfile(List.copyOf(hosts.values()), cores);
    }

    /** None for "UNDEFINED", "&lt;NULL&gt;" and a queue's processor range such as "0-3,8". */
    private static List<Core> cores(String column) {
        List<Core> cores = new ArrayList<>();
        for (String pair : Splitter.on(':').split(column)) {
            List<Integer> numbers = Splitter.on(',')
                    .splitToStream(pair)
                    .map(text -> Objects.requireNonNullElse(Ints.tryParse(text), -1))
                    .toList();
            if (numbers.size() != 2 || numbers.getFirst() < 0 || numbers.getLast() < 0) {
                return List.of();
            }
            cores.add(new Core(numbers.getFirst(), numbers.getLast()));
        }
        return cores;
    }
}
