package jlaunch.core.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.control.protocol.Fabric;

/** The components through which {@link OpenMpi} drives an adapter, and when it takes each. */
enum OpenMpiDriver {
    UCX("ucx", "pml", "ucx", Layer.UCX),
    PSM("cm", "mtl", "psm", Layer.PSM),
    PSM2("cm", "mtl", "psm2", Layer.PSM2),
    OFI("cm", "mtl", "ofi", Layer.OFI),
    OPENIB("ob1", "btl", "openib", Layer.OPENIB);

    static final String UCX_DEVICES = "OMPI_MCA_pml_ucx_devices";

    /** The default of Open MPI 1.10, which later releases begin with a shared queue. */
    private static final String QUEUES =
            "P,128,256,192,128:S,2048,1024,1008,64:S,12288,1024,1008,64:S,65536,1024,1008,64";

    private final String pml;
    private final String framework;
    private final String component;
    private final Layer layer;

    OpenMpiDriver(String pml, String framework, String component, Layer layer) {
        this.pml = pml;
        this.framework = framework;
        this.component = component;
        this.layer = layer;
    }

    /** Those that this build may have for a fabric, in Open MPI's order of priority. */
    static List<OpenMpiDriver> of(Steering steering) {
        List<OpenMpiDriver> drivers = new ArrayList<>();
        for (OpenMpiDriver driver : values()) {
            if (driver.mayBeIn(steering.mpi()) && driver.drives(steering)) {
                drivers.add(driver);
            }
        }
        return drivers;
    }

    boolean mayBeIn(MpiLibrary mpi) {
        boolean removed = (this == PSM || this == OPENIB) && mpi.linked() && mpi.major() >= 5;
        return !removed && mpi.installation().mayHave(layer);
    }

    private boolean drives(Steering steering) {
        Fabric fabric = steering.fabric();
        Installation built = steering.mpi().installation();
        if (this == UCX) {
            return (fabric == Fabric.INFINIBAND || fabric == Fabric.ROCE) && built.mayHave(Layer.UCX_VERBS);
        }
        if (this == OFI) {
            return fabric.isVerbs()
                    ? built.mayHave(Layer.OFI_VERBS) && steering.adapters() != Steering.Adapters.SOFT_ROCE
                    : fabric != Fabric.PSM;
        }
        if (this == OPENIB) {
            return fabric == Fabric.INFINIBAND || (fabric.isVerbs() && built.mayHave(Layer.OPENIB_RDMACM));
        }
        return fabric == (this == PSM ? Fabric.PSM : Fabric.PSM2);
    }

    /** The component's name in its file's name, and in the symbol of one that is linked in. */
    String fullName() {
        return "mca_" + framework + "_" + component;
    }

    Layer layer() {
        return layer;
    }

    /** Why Open MPI would not take this driver, even with {@link #select}. */
    Optional<String> obstacle(Steering steering, boolean asked, Variables variables) {
        String remedy = "; --fabric " + steering.fabric().key() + " overrides that";
        McaSelection layers = new McaSelection("pml", variables);
        McaSelection own = new McaSelection(framework, variables);
        McaSelection against = !layers.admits(pml) ? layers : !own.admits(component) ? own : null;
        if (against != null && !(asked && against.isDefault())) {
            return Optional.of(against.quote() + " rules it out" + (against.isDefault() ? remedy : ""));
        }
        if (asked || own.lists(component)) {
            return Optional.empty();
        }
        if (this == UCX && !favoursUcx(steering, variables)) {
            return Optional.of("Open MPI takes UCX only on Mellanox adapters" + remedy);
        }
        return this == OPENIB && steering.fabric() == Fabric.ROCE
                ? Optional.of("Open MPI does not connect RoCE ports by default" + remedy)
                : Optional.empty();
    }

    /** Whether UCX keeps its high priority on these adapters. On others it ranks below TCP. */
    static boolean favoursUcx(Steering steering, Variables variables) {
        return steering.isMellanox()
                || variables.isGiven(UCX_DEVICES)
                || variables.isGiven("OMPI_MCA_opal_common_ucx_devices");
    }

    /** Makes Open MPI take this driver, in a build that is known to have it. */
    void select(Steering steering, Variables variables) {
        new McaSelection("pml", variables).choose(pml, steering.reason());
        if (this == OPENIB) {
            new McaSelection(framework, variables).admit(component, steering.reason());
            if (steering.fabric() != Fabric.INFINIBAND) {
                variables.set(
                        "OMPI_MCA_btl_openib_cpc_include",
                        "rdmacm",
                        "udcm connects only InfiniBand ports",
                        "OMPI_MCA_btl_openib_cpc_exclude");
            }
            if (steering.fabric() == Fabric.ROCE) {
                variables.set("OMPI_MCA_btl_openib_receive_queues", QUEUES, "rdmacm needs a first queue for each peer");
            }
        } else if (this != UCX) {
            new McaSelection(framework, variables).choose(component, steering.reason());
        }
    }
}
