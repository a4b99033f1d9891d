package jlaunch.core.fabric;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import jlaunch.api.Words;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.Transports.Layer;

/**
 * A variable by which the user or the site file has chosen a fabric, and the fabrics that would satisfy it. A value
 * that is not fully understood is no wish: jlaunch keeps it and passes no judgement.
 */
record Wish(String setting, Set<Fabric> fabrics) {
    private static final Splitter ITEMS =
            Splitter.on(CharMatcher.anyOf(",:;")).trimResults().omitEmptyStrings();
    private static final List<String> WITHIN_A_NODE = Words.of(
            "shm self sm vader smcuda mm posix sysv cma knem xpmem cuda cuda_copy cuda_ipc gdr_copy rocm ofi_rxm ofi_rxd");

    static List<Wish> read(Library library, NodeVariables variables) {
        List<Wish> wishes = new ArrayList<>();
        boolean guess = !library.mpi().linked();
        if (library.isOldIntel() || (guess && library.mpi().family() != MpiFamily.INTEL)) {
            add(wishes, variables, "I_MPI_FABRICS", Wish::intelFabric);
        }
        if (library.mayBeNewIntel()) {
            add(wishes, variables, "I_MPI_OFI_PROVIDER", Wish::provider);
        }
        boolean ucx = library.isMpich() && library.transports().has(Layer.UCX);
        if (guess || library.mayBeNewIntel() || (library.isMpich() && !ucx)) {
            add(wishes, variables, "FI_PROVIDER", Wish::provider);
        }
        if (guess || ucx || variables.given("OMPI_MCA_pml").equals("ucx")) {
            add(wishes, variables, "UCX_TLS", Wish::ucxTransport);
        }
        if (library.mayBe(MpiFamily.OPEN_MPI)) {
            add(wishes, variables, "OMPI_MCA_mtl", name -> name.startsWith("psm") ? provider(name) : Set.of());
            add(wishes, variables, "OMPI_MCA_btl", Wish::byteTransferLayer);
            if (!variables.given("OMPI_MCA_pml").equals("ob1")) { // Another layer may outrank the TCP that it names.
                wishes.removeIf(wish -> wish.setting.startsWith("OMPI_MCA_btl") && wish.fabrics.contains(Fabric.TCP));
            }
        }
        return wishes;
    }

    private static void add(
            List<Wish> wishes, NodeVariables variables, String name, Function<String, Set<Fabric>> meaning) {
        String value = variables.given(name);
        Set<Fabric> fabrics = EnumSet.noneOf(Fabric.class);
        for (String item : ITEMS.split(Ascii.toLowerCase(value))) {
            if (!WITHIN_A_NODE.contains(item)
                    && !fabrics.addAll(meaning.apply(item))
                    && meaning.apply(item).isEmpty()) {
                return;
            }
        }
        if (!fabrics.isEmpty()) {
            wishes.add(new Wish(name + "=" + value, fabrics));
        }
    }

    private static Set<Fabric> verbs() {
        return EnumSet.of(Fabric.INFINIBAND, Fabric.ROCE, Fabric.IWARP);
    }

    private static Set<Fabric> intelFabric(String name) {
        return switch (name) {
            case "ofa", "dapl" -> verbs();
            case "tmi" -> Set.of(Fabric.PSM, Fabric.PSM2);
            case "tcp" -> Set.of(Fabric.TCP);
            default -> Set.of();
        };
    }

    private static Set<Fabric> provider(String name) {
        return switch (name) {
            case "verbs", "mlx" -> verbs();
            case "psm" -> Set.of(Fabric.PSM);
            case "psm2", "opx" -> Set.of(Fabric.PSM2);
            case "efa" -> Set.of(Fabric.EFA);
            case "cxi" -> Set.of(Fabric.SLINGSHOT);
            case "tcp", "sockets" -> Set.of(Fabric.TCP);
            default -> Set.of();
        };
    }

    private static Set<Fabric> ucxTransport(String name) {
        boolean rdma = name.equals("ib") || name.startsWith("rc") || name.startsWith("ud") || name.startsWith("dc");
        return rdma ? verbs() : name.equals("tcp") ? Set.of(Fabric.TCP) : Set.of();
    }

    private static Set<Fabric> byteTransferLayer(String name) {
        return name.equals("openib") ? verbs() : name.equals("tcp") ? Set.of(Fabric.TCP) : Set.of();
    }
}
