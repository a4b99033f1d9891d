package jlaunch.core.mpi;

import static jlaunch.core.mpi.OpenMpi.MCA;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Optional;
import jlaunch.core.mpi.SharedLibraries.Loaded;

/** Where an installation of {@link OpenMpi} keeps its components and its parameter files. */
final class OpenMpiFiles {
    private static final Splitter PATHS = Splitter.on(CharMatcher.anyOf(",:")).omitEmptyStrings();

    private OpenMpiFiles() {}

    static void inspect(Inspection inspection) {
        Optional<String> directory = inspection.library().map(file -> SharedLibraries.directoryOf(file.path()));
        if (directory.isPresent()) {
            findDrivers(inspection, inspection.library().get(), directory.get());
        } else {
            Ucx.inspect(inspection);
            Libfabric.inspect(inspection);
        }
        readParameters(inspection);
    }

    /** A component is a file of its own, or is linked into the library. */
    private static void findDrivers(Inspection inspection, Loaded library, String directory) {
        String components = directory + "/openmpi/";
        if (Inspection.exists(components + "lib/openmpi3")) { // Debian's layout.
            components += "lib/openmpi3/";
        }
        boolean linkedIn = LibraryFile.defines(library.path(), "mca_pml_ob1_component");
        if (linkedIn || Inspection.exists(components + "mca_pml_ob1.so")) {
            inspection.hasNoOtherLayers();
        }
        for (OpenMpiDriver driver : OpenMpiDriver.values()) {
            Optional<Loaded> holder = SharedLibraries.load(components + driver.fullName() + ".so");
            if (holder.isEmpty() && linkedIn) {
                holder = linkedIn(inspection, library, driver);
            }
            inspection.add(driver.layer(), holder.isPresent());
            if (driver == OpenMpiDriver.UCX) {
                Ucx.inspect(inspection, holder.flatMap(file -> inspection.dependency(file, "libucp")));
            } else if (driver == OpenMpiDriver.OFI) {
                Libfabric.inspect(inspection, holder.flatMap(file -> inspection.dependency(file, "libfabric")));
            } else if (driver == OpenMpiDriver.OPENIB && holder.isPresent()) {
                inspection.add(
                        Layer.OPENIB_RDMACM,
                        SharedLibraries.isAmong("librdmacm", holder.get().needed()));
            }
        }
    }

    private static Optional<Loaded> linkedIn(Inspection inspection, Loaded library, OpenMpiDriver driver) {
        Optional<Loaded> file =
                driver == OpenMpiDriver.OPENIB ? inspection.dependency("libopen-pal") : Optional.of(library);
        return file.isPresent() && LibraryFile.defines(file.get().path(), driver.fullName() + "_component")
                ? file
                : Optional.empty();
    }

    /** From the file that yields to all others to the one that yields to none. */
    private static void readParameters(Inspection inspection) {
        NotedVariables environment = inspection.environment();
        Optional<String> etc = configuration(inspection.mpi(), environment);
        Optional<String> named =
                environment.get(MCA + "mca_base_param_files").or(() -> environment.get(MCA + "mca_param_files"));
        if (named.isEmpty()) {
            etc.ifPresent(directory -> inspection.read(directory + "/openmpi-mca-params.conf", MCA, false));
            inspection.readPersonal(".openmpi/mca-params.conf", MCA);
        }
        String files = environment.get(MCA + "mca_base_envar_file_prefix").orElse("") + ","
                + environment.get(MCA + "mca_base_param_file_prefix").orElse("") + "," + named.orElse("");
        for (String file : PATHS.splitToList(files).reversed()) {
            inspection.read(file, MCA, true);
        }
        etc.ifPresent(directory -> inspection.read(directory + "/openmpi-mca-params-override.conf", MCA, true));
        if (inspection.mpi().major() >= 5) { // Its launcher's own.
            if (etc.isPresent()) {
                inspection.read(etc.get() + "/prte-mca-params.conf", "PRTE_MCA_", false);
            }
            inspection.readPersonal(".prte/mca-params.conf", "PRTE_MCA_");
        }
    }

    static Optional<String> configuration(MpiLibrary mpi, NotedVariables environment) {
        return environment
                .get("OPAL_SYSCONFDIR")
                .or(() -> environment.get("OPAL_PREFIX").map(prefix -> prefix + "/etc"))
                .or(() -> mpi.path().map(SharedLibraries::directoryOf).map(OpenMpiFiles::configurationBeside))
                .or(() -> environment.get("MPI_HOME").map(home -> home + "/etc"));
    }

    private static String configurationBeside(String libraries) {
        if (libraries.startsWith("/usr/lib64/openmpi")) { // Red Hat's.
            return Inspection.exists("/etc/openmpi-aarch64") ? "/etc/openmpi-aarch64" : "/etc/openmpi-x86_64";
        }
        return MpiFamily.directoryBeside(libraries, "/etc/openmpi");
    }
}
