package jlaunch.core.command;

import java.util.List;
import jlaunch.platform.linux.HeapReservation;
import jlaunch.proxy.helper.HelperJob;

/** Where the JVM of a proxy's helper starts: in this module, because the start-up cache serves no other. */
public final class HelperMain {
    private HelperMain() {}

    public static void main(String[] arguments) {
        HeapReservation.release();
        HelperJob.run(List.of(arguments));
    }
}
