package jlaunch.core.cluster;

import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.fleet.Nodes;
import jlaunch.control.protocol.Event;
import jlaunch.core.map.MapRequest;
import jlaunch.platform.linux.Spool;

/** The nodes as a job uses them: this process's own proxies, or those that another jlaunch keeps. */
public interface Cluster extends Nodes {
    /** Whoever has entered a job: gets the job's events, and hears of every lost node and every signal to a proxy. */
    interface Tenant {
        void accept(int node, Event.OfJob event);

        /** Output of the proxy in this process, whose first bytes are still in the kernel. Uses the spool up. */
        default void acceptBulk(int node, Spool bulk, Event.Output rest) {
            accept(node, rest.withData(bulk.before(rest.data())));
        }

        void lost(int node, Event.Lost event);

        void signalled(int node, Event.Signalled event);
    }

    /** Enters a job and returns its number. */
    int enter(Tenant job);

    /** Finds room for one of a job's worlds and has its nodes' proxies started. Answers later, never before it returns. */
    void place(int job, MapRequest request, Consumer<Grant> granted, Consumer<LaunchException> refused);

    /** Lends a descriptor, as the job's stdin, to the proxy of the node that {@link Grant.Member#takesStdin}. */
    void lendStdin(int job, int fd);

    /** Frees the slots of a job that has only output left. */
    void release(int job);

    /** Takes a job out, and frees its slots. */
    void leave(int job);

    /** Ends the proxies, or lets go of them, and then runs the action. */
    void close(Runnable action);
}
