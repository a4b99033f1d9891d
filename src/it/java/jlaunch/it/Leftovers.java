package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

/** Finds processes that outlived a launch. This machine sees the nodes' processes too. */
public final class Leftovers {
    /** A command for ranks to wait in, which no other test run shares. */
    public static final String SLEEP = "sleep 900." + ProcessHandle.current().pid();

    private Leftovers() {}

    /** The launchers, proxies, start commands, staged programs and {@link #SLEEP}s that are running now. */
    public static String running() {
        return Machine.run("pgrep", "-af", pattern()).stdout();
    }

    /** Fails unless all of them are gone within half a minute. */
    public static void assertNone() {
        Machine.run(
                "timeout", "30", "env", "P=" + pattern(), "bash", "-c", "while pgrep -f \"$P\"; do sleep .05; done");
        assertThat(running()).as("processes left behind").isEmpty();
    }

    /** The brackets keep the pattern from matching a command line that holds it. */
    private static String pattern() {
        return Stage.DIRECTORY + "/(jlaunch/bin|jlaunch/lib|programs)[/]|" + SLEEP.replace(".", "[.]");
    }
}
