package jlaunch.proxy.helper;

import java.util.List;
import jlaunch.platform.linux.Self;
import jlaunch.proxy.pmix.helper.PmixHelper;

/** What a JVM that {@link Helpers#jvm} starts is there for. */
public enum HelperJob {
    PMIX,
    /** Takes the path of a libhwloc. */
    TOPOLOGY;

    /** The whole life of such a JVM. */
    public static void run(List<String> arguments) {
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> {
            System.err.println(error);
            Self.exit(1);
        });
        boolean succeeded = true;
        if (arguments.getFirst().equals(PMIX.name())) {
            new PmixHelper(HelperProcess.WORK_FD).run();
        } else {
            succeeded = HwlocExport.write(arguments.get(1), "/proc/self/fd/" + HelperProcess.WORK_FD);
        }
        Self.exit(succeeded ? 0 : 1);
    }
}
