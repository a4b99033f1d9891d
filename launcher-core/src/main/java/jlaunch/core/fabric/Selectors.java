package jlaunch.core.fabric;

import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.Transports.Layer;

/**
 * Names the chosen fabric in each library's spelling, alike on all nodes. Most libraries take the best device that they
 * see, so they are only told where that would be wrong.
 *
 * @param steer whether the choice differs from what some node would take, or was asked for
 * @param mellanox whether every chosen port is one that UCX is made for
 */
record Selectors(Library library, Fabric fabric, boolean steer, boolean mellanox, String reason) {
    void addTo(NodeVariables variables) {
        if (library.isOldIntel()) {
            oldIntel(variables);
        } else if (library.mayBeNewIntel()) {
            variables.set(
                    Knob.I_MPI_FABRICS, "shm:ofi", "Intel MPI 2019 and later reach every fabric through libfabric");
        }
        if (steer && library.mayUseLibfabric()) {
            variables.set(Knob.FI_PROVIDER, provider(), reason);
        }
        if (fabric == Fabric.TCP && library.mayUseUcx()) {
            variables.set(Knob.UCX_TLS, "^ib", reason); // An exclusion keeps shared memory and the GPU transports.
            variables.set(
                    Knob.UCX_WARN_INVALID_CONFIG,
                    "n",
                    "UCX otherwise warns on stdout about excluding what a node lacks");
        }
        if (library.isMpich()) {
            mpich(variables);
        }
        if (library.mayBe(MpiFamily.MVAPICH2) && (fabric == Fabric.ROCE || fabric == Fabric.IWARP)) {
            variables.set(fabric == Fabric.ROCE ? Knob.MV2_USE_RoCE : Knob.MV2_USE_IWARP_MODE, "1", reason);
        }
        if (library.mayBe(MpiFamily.OPEN_MPI)) {
            openMpi(variables);
        }
    }

    /** Left alone, it tries DAPL first and ends on TCP without a word. Naming a fabric also turns that off. */
    private void oldIntel(NodeVariables variables) {
        String name = switch (fabric) {
            case PSM, PSM2 -> "tmi";
            case INFINIBAND -> "ofa";
            case ROCE, IWARP -> "dapl";
            case EFA, SLINGSHOT, TCP -> "tcp";
        };
        variables.set(Knob.I_MPI_FABRICS, "shm:" + name, reason);
        if (fabric.isPsm()) {
            variables.set(Knob.I_MPI_TMI_PROVIDER, fabric.key(), reason);
        }
    }

    /** A list is a filter, from which libfabric takes what it has. Only Intel's has {@code mlx}. */
    private String provider() {
        return switch (fabric) {
            case INFINIBAND, ROCE -> mellanox && library.mayBeNewIntel() ? "mlx,verbs" : "verbs";
            case IWARP -> "verbs";
            case PSM2 -> library.mpi().is(MpiFamily.INTEL) ? "psm2" : "psm2,opx";
            case SLINGSHOT -> "cxi";
            case PSM, EFA, TCP -> fabric.key();
        };
    }

    /** A build with both layers takes the first, which may not know the fabric. One that lacks a layer would abort. */
    private void mpich(NodeVariables variables) {
        boolean ucxDrives = fabric == Fabric.TCP || fabric == Fabric.INFINIBAND || fabric == Fabric.ROCE;
        if (!ucxDrives
                && library.transports().has(Layer.UCX)
                && library.transports().has(Layer.OFI)) {
            variables.set(
                    Knob.MPIR_CVAR_CH4_NETMOD, "ofi", "libfabric drives " + fabric.label() + ", and UCX does not");
        }
    }

    /** Naming a component that a build lacks is fatal, so where the build is unknown this only excludes. */
    private void openMpi(NodeVariables variables) {
        if (variables.isTaken(Knob.OMPI_MCA_pml)) {
            return;
        }
        if (fabric == Fabric.TCP) {
            String mtl = variables.given(Knob.OMPI_MCA_mtl.name());
            if (mtl.isEmpty() || mtl.startsWith("^")) {
                variables.set(Knob.OMPI_MCA_pml, "ob1", reason);
                variables.set(Knob.OMPI_MCA_btl, "^openib,uct,ofi,usnic", reason);
                variables.set(Knob.OMPI_MCA_osc, "^ucx", reason);
            }
        } else if (variables.isTaken(Knob.OMPI_MCA_mtl) || variables.isTaken(Knob.OMPI_MCA_btl)) {
            return;
        } else if (fabric.isVerbs()) {
            openMpiOnVerbs(variables);
        } else if (steer) {
            Layer own = fabric == Fabric.PSM ? Layer.PSM : Layer.PSM2;
            boolean direct = fabric.isPsm() && library.transports().mayHave(own);
            variables.set(Knob.OMPI_MCA_pml, "cm", reason);
            variables.set(Knob.OMPI_MCA_mtl, !direct ? "ofi" : fabric == Fabric.PSM ? "psm" : "psm2,ofi", reason);
        }
    }

    private void openMpiOnVerbs(NodeVariables variables) {
        if (mellanox && library.transports().has(Layer.UCX)) {
            if (steer) {
                variables.set(Knob.OMPI_MCA_pml, "ucx", reason);
            } else if (library.transports().ucxSwitchedOff()) {
                variables.set(Knob.OMPI_MCA_pml, "^cm", "Open MPI's configuration excludes UCX, and would take TCP");
            }
            return;
        }
        boolean openib = library.transports().has(Layer.OPENIB);
        if (openib || (steer && library.mayUseOpenib())) {
            variables.set(Knob.OMPI_MCA_pml, openib ? "ob1" : "^cm", reason);
            if (openib) {
                variables.set(Knob.OMPI_MCA_btl, "^uct,ofi,usnic", reason);
            }
            if (fabric == Fabric.INFINIBAND) {
                variables.set(Knob.OMPI_MCA_btl_openib_allow_ib, "1", "Open MPI 4 otherwise leaves InfiniBand to UCX");
            } else {
                variables.set(Knob.OMPI_MCA_btl_openib_cpc_include, "rdmacm", "udcm connects only InfiniBand ports");
            }
        } else if (library.transports().has(Layer.OFI) && !library.transports().has(Layer.UCX)) {
            variables.set(Knob.OMPI_MCA_pml, "cm", reason);
            variables.set(Knob.OMPI_MCA_mtl, "ofi", reason);
        }
    }
}
