package jlaunch.proxy.helper;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.api.Words;
import jlaunch.control.protocol.FabricReport;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Errand;
import jlaunch.platform.linux.Spawn;

/**
 * Has a helper try a node's adapters through libibverbs, as {@link Verbs} describes. A driver that hangs or a provider that
 * crashes then costs one line of the report.
 */
public final class VerbsTrial {
    /** Ahead of an adapter's name in each of the helper's lines, which the library's own may come between. */
    static final String MARK = "tried ";

    /** The helper's only line where the library is not installed. */
    static final String NO_LIBRARY = MARK + "nothing";

    private static final int SECONDS = 30;

    private VerbsTrial() {}

    /** By adapter, what failed, or nothing. Tries those that have an active port and a file that opens. Blocks. */
    public static Map<String, String> run(FabricReport node, Children children, Environment environment) {
        List<String> names = node.adapters().stream()
                .filter(adapter -> adapter.verbs().errno() == 0
                        && adapter.ports().stream().anyMatch(port -> port.state() == FabricReport.PortState.ACTIVE))
                .map(FabricReport.Adapter::name)
                .toList();
        if (names.isEmpty()) {
            return Map.of();
        }
        Map<String, String> variables = new HashMap<>(environment
                .keep(name -> name.equals("LD_LIBRARY_PATH") || name.endsWith("_DRIVERS"))
                .asMap());
        HelperProcess.Command command =
                Helpers.jvm(HelperJob.VERBS, names, variables, "-XX:+SuppressFatalErrorMessage");
        return read(
                names,
                Errand.run(children, new Spawn(Spawn.encode(command.variables())), command.words(), SECONDS * 1000));
    }

    static Map<String, String> read(List<String> names, Errand errand) {
        List<String> lines = errand.output().lines().toList();
        Map<String, String> results = new LinkedHashMap<>();
        for (String name : lines.contains(NO_LIBRARY) ? List.<String>of() : names) {
            String start = MARK + name + ":";
            String result = lines.stream()
                    .filter(line -> line.startsWith(start))
                    .map(line -> line.substring(start.length()).strip())
                    .findFirst()
                    .orElse(null);
            if (result == null) { // The adapters after this one have not had their turn.
                String last = lines.isEmpty() || lines.getLast().startsWith(MARK)
                        ? ""
                        : ": " + Words.excerpt(lines.getLast());
                results.put(
                        name, (errand.finished() ? "libibverbs crashed" : "no answer within " + SECONDS + " s") + last);
                break;
            }
            results.put(name, result);
        }
        return results;
    }
}
