package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.Hostlist;

/** Why a node cannot use a fabric, and what to do about it. The text names no host, so that like nodes fold. */
public record Fault(Kind kind, String text, String fix) {
    /** A message lists so many different faults; {@code --doctor} lists them all. */
    private static final int MAX_LINES = 8;

    public enum Kind {
        NO_ADAPTER,
        NO_DRIVER,
        /** The site file keeps MPI off the port. */
        EXCLUDED,
        /** The site file names ports that the node does not have. */
        NO_SUCH_PORT,
        PORT_DOWN,
        NO_SUBNET_MANAGER,
        NO_DEVICE_FILE,
        NO_PERMISSION,
        LOCKED_MEMORY,
        NO_CONTEXTS,
        NO_ADDRESS
    }

    /** A fault and the hosts that have it. */
    public record Shared(Fault fault, List<String> hosts) {}

    /** Gathers the hosts that have the same fault. */
    public static final class Tally {
        private final Map<String, Shared> byText = new LinkedHashMap<>();

        public void add(String host, Fault fault) {
            byText.computeIfAbsent(fault.text, _ -> new Shared(fault, new ArrayList<>()))
                    .hosts
                    .add(host);
        }

        public List<Shared> all() {
            return List.copyOf(byText.values());
        }

        public boolean isEmpty() {
            return byText.isEmpty();
        }

        /** Indented lines to follow a heading, each with its line break in front. */
        String lines() {
            StringBuilder text = new StringBuilder();
            List<Shared> all = all();
            for (Shared shared : all.subList(0, Math.min(all.size(), MAX_LINES))) {
                text.append("\n  " + Hostlist.fold(shared.hosts) + ": " + shared.fault.text);
                if (!shared.fault.fix.isEmpty()) {
                    text.append("\n    fix: " + shared.fault.fix);
                }
            }
            if (all.size() > MAX_LINES) {
                text.append("\n  and " + (all.size() - MAX_LINES) + " more, which jlaunch --doctor lists");
            }
            return text.toString();
        }
    }
}
