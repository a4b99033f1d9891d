package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Why a node cannot use a fabric, and what to do about it. The text names no host, so that like nodes fold. */
public record Fault(Kind kind, String text, String fix) {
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
        NO_ADDRESS,
        /** Nothing is wrong on the node itself, but it is unlike the others. */
        DIFFERENT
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
    }
}
