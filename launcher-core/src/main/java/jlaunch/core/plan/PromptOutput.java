package jlaunch.core.plan;

import jlaunch.core.mpi.MpiLibrary;

/**
 * Keeps printed lines from waiting in a rank's own buffers, where a crash or a kill would lose them.
 *
 * <p>MPICH's family turns C's buffer off in {@code MPI_Init}. Open MPI relies on its launcher for a terminal, and gets
 * one. A script gets none: a terminal is slow, and changes what gzip, ls and their like write. So a program behind a
 * script is reached through variables that only its own run-time reads.
 */
final class PromptOutput implements SettingSource {
    static boolean needsTerminal(MpiLibrary mpi) {
        return mpi.linked() && mpi.family().expectsTerminal();
    }

    @Override
    public void addTo(Settings settings, Facts facts) {
        settings.set("PYTHONUNBUFFERED", "1", "a Python rank's last output survives its end");
    }
}
