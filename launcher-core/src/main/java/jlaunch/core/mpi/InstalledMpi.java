package jlaunch.core.mpi;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.platform.linux.ProgramSearch;

/** The MPI library that an environment points to, for a program that shows none. Nothing is run. */
public final class InstalledMpi {
    private static final List<String> SYSTEM_DIRECTORIES = List.of("/usr/bin", "/bin");

    private InstalledMpi() {}

    /**
     * That of the first launcher on the {@code PATH}, jlaunch aside. The operating system's own is there whatever the user
     * has loaded, so it yields to what variables and modules say.
     */
    public static Optional<MpiLibrary> of(Environment environment) {
        Optional<MpiLibrary> systems = Optional.empty();
        for (String directory : ProgramSearch.pathOf(environment)) {
            boolean isSystems = SYSTEM_DIRECTORIES.contains(directory);
            Optional<MpiLibrary> found = isSystems && systems.isPresent() ? systems : beside(directory, environment);
            if (isSystems) {
                systems = found;
            } else if (found.isPresent()) {
                return found;
            }
        }
        MpiLibrary guess = MpiDetector.detect("", environment, Optional.empty());
        boolean agrees =
                systems.filter(own -> own.family().equals(guess.family())).isPresent();
        return agrees || guess.family().equals(MpiFamilies.UNKNOWN) ? systems : Optional.of(guess);
    }

    private static Optional<MpiLibrary> beside(String directory, Environment environment) {
        File launcher = new File(directory, "mpiexec");
        try {
            File real = launcher.exists() ? launcher.getCanonicalFile() : null;
            if (real == null || real.getName().equals("jlaunch")) {
                return Optional.empty();
            }
            for (MpiFamily family : MpiFamilies.KNOWN) {
                File tool = new File(real.getParentFile(), family.infoProgram());
                if (family.mayOwnLauncher(real.getName()) && tool.exists()) {
                    MpiLibrary linked = MpiDetector.detect(tool.getPath(), environment, Optional.empty());
                    return Optional.of(
                            linked.linked() ? linked : MpiDetector.detect("", environment, Optional.of(family.key())));
                }
            }
        } catch (IOException e) {
            // A launcher that cannot be followed could not be run either.
        }
        return Optional.empty();
    }
}
