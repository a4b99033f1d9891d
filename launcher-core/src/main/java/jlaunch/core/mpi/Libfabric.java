package jlaunch.core.mpi;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.SharedLibraries.Loaded;

/** libfabric, through which several families reach the network. */
final class Libfabric {
    static final String PROVIDER = "FI_PROVIDER";
    static final String KEY_REASON = "a key that keeps this job's traffic apart from others'";

    private static final String DEVICE = "FI_VERBS_DEVICE_NAME";
    private static final String INTERFACE = "FI_VERBS_IFACE";

    private Libfabric() {}

    static void inspect(Inspection inspection) {
        inspect(inspection, inspection.dependency("libfabric"));
    }

    static void inspect(Inspection inspection, Optional<Loaded> libfabric) {
        inspection.read("/etc/libfabric.conf", "", false);
        if (libfabric.isPresent()) {
            String directory = SharedLibraries.directoryOf(libfabric.get().path());
            inspection.add(Layer.OFI, true);
            inspection.add(
                    Layer.OFI_VERBS,
                    SharedLibraries.isAmong("libibverbs", libfabric.get().needed())
                            || Inspection.exists(directory + "/libfabric/libverbs-fi.so")
                            || inspection.environment().has("FI_PROVIDER_PATH"));
            inspection.read(directory + "/../etc/libfabric.conf", "", false);
        }
    }

    static List<ExplicitChoice> explicitChoices(String variable, Variables variables) {
        return ExplicitChoice.in(variable, Libfabric::fabricsOf, variables);
    }

    static Set<Fabric> fabricsOf(String provider) {
        return switch (provider) {
            case "verbs", "mlx" -> ExplicitChoice.VERBS;
            case "psm" -> Set.of(Fabric.PSM);
            case "psm2", "opx" -> Set.of(Fabric.PSM2);
            case "efa" -> Set.of(Fabric.EFA);
            case "cxi" -> Set.of(Fabric.SLINGSHOT);
            case "tcp", "sockets" -> ExplicitChoice.TCP;
            default -> Set.of();
        };
    }

    /** A list is a filter, from which libfabric takes what it has. */
    static String providers(Fabric fabric) {
        return switch (fabric) {
            case INFINIBAND, ROCE, IWARP -> "verbs";
            case PSM2 -> "psm2,opx";
            case SLINGSHOT -> "cxi";
            case PSM, EFA, TCP -> fabric.key();
        };
    }

    static void select(Steering steering, String providers, Variables variables) {
        if (steering.needed()) {
            variables.set(PROVIDER, providers, steering.reason(), IntelMpi.PROVIDER);
        }
    }

    /** The adapter's name matches as a prefix, so where {@code mlx5_1} would admit {@code mlx5_10} it is no use. */
    static void selectPorts(ChosenPorts ports, Variables variables) {
        if (ports.others() != ChosenPorts.Others.ACTIVE || !ports.fitOneName()) {
            return;
        }
        String adapter = ports.adapters().getFirst();
        boolean unique = ports.otherAdapters().stream().noneMatch(other -> other.startsWith(adapter));
        if (unique) {
            variables.set(DEVICE, adapter, ports.reason(), INTERFACE);
        }
        if (!ports.first().address().isEmpty()
                || (!unique && !ports.first().netdev().isEmpty())) {
            variables.set(INTERFACE, ports.first().netdev(), ports.reason(), DEVICE);
        }
        variables.set("PSM3_NIC", adapter, ports.reason());
    }

    static void useInterfaces(List<String> names, String reason, Variables variables) {
        variables.set("FI_TCP_IFACE", names.getFirst(), reason);
    }

    static void addJobKey(Set<Fabric> installed, String jobKey, Variables variables) {
        UnaryOperator<String> uuid = Libfabric::uuid;
        if (installed.contains(Fabric.PSM)) {
            variables.setKey("FI_PSM_UUID", jobKey, uuid, KEY_REASON);
        }
        if (installed.contains(Fabric.PSM2)) {
            variables.setKey("FI_PSM2_UUID", jobKey, uuid, KEY_REASON);
            variables.setKey("FI_OPX_UUID", jobKey, uuid, KEY_REASON);
        }
        if (installed.contains(Fabric.INFINIBAND) || installed.contains(Fabric.ROCE)) {
            variables.setKey("FI_PSM3_UUID", jobKey, uuid, KEY_REASON);
        }
    }

    private static String uuid(String jobKey) {
        return new StringBuilder(jobKey)
                .insert(20, '-')
                .insert(16, '-')
                .insert(12, '-')
                .insert(8, '-')
                .toString();
    }

    static NamedDevices namedDevices(Variables variables) {
        return new NamedDevices(DEVICE, NamedDevices.of(DEVICE, ",", variables).names(), true);
    }
}
