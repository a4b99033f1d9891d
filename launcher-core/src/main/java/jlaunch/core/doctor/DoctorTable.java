package jlaunch.core.doctor;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jlaunch.api.Hostlist;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.core.fabric.Link;
import jlaunch.core.fabric.NodeFabrics;
import jlaunch.core.fabric.Problem;
import jlaunch.platform.linux.Errno;

/** A diagnosis for people: a table with a row for each port of each group of like nodes, then what is wrong. */
final class DoctorTable {
    private static final List<String> HEADINGS =
            List.of("HOSTS", "MEMLOCK", "PORT", "FABRIC", "STATE", "RATE", "IP", "MODEL", "FIRMWARE", "DEVICE FILE");

    /** A longer list of hosts gets a line of its own, and does not widen the table. */
    private static final int MAX_HOSTS_WIDTH = 30;

    private DoctorTable() {}

    static String render(Diagnosis diagnosis) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        for (Diagnosis.Group group : diagnosis.groups()) {
            String hosts = Hostlist.fold(group.hosts());
            if (hosts.length() > MAX_HOSTS_WIDTH) {
                rows.add(List.of(hosts));
                hosts = "";
            }
            for (List<String> cells : rows(group.sample())) {
                List<String> row = new ArrayList<>(cells);
                row.addFirst(hosts);
                rows.add(row);
                hosts = "";
            }
        }
        StringBuilder text = align(rows).append("\nFabric: " + diagnosis.summary() + ".\n");
        for (Problem note : diagnosis.notes()) {
            text.append("\nNote: " + note.text() + "\n");
        }
        for (Problem problem : diagnosis.problems()) {
            text.append("\nProblem: " + problem.text() + "\n");
        }
        return text.append(diagnosis.isHealthy() ? "\nNo problem found.\n" : "").toString();
    }

    /** All columns but the first. */
    static List<List<String>> rows(NodeFabrics node) {
        String memlock = NodeFabrics.size(node.node().report().memlockHard());
        List<List<String>> rows = new ArrayList<>();
        for (Link link : node.links()) {
            Adapter adapter = link.adapter();
            rows.add(List.of(
                    rows.isEmpty() ? memlock : "",
                    link.name(),
                    link.port().fabric().key(),
                    state(link) + (node.excludes(link) ? ", excluded" : ""),
                    orDash(link.port().rate()),
                    link.port().address().isEmpty() ? "-" : link.port().netdev(),
                    orDash(adapter.model()),
                    orDash(adapter.firmware()),
                    access(adapter)
                            + (adapter.contexts() > 0
                                    ? ", " + adapter.freeContexts() + " of " + adapter.contexts() + " contexts free"
                                    : "")));
        }
        if (rows.isEmpty()) {
            List<String> row = new ArrayList<>(Collections.nCopies(HEADINGS.size() - 1, ""));
            row.set(0, memlock);
            row.set(1, node.node().report().driverless().isEmpty() ? "none" : "no driver");
            rows.add(row);
        }
        return rows;
    }

    static String state(Link link) {
        return switch (link.port().state()) {
            case ACTIVE -> "active";
            case UNCONFIGURED -> "no subnet manager";
            case DOWN -> "down";
            case DISABLED -> "disabled";
        };
    }

    static String access(Adapter adapter) {
        int errno = adapter.file().errno();
        return errno == 0 ? "opens" : errno == Errno.ENOENT ? "missing" : Errno.text(errno);
    }

    private static String orDash(String text) {
        return text.isEmpty() ? "-" : text;
    }

    private static StringBuilder align(List<List<String>> rows) {
        int[] widths = new int[HEADINGS.size()];
        for (List<String> row : rows) {
            for (int column = 0; row.size() > 1 && column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                line.append(Strings.padEnd(row.get(column), widths[column] + 2, ' '));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text;
    }
}
