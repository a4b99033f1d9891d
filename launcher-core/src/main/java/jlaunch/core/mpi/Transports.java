package jlaunch.core.mpi;

import com.google.common.base.Splitter;
import java.io.File;
import java.util.EnumSet;
import java.util.Set;

/**
 * The network layers that an MPI library was built with. Reading them touches files, so it is left until a job has a
 * fabric to choose.
 *
 * @param built those that it is seen to have
 * @param complete whether it has no others. MPICH can hide one inside itself; Open MPI cannot.
 * @param ucxSwitchedOff whether Open MPI's own configuration excludes UCX, as Debian's does
 */
public record Transports(Set<Layer> built, boolean complete, boolean ucxSwitchedOff) {
    public static final Transports UNKNOWN = new Transports(Set.of(), false, false);

    public enum Layer {
        UCX("libucp", "mca_pml_ucx"),
        OFI("libfabric", "mca_mtl_ofi"),
        OPENIB("libibverbs", "mca_btl_openib"),
        PSM("libpsm_infinipath", "mca_mtl_psm"),
        PSM2("libpsm2", "mca_mtl_psm2");

        private final String library;
        private final String component;

        Layer(String library, String component) {
            this.library = library;
            this.component = component;
        }
    }

    public static Transports of(MpiLibrary mpi) {
        if (mpi.path().isEmpty() || !mpi.linked()) {
            return UNKNOWN;
        }
        boolean openMpi = mpi.family() == MpiFamily.OPEN_MPI;
        String directory = SharedLibraries.directoryOf(mpi.path().get());
        String components = directory + "/openmpi/";
        if (openMpi && new File(components + "lib/openmpi3").isDirectory()) { // Debian's layout.
            components += "lib/openmpi3/";
        }
        Set<Layer> built = EnumSet.noneOf(Layer.class);
        for (Layer layer : Layer.values()) {
            boolean inside = mpi.needs(layer.library) && !(layer == Layer.OPENIB && openMpi && mpi.major() >= 5);
            if (inside || (openMpi && new File(components + layer.component + ".so").exists())) {
                built.add(layer);
            }
        }
        // Components that are neither files here nor linked in could be anywhere.
        boolean complete = openMpi && (mpi.needs("libpmix") || new File(components + "mca_pml_ob1.so").exists());
        String pml = openMpi ? McaFiles.ofSite(mpi.path().get()).getOrDefault("pml", "") : "";
        return new Transports(
                built,
                complete,
                pml.startsWith("^")
                        && Splitter.on(',').splitToList(pml.substring(1)).contains("ucx"));
    }

    public boolean has(Layer layer) {
        return built.contains(layer);
    }

    /** Whether the layer cannot be ruled out. */
    public boolean mayHave(Layer layer) {
        return !complete || has(layer);
    }
}
