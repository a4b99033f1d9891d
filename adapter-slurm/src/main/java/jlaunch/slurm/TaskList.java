package jlaunch.slurm;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/**
 * The host of each task under the arbitrary distribution. A launch that names its own hosts never looks at the list, so
 * what is wrong with it is kept until one does.
 */
final class TaskList {
    private static final String FILE = "SLURM_HOSTFILE";
    private static final String LIST = "SLURM_ARBITRARY_NODELIST";

    private final Set<String> nodes;
    private final List<HostSlots> hosts = new ArrayList<>();
    private Optional<LaunchException> fault = Optional.empty();

    private TaskList(JobComponent job) {
        nodes = new HashSet<>(job.nodes());
    }

    /** As for srun, a host file makes the distribution arbitrary. */
    static Optional<TaskList> of(JobComponent job, boolean arbitrary) {
        if (!arbitrary && job.read(FILE, path -> path).isEmpty()) {
            return Optional.empty();
        }
        TaskList list = new TaskList(job);
        try {
            if (job.read(FILE, list::addFile)
                            .or(() -> job.read(LIST, list::add))
                            .orElse(0)
                    == 0) {
                throw LaunchException.input("the job's distribution is arbitrary, but neither " + FILE + " nor " + LIST
                        + " names its tasks' hosts");
            }
        } catch (LaunchException e) {
            list.fault = Optional.of(e);
        }
        return Optional.of(list);
    }

    List<HostSlots> hosts() {
        if (fault.isPresent()) {
            throw fault.get();
        }
        return hosts;
    }

    private int addFile(String path) {
        TextFile.read("host file", path)
                .forEachLine(line ->
                        Words.of(Splitter.on('#').splitToList(line).getFirst()).forEach(this::add));
        return hosts.size();
    }

    /** {@code a,b*2,n[1-4]}. Returns how many entries there are by now. */
    private int add(String list) {
        int depth = 0;
        for (int start = 0, end = 0; end <= list.length(); end++) {
            char next = end < list.length() ? list.charAt(end) : ',';
            depth += next == '[' ? 1 : next == ']' ? -1 : 0;
            if (end == list.length() || (next == ',' && depth == 0)) {
                addEntry(list.substring(start, end));
                start = end + 1;
            }
        }
        return hosts.size();
    }

    private void addEntry(String entry) {
        List<String> parts = Splitter.on('*').limit(2).splitToList(entry);
        int times = parts.size() == 2 ? Words.number("a repeat", parts.getLast(), 1, HostSlots.MAX_RANKS) : 1;
        for (String host : Hostlist.expand(parts.getFirst())) {
            if (!nodes.contains(host)) {
                throw LaunchException.input(host + " is not one of the job's nodes");
            }
            if (hosts.size() == HostSlots.MAX_HOSTS) {
                throw LaunchException.input("the list is longer than the limit of " + HostSlots.MAX_HOSTS);
            }
            hosts.add(new HostSlots(host, times));
        }
    }
}
