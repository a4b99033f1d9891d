package example.lsf;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.ResourceManager;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/**
 * Reads an LSF job's hosts from {@code LSB_MCPU_HOSTS} ("hostA 4 hostB 2") or, failing that, from the file named by
 * {@code LSB_DJOB_HOSTFILE} (one line a slot).
 */
public final class LsfManager implements ResourceManager {
    @Override
    public String name() {
        return "lsf";
    }

    @Override
    public Optional<Allocation> detect(Environment environment, String hostName) {
        Optional<String> job = environment.get("LSB_JOBID");
        if (job.isEmpty()) {
            return Optional.empty();
        }
        List<HostSlots> hosts = environment
                .get("LSB_MCPU_HOSTS")
                .map(LsfManager::fromPairs)
                .or(() -> environment.get("LSB_DJOB_HOSTFILE").map(LsfManager::fromFile))
                .orElseThrow(() ->
                        LaunchException.input("LSB_JOBID is set, but neither LSB_MCPU_HOSTS nor LSB_DJOB_HOSTFILE"));
        Allocation allocation = Allocation.of("LSB_JOBID=" + job.get() + " is set", hosts, "blaunch");
        // The job script runs on the first host, so that host needs no blaunch.
        boolean onFirstHost = hosts.getFirst().host().equalsIgnoreCase(hostName);
        return Optional.of(
                onFirstHost ? allocation.withLocalHost(hosts.getFirst().host()) : allocation);
    }

    private static List<HostSlots> fromPairs(String pairs) {
        List<String> words = Words.of(pairs);
        List<HostSlots> hosts = new ArrayList<>();
        try {
            for (int i = 0; i < words.size(); i += 2) {
                String slots = i + 1 < words.size() ? words.get(i + 1) : "";
                hosts.add(new HostSlots(
                        words.get(i), Words.number("the slots of " + words.get(i), slots, 1, HostSlots.MAX_RANKS)));
            }
        } catch (LaunchException e) {
            throw e.at("LSB_MCPU_HOSTS");
        }
        return hosts;
    }

    private static List<HostSlots> fromFile(String path) {
        List<HostSlots> hosts = new ArrayList<>();
        TextFile.read("LSF host file", path).forEachLine(host -> {
            boolean again = !hosts.isEmpty() && hosts.getLast().host().equals(host);
            hosts.add(new HostSlots(host, again ? hosts.removeLast().slots() + 1 : 1));
        });
        return hosts;
    }
}
