package jlaunch.control.fleet;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.Subtree;

/**
 * A proxy's command line. Anyone on the node can read it, so it holds nothing secret.
 *
 * @param secretVariable the variable that the secret derives from; without one it comes on stdin
 */
public record ProxyArguments(
        List<String> addresses,
        int port,
        int startSeconds,
        int peerSeconds,
        String sysroot,
        Optional<String> secretVariable,
        String host) {

    public static final String MODE = "--proxy";

    /** The command, short of the {@code --node} or {@code --node-from} that the adapter adds. */
    public static List<String> command(
            Subtree.Way way, List<String> addresses, String port, Optional<String> secretVariable) {
        List<String> command = new ArrayList<>(List.of(way.program(), MODE, String.join(",", addresses)));
        command.addAll(List.of("--port", port, "--wait", way.startSeconds() + "," + way.peerSeconds()));
        if (!way.sysroot().isEmpty()) {
            command.addAll(List.of("--sysroot", way.sysroot()));
        }
        if (way.kept()) { // For the start script, which tunes the JVM to it.
            command.addAll(List.of("--serves", "keeper"));
        }
        secretVariable.ifPresent(variable -> command.addAll(List.of("--secret-from", variable)));
        return command;
    }

    public static ProxyArguments parse(List<String> arguments, Environment environment) {
        Map<String, String> given = new HashMap<>();
        for (int i = 0; i + 1 < arguments.size(); i += 2) {
            given.put(arguments.get(i), arguments.get(i + 1));
        }
        String host = given.getOrDefault(
                "--node", environment.get(given.getOrDefault("--node-from", "")).orElse(""));
        List<String> waits = Splitter.on(',').splitToList(given.getOrDefault("--wait", ""));
        if (host.isEmpty() || waits.size() != 2) {
            throw LaunchException.input(MODE + " is for jlaunch's own use, and this proxy was not told its host");
        }
        return new ProxyArguments(
                Splitter.on(',').splitToList(given.getOrDefault(MODE, "")),
                Words.number("the port", given.getOrDefault("--port", ""), 1, 65535),
                Words.number("the wait", waits.get(0), 1, Integer.MAX_VALUE),
                Words.number("the wait", waits.get(1), 1, Integer.MAX_VALUE),
                given.getOrDefault("--sysroot", ""),
                Optional.ofNullable(given.get("--secret-from")),
                host);
    }
}
