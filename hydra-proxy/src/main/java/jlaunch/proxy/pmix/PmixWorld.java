package jlaunch.proxy.pmix;

import java.util.List;
import java.util.function.IntFunction;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.proxy.pmi.Attendance;
import jlaunch.proxy.pmi.JobServices;

/**
 * A world as the PMIx server needs it. It may have no rank on this node, if a world here can connect to it.
 *
 * @param ranksBefore how many ranks of the job the node had before these
 * @param locality by local rank, Open MPI's description of its binding; empty if it has none
 * @param directory the job's folder for files on this node
 * @param prepare makes the job's folders, once a rank turns out to speak PMIx
 */
public record PmixWorld(
        WorldSpec spec,
        List<Integer> localRanks,
        int ranksBefore,
        IntFunction<String> locality,
        String directory,
        Runnable prepare,
        Attendance attendance,
        JobServices job) {}
