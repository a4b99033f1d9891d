package jlaunch.api;

import java.util.List;

/**
 * A local command that starts the proxies of some hosts. It runs without a shell, in a session of its own, so that it
 * has no terminal to prompt on. Its stdin is the launch's secret, one line, then end of file. If it ends before all of
 * its hosts have called back, the launch fails with what it printed.
 *
 * @param arguments the program, which is looked up on the {@code PATH} of {@code environment}, and its arguments
 * @param killable false where killing the command would end the user's whole job, as with {@code qrsh}
 * @param secretOnCue whether stdin stays silent until the command has printed something, such as an empty line
 */
public record StartCommand(
        List<String> hosts, List<String> arguments, Environment environment, boolean killable, boolean secretOnCue) {

    /** A command that gets the secret at once. */
    public StartCommand(List<String> hosts, List<String> arguments, Environment environment, boolean killable) {
        this(hosts, arguments, environment, killable, false);
    }
}
