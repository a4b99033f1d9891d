package jlaunch.proxy.node;

import java.util.function.IntFunction;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Event;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.linux.Spool;
import jlaunch.proxy.rank.Machine;

/**
 * What all the jobs of one proxy share.
 *
 * @param number its place in the fleet
 * @param host as the launcher names it
 * @param environment the proxy's own
 * @param inLauncher whether the proxy runs inside the launcher, and was not started through an adapter
 * @param heritage by job, what its ranks inherit from the script that launched it
 * @param launcher takes events for the launcher, and never calls back before it returns
 */
public record Node(
        EventLoop loop,
        Children children,
        int number,
        String host,
        Environment environment,
        boolean inLauncher,
        Machine machine,
        IntFunction<Heritage> heritage,
        Upstream launcher) {

    /** The way to the launcher. */
    public interface Upstream {
        void accept(Event event);

        /** Output whose first bytes are still in the kernel, where only a launcher in this process can leave them. */
        default void acceptBulk(Spool bulk, Event.Output rest) {
            accept(rest.withData(bulk.before(rest.data())));
        }
    }
}
