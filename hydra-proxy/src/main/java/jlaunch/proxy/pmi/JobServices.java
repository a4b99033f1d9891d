package jlaunch.proxy.pmi;

import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;

/** What the PMI and PMIx servers need from the job on their node. */
public interface JobServices {
    /**
     * Enters a fence with this node's data, and passes on all the nodes' data, end to end, when they have all entered.
     * Fences with the same key complete in order.
     */
    void fence(String key, int[] nodes, byte[] data, Consumer<byte[]> done);

    void call(Call call, Consumer<Call.Result> done);

    /** Ends the job. The cause continues "rank 3 on n1 ...". */
    void abort(int world, int rank, int status, String cause);

    /** Ends the job through no rank's fault. */
    void failNode(LaunchException error);

    /** Adds whole lines to a rank's output. */
    void print(WorldSpec world, int rank, boolean stderr, String lines);

    void notice(Event.Notice.Kind kind, String text);

    /** {@code MPI_Abort} in any protocol. A code such as 256 must not pass for success. */
    default void mpiAbort(int world, int rank, int code, String message) {
        int status = code != 0 && (code & 0xFF) == 0 ? 1 : code & 0xFF;
        // The libraries' stock message only repeats the call, and they have printed it already.
        boolean stock =
                message.isBlank() || message.contains("MPI_Abort") || message.equals("N/A") || message.equals("abort");
        String detail = stock ? "" : ": " + message.strip().lines().findFirst().orElse("");
        abort(world, rank, status, "called MPI_Abort with code " + code + detail);
    }
}
