package jlaunch.proxy.fabric;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Words;
import jlaunch.control.protocol.Traffic;
import jlaunch.control.protocol.Traffic.Kind;

/** Reads the counters of a node's RDMA ports and network interfaces. They count for all of the node's jobs. */
public final class TrafficProbe {
    private static final String RDMA = "/sys/class/infiniband/";
    private static final int ARPHRD_INFINIBAND = 32;

    /** Where a port may have its counters, and how many bytes a unit is; 0 for a packet. */
    private record Counters(String sent, String received, int unit) {}

    /** The standard's, in words of four bytes; EFA's; and Soft-RoCE's. */
    private static final List<Counters> SPELLINGS = List.of(
            new Counters("counters/port_xmit_data", "counters/port_rcv_data", 4),
            new Counters("hw_counters/tx_bytes", "hw_counters/rx_bytes", 1),
            new Counters("hw_counters/sent_pkts", "hw_counters/rcvd_pkts", 0));

    private TrafficProbe() {}

    public static List<Traffic> read(String sysroot) {
        Sysroot machine = new Sysroot(sysroot);
        List<Traffic> all = new ArrayList<>();
        for (String adapter : machine.list(RDMA)) {
            for (String port : machine.list(RDMA + adapter + "/ports")) {
                port(machine, adapter, port).ifPresent(all::add);
            }
        }
        for (String line : machine.text("/proc/net/dev").lines().toList()) {
            List<String> words = Words.of(line.replace(':', ' ')); // The name, 8 counts of receiving, 8 of sending.
            if (words.size() == 17 && line.contains(":") && !words.getFirst().equals("lo")) {
                boolean ipoib = machine.number("/sys/class/net/" + words.getFirst() + "/type") == ARPHRD_INFINIBAND;
                all.add(new Traffic(
                        words.getFirst(),
                        ipoib ? Kind.IPOIB : Kind.ETHERNET,
                        Long.parseUnsignedLong(words.get(9)),
                        Long.parseUnsignedLong(words.get(1)),
                        false));
            }
        }
        return all;
    }

    private static Optional<Traffic> port(Sysroot machine, String adapter, String port) {
        String directory = RDMA + adapter + "/ports/" + port + "/";
        for (Counters counters : SPELLINGS) {
            Long sent = Longs.tryParse(machine.text(directory + counters.sent));
            Long received = Longs.tryParse(machine.text(directory + counters.received));
            if (sent != null && received != null) {
                int unit = Math.max(1, counters.unit);
                return Optional.of(new Traffic(
                        adapter + ":" + port, Kind.FABRIC, sent * unit, received * unit, counters.unit == 0));
            }
        }
        return Optional.empty();
    }
}
