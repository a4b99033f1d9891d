package jlaunch.it;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs scripts on this machine: as "nobody" when the tests run as root, else as the test's own user. */
public final class LocalShell implements Shell {
    @Override
    public Result run(String script, Duration limit) {
        return Stage.shell(LocalShell::execute).run(script, limit);
    }

    private static Result execute(List<String> command) {
        List<String> line = new ArrayList<>(List.of("setsid", "--wait"));
        if (Machine.IS_ROOT) {
            line.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
        }
        line.addAll(List.of("env", "-i", "-C", "/", "PATH=/usr/bin:/bin", "HOME=" + Stage.DIRECTORY.resolve("home")));
        line.addAll(command);
        return Machine.run(line);
    }
}
