package jlaunch.core.plan;

import jlaunch.api.Environment;
import jlaunch.core.cluster.Grant;
import jlaunch.core.mpi.MpiLibrary;

/** One reason for jlaunch to set variables. A pure function, so that {@code --explain} shows what a run would do, and
 * {@link KnownSettings} can give a like launch the same. */
public interface SettingSource {
    /**
     * What a source may go by.
     *
     * @param user the variables that the ranks get from the user
     * @param jobKey 32 hex digits, new for each launch and the same for the worlds that it spawns
     */
    record Facts(LaunchRequest request, Grant grant, MpiLibrary mpi, Environment user, String jobKey) {}

    /**
     * Adds settings. Those that the user or an earlier source has made are kept.
     *
     * @throws jlaunch.api.LaunchException if the job must not start
     */
    void addTo(Settings settings, Facts facts);
}
