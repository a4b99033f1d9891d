package jlaunch.core.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.site.SiteFiles;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Self;

/**
 * The options of a {@code jlaunch --keep}, which say where its proxies are. A mode inside it that starts proxies of its
 * own, such as {@code --explain}, inherits them, so that it sees the same hosts as a launch does. A launch inherits {@code -iface},
 * which also steers its MPI traffic.
 */
public final class KeptOptions {
    private static final String VARIABLE = "JLAUNCH_KEPT_OPTIONS";

    private KeptOptions() {}

    /** The environment for the kept command. Options for a launch are refused: they belong to each launch inside. */
    public static Environment passOn(Options keep, Environment environment) {
        List<String> words = new ArrayList<>();
        for (Given given : keep.all()) {
            Option option = given.option();
            if (option == Option.HOST_FILE) {
                words.addAll(
                        List.of(given.spelled(), new File(forOthers("host file", given.value())).getAbsolutePath()));
            } else if (option.namesHosts() || option.isAboutProxies()) {
                words.addAll(given.words());
            } else if (option != Option.KEEP
                    && option != Option.VERBOSE
                    && option != Option.OVERSUBSCRIBE
                    && option != Option.DROP_IN) {
                throw LaunchException.input(
                        given.spelled() + " does not go with --keep; give it to the launches inside");
            }
        }
        Map<String, String> variables = new HashMap<>(Map.of(VARIABLE, Words.forShell(words)));
        for (String name : Option.HOST_FILE.variables()) {
            environment.get(name).ifPresent(path -> variables.put(name, forOthers("host file", path)));
        }
        environment
                .get(SiteFiles.VARIABLE)
                .ifPresent(path -> variables.put(SiteFiles.VARIABLE, forOthers("site file", path)));
        return environment.with(variables);
    }

    /** The path, or for one of this process's descriptors that of a copy, which lasts as long as the process. */
    private static String forOthers(String what, String path) {
        if (!TextFile.isDescriptor(path)) {
            return path;
        }
        byte[] text = ByteText.encode(TextFile.read(what, path).text());
        int copy = Fd.memoryFile("jlaunch-kept-file");
        int result = copy < 0 ? copy : Fd.writeFully(copy, text, 0, text.length);
        if (result < 0) {
            throw LaunchException.system("cannot keep the " + what + " " + path + ": " + Errno.text(-result));
        }
        return "/proc/" + Self.pid() + "/fd/" + copy;
    }

    static CommandLine inherit(CommandLine line) {
        Options own = line.global();
        String kept = own.environment().get(VARIABLE).orElse("");
        boolean startsProxies =
                own.has(Option.EXPLAIN) || own.has(Option.DOCTOR) || own.has(Option.TASKS) || own.has(Option.KEEP);
        boolean launches = !line.segments().isEmpty() && !own.has(Option.INSPECT) && !own.has(Option.PROLOG);
        if (kept.isEmpty() || !(startsProxies || launches)) {
            return line;
        }
        boolean hasHosts = own.all().stream().anyMatch(given -> given.option().namesHosts());
        List<Given> inherited = CommandLine.parse(ShellWords.split(kept), own.environment()).global().all().stream()
                .filter(given -> startsProxies || given.option() == Option.INTERFACE)
                .filter(given -> !hasHosts || !given.option().namesHosts())
                .toList();
        return new CommandLine(own.over(inherited), line.segments());
    }
}
