package jlaunch.proxy.pmix;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.proxy.pmi.Attendance;

/**
 * A world as the PMIx server needs it.
 *
 * @param localRanks rising
 * @param ranksBefore how many ranks of the job the node had before these
 * @param bindings by local rank
 * @param settings the variables that jlaunch has for the ranks on this node: those that like worlds share, and the others
 */
public record PmixWorld(
        WorldSpec spec,
        List<Integer> localRanks,
        int ranksBefore,
        IntFunction<Optional<Bound>> bindings,
        List<Map<String, String>> settings,
        Attendance attendance,
        Processes processes) {

    /** Where a rank is bound: its CPUs as a list such as "0-3,8", and Open MPI's description of what holds them. */
    public record Bound(String cpus, String locality) {}

    /** The processes of the local ranks. */
    public interface Processes {
        /** 0 before the rank has started. */
        int pid(int rank);

        /** Empty until it has exited. */
        OptionalInt status(int rank);

        void signalRank(int rank, int signal);
    }

    /** A world with no rank on this node, to which a world here can connect. */
    public static PmixWorld elsewhere(WorldSpec spec, Attendance attendance) {
        Processes none = new Processes() {
            @Override
            public int pid(int rank) {
                return 0;
            }

            @Override
            public OptionalInt status(int rank) {
                return OptionalInt.empty();
            }

            @Override
            public void signalRank(int rank, int signal) {}
        };
        return new PmixWorld(spec, List.of(), 0, _ -> Optional.empty(), List.of(), attendance, none);
    }

    /** The rank's place among the local ones; negative if it runs elsewhere. */
    int localRank(int rank) {
        return Collections.binarySearch(localRanks, rank);
    }
}
