package jlaunch.proxy.helper;

import java.util.List;
import jlaunch.platform.linux.HeapReservation;
import jlaunch.platform.linux.Self;
import jlaunch.proxy.pmix.helper.PmixHelper;

/** What a JVM that {@link Helpers#jvm} starts is there for, and its entry point. */
public enum HelperJob {
    PMIX,
    /** Takes the path of a libhwloc. */
    TOPOLOGY,
    /** Takes the names of adapters. */
    VERBS,
    /** The build's run, which makes {@code lib/helper.aot}. A cache of their own starts helpers a fifth sooner. */
    TRAINING;

    public static void main(String[] arguments) {
        HeapReservation.release();
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> {
            System.err.println(error);
            Self.exit(1);
        });
        if (arguments[0].equals(PMIX.name())) {
            new PmixHelper(HelperProcess.WORK_FD).run();
            Self.exit(0);
        } else if (arguments[0].equals(TOPOLOGY.name())) {
            Self.exit(HwlocExport.write(arguments[1], "/proc/self/fd/" + HelperProcess.WORK_FD) ? 0 : 1);
        } else if (arguments[0].equals(VERBS.name())) {
            Verbs.tryAll(List.of(arguments).subList(1, arguments.length));
            Self.exit(0);
        } else {
            Rehearsal.run();
        }
    }
}
