package jlaunch.platform.io;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.api.Words;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Signals;

/**
 * How this process was called, byte for byte, before bash and the JVM changed anything. The start script leaves a fork
 * of itself behind, whose entry in {@code /proc} still shows the caller's environment.
 *
 * @param program the absolute path of the start script
 * @param calledAs the name of the link through which it was called
 * @param ignoredSignals a bit for each, SIGHUP lowest
 * @param descriptors those that the caller left open beside its streams: by the caller's number, this process's own
 */
public record Invocation(
        String program,
        String calledAs,
        List<String> arguments,
        Environment environment,
        long ignoredSignals,
        Map<Integer, Integer> descriptors) {
    /** The JVM's own options come first on the command line, so the user's are the last so many. */
    public static Invocation read(int argumentCount) {
        String witness = System.getProperty("jlaunch.witness", "self");
        List<String> words = Proc.strings(Proc.read("/proc/self/cmdline"));
        Environment environment = Environment.fromEntries(Proc.strings(Proc.read("/proc/" + witness + "/environ")));
        long ignored = Long.parseUnsignedLong(System.getProperty("jlaunch.ignored", "0"), 16);
        if (!witness.equals("self")) {
            Signals.send(Integer.parseInt(witness), Signals.KILL);
        }
        Map<Integer, Integer> descriptors = new HashMap<>();
        for (String word : Words.of(System.getProperty("jlaunch.descriptors", ""))) {
            int fd = Integer.parseInt(word);
            if (Fd.isOpen(fd)) {
                descriptors.put(fd, fd);
            }
        }
        return new Invocation(
                startScript(),
                System.getProperty("jlaunch.name", "jlaunch"),
                words.subList(words.size() - argumentCount, words.size()),
                environment,
                ignored,
                descriptors);
    }

    /** A call with no link, descriptor or ignored signal. */
    public static Invocation plain(List<String> arguments, Environment environment) {
        return new Invocation(startScript(), "jlaunch", arguments, environment, 0, Map.of());
    }

    /** How long this process has existed, to within 10 ms. */
    public static long millisSinceStart() {
        String uptime = Words.of(Proc.text("/proc/uptime")).getFirst().replace(".", "");
        return 10
                * (Long.parseLong(uptime) - Proc.stat(Self.pid()).orElseThrow().started());
    }

    /** The top of the installed tree. */
    public static String installation() {
        return System.getProperty("jlaunch.home", "");
    }

    /** For a JVM that the start script did not start. */
    public static void setInstallation(String path) {
        System.setProperty("jlaunch.home", path);
    }

    public static String startScript() {
        return installation() + "/bin/jlaunch";
    }

    public boolean ignores(int signal) {
        return (ignoredSignals >> (signal - 1) & 1) != 0;
    }
}
