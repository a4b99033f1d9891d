package jlaunch.core.supervisor;

import java.util.function.IntConsumer;
import jlaunch.core.cluster.Grant;

/** Stands between a job's getting its slots and its start. */
public interface Gate {
    /**
     * Runs {@code start}, now or later, with the descriptor that is the job's stdin. That must stay open until the job's
     * outcome. A job that has ended meanwhile does not start.
     */
    void admit(Grant grant, IntConsumer start);
}
