package jlaunch.core.cli;

import com.google.common.base.Splitter;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.Words;
import jlaunch.control.fleet.Plugins;
import jlaunch.core.cluster.ClusterRequest;
import jlaunch.platform.linux.ProgramSearch;

/** Reads the options that say which launcher starts the proxies, and with what program. */
final class LauncherChoice {
    /** For {@code -launcher}: the allocation's launcher if that is a remote shell, else ssh. */
    private static final String ANY_REMOTE_SHELL = "login";

    private static final String USUAL = "ssh";
    private static final String PLAIN_AGENT = "rsh";

    private LauncherChoice() {}

    /** {@code allocated} is the launcher that suits the allocation, and {@code sites} the site's for other hosts. */
    static ClusterRequest.Start of(Options all, Plugins plugins, Optional<String> allocated, Optional<String> sites) {
        Options own = all.over(withoutPresets(all.environment(), plugins));
        String name = own.value(Option.LAUNCHER)
                .or(() -> allocated)
                .or(() -> all.value(Option.LAUNCHER))
                .or(() -> sites)
                .orElse(USUAL);
        if (name.equalsIgnoreCase(ANY_REMOTE_SHELL)) {
            name = allocated
                    .filter(usual -> plugins.launcher(usual).isRemoteShell())
                    .orElse(USUAL);
        }
        ProxyLauncher launcher = plugins.launcher(name);
        Optional<String> executable = own.value(Option.LAUNCHER_EXEC).filter(path -> !path.isEmpty());
        List<String> arguments = new ArrayList<>();
        if (launcher.isRemoteShell()) {
            Optional<List<String>> agent = executable.isEmpty() || own.has(Option.AGENT)
                    ? own.value(Option.AGENT, agents -> firstInstalled(agents, own.environment()))
                    : Optional.empty();
            if (agent.isPresent()) {
                executable = Optional.of(agent.get().getFirst());
                launcher = launcherOf(new File(executable.get()).getName(), plugins);
                arguments.addAll(agent.get().subList(1, agent.get().size()));
            }
            own.value(Option.AGENT_ARGUMENTS, ShellWords::split).ifPresent(arguments::addAll);
        }
        launcher.argumentVariables().stream()
                .flatMap(variable -> own.environment().get(variable).stream())
                .findFirst()
                .ifPresent(words -> arguments.addAll(ShellWords.split(words)));
        own.value(Option.LAUNCHER_ARGUMENTS, ShellWords::split).ifPresent(arguments::addAll);
        return new ClusterRequest.Start(launcher.name(), executable, arguments);
    }

    /** Without the words that a scheduler has put into other launchers' variables, which are not the user's choice. */
    private static Environment withoutPresets(Environment environment, Plugins plugins) {
        Map<String, String> changed = new HashMap<>();
        for (ProxyLauncher launcher : plugins.launchers()) {
            launcher.presets()
                    .forEach((name, word) -> environment
                            .get(name)
                            .ifPresent(value -> changed.put(
                                    name,
                                    (" " + value + " ")
                                            .replace(" " + word + " ", " ")
                                            .strip())));
        }
        return changed.isEmpty() ? environment : environment.with(changed);
    }

    /** Of "ssh -p 2222 : rsh", the first command whose program exists; else the first, which fails if it is needed. */
    private static List<String> firstInstalled(String agents, Environment environment) {
        List<List<String>> commands = new ArrayList<>();
        // Open MPI splits at every colon. One in an argument, as in "-J gate:22", is surely not meant so.
        String separator = agents.strip().contains(" ") ? " : " : ":";
        for (String agent :
                Splitter.on(separator).trimResults().omitEmptyStrings().split(agents)) {
            commands.add(ShellWords.split(agent));
        }
        commands.removeIf(List::isEmpty);
        if (commands.isEmpty()) {
            throw LaunchException.input(Words.excerpt(agents) + " names no program");
        }
        String here = new File("").getAbsolutePath();
        for (List<String> command : commands) {
            ProgramSearch found = ProgramSearch.find(command.getFirst(), ProgramSearch.pathOf(environment), here);
            if (found.errno() == 0) {
                List<String> placed = new ArrayList<>(command);
                // A relay, which has another directory, runs it too.
                placed.set(
                        0,
                        command.getFirst().contains("/")
                                ? ProgramSearch.resolve(here, found.path())
                                : command.getFirst());
                return placed;
            }
        }
        return commands.getFirst();
    }

    /** A known remote shell gets its own options, and any other program none. */
    private static ProxyLauncher launcherOf(String program, Plugins plugins) {
        return plugins.launchers().stream()
                .filter(known -> known.isRemoteShell()
                        && (known.name().equals(program) || known.aliases().contains(program)))
                .findFirst()
                .orElseGet(() -> plugins.launcher(PLAIN_AGENT));
    }
}
