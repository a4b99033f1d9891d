package jlaunch.core.cluster;

import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.fleet.Nodes;
import jlaunch.core.map.MapRequest;

/** The nodes as a job uses them: this process's own proxies, or those that another jlaunch keeps. */
public interface Cluster extends Nodes {
    /** Enters a job and returns its number. The listener gets the job's events, and every lost node and signal. */
    int enter(Listener job);

    /** Finds room for one of a job's worlds and has its nodes' proxies started. Answers later, never before it returns. */
    void place(int job, MapRequest request, Consumer<Grant> granted, Consumer<LaunchException> refused);

    /** Lends a descriptor, as the job's stdin, to the proxy of the node that {@link Grant.Member#takesStdin}. */
    void lendStdin(int job, int fd);

    /** Takes a job out, and frees its slots. */
    void leave(int job);

    /** Ends the proxies, or lets go of them, and then runs the action. */
    void close(Runnable action);
}
