package jlaunch.core.plan;

import jlaunch.core.mpi.MpiFamily;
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
        return mpi.is(MpiFamily.OPEN_MPI);
    }

    @Override
    public void addTo(Settings settings, Facts facts) {
        settings.set("PYTHONUNBUFFERED", "1", "a Python rank's last output survives its end");
        if (!facts.mpi().linked()) {
            // Not 1, for lines: glibc goes on buffering puts() if anything was printed before the change.
            String reason = "an Open MPI rank's last output survives its end";
            settings.set("OMPI_MCA_ess_base_stream_buffering", "0", reason);
            settings.set("OMPI_MCA_ompi_stream_buffering", "0", reason);
        }
    }
}
