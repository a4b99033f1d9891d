package jlaunch.core.cli;

import java.util.List;
import java.util.stream.Collectors;
import jlaunch.core.cli.PeerSettings.Row;

/** The {@link PeerTable} in Markdown: the whole of docs/other-launchers.md. */
final class PeerReference {
    private PeerReference() {}

    static String text() {
        StringBuilder page = new StringBuilder("""
                <!-- Made by: scripts/run --help=others >docs/other-launchers.md -->
                # Other launchers' settings

                The options, variables, parameters and files of Hydra 5.0, Intel MPI 2021.17 and Open MPI 4.1 and 5.0, and
                srun's common options. Each is followed, has no effect on where and how the ranks run, or stops the launch
                before anything starts. [Coming from another launcher](migration.md) has the defaults.

                A name in lower case without a dash is an MCA parameter, given with `--mca` or `--prtemca`, in a variable
                or in a file; Open MPI 5's `prte_` and `ssh` count as `orte_` and `rsh`. `NAME=A,B` is for those values,
                `on` and `off` are any yes and no, and `*` is any ending. A refused variable may be set to `0` or `off`.

                | Launcher | Settings | Status | |
                |---|---|---|---|
                """);
        for (Row row : PeerSettings.rows()) {
            String values = row.values().isEmpty() ? "" : " " + row.values();
            List<String> names = row.names().stream()
                    .map(name -> "`" + (name.startsWith("-") && name.contains("=") ? name : name + values) + "`")
                    .toList();
            page.append("| " + launchers(row) + " | " + String.join(", ", names) + " | " + treatment(row) + " |\n");
        }
        return page.toString();
    }

    private static String launchers(Row row) {
        return row.launchers().stream()
                .map(key -> switch (key) {
                    case "H" -> "Hydra";
                    case "I" -> "Intel";
                    case "S" -> "srun";
                    default -> "Open MPI " + key;
                })
                .collect(Collectors.joining(", "))
                .replace("Open MPI 4, Open MPI 5", "Open MPI");
    }

    private static String treatment(Row row) {
        return switch (row.kind()) {
            case READ -> "Followed | " + row.note();
            case AS -> "Followed | As `" + row.note().replace("%", "VALUE") + "`";
            case NONE -> "No effect | " + row.note();
            case REFUSED -> "Refused | " + row.note();
        };
    }
}
