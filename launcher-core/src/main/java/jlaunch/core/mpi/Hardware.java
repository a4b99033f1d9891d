package jlaunch.core.mpi;

import java.util.Set;
import jlaunch.control.protocol.Fabric;

/**
 * What any node of a job has installed, working or not.
 *
 * @param fabrics those of the adapters' ports
 * @param unknownDevices whether there is an adapter of another kind, about which nothing can be assumed
 * @param gpus whether there is a GPU, visible to the job or not
 * @param copyModules whether KNEM or XPMEM is loaded, through which ranks map each other's memory
 * @param oneNode whether the world has only one
 */
public record Hardware(
        Set<Fabric> fabrics, boolean unknownDevices, boolean gpus, boolean copyModules, boolean oneNode) {
    /** Whether no memory is ever registered with a device or another process. */
    public boolean isPlain() {
        return !hasAdapters() && !gpus && !copyModules;
    }

    boolean hasAdapters() {
        return unknownDevices || !fabrics.isEmpty();
    }

    /** Whether every adapter, if there is any, is one that libraries drive through verbs. */
    boolean hasOnlyVerbs() {
        for (Fabric fabric : fabrics) {
            if (!fabric.isVerbs()) {
                return false;
            }
        }
        return !unknownDevices;
    }
}
