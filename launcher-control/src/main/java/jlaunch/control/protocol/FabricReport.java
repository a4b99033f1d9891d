package jlaunch.control.protocol;

import java.util.List;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.platform.linux.InterfaceAddress;
import jlaunch.platform.linux.Limit;

/**
 * What a proxy's probe saw on one node. Text that the kernel does not give is empty.
 *
 * @param otherDevices the adapters, by name or class, that are of none of the fabrics; a library may well drive them
 * @param memlockSoft in bytes, or {@link Limit#UNLIMITED}
 * @param memlockHard likewise; unlimited for a process with a fabric device whose privileges lift the limit
 * @param driverless fabric adapters on the PCI bus that no RDMA driver serves; only an examination looks for them
 * @param hasMv2Conf whether {@code /etc/mv2.conf} exists
 * @param hasCopyModule whether KNEM or XPMEM is loaded, through which ranks map each other's memory
 * @param cores all the cores of a node with PSM contexts, which its jobs share; otherwise 0
 * @param cpus likewise their hardware threads
 * @param addresses of the real machine, also where the rest is read from a copy
 */
public record FabricReport(
        List<Adapter> adapters,
        List<String> otherDevices,
        long memlockSoft,
        long memlockHard,
        List<String> driverless,
        boolean hasMv2Conf,
        boolean hasCopyModule,
        int cores,
        int cpus,
        List<InterfaceAddress> addresses) {

    public static final FabricReport NONE = new FabricReport(
            List.of(), List.of(), Limit.UNLIMITED, Limit.UNLIMITED, List.of(), false, false, 0, 0, List.of());

    public enum PortState {
        ACTIVE,
        /** The link is up, but no subnet manager has configured it. */
        UNCONFIGURED,
        DOWN,
        DISABLED
    }

    /** A file under {@code /dev} and why it would not open; 0 if it did. */
    public record DeviceFile(String path, int errno) {
        private void write(Encoder out) {
            out.string(path).number(errno);
        }

        private static DeviceFile read(Decoder in) {
            return new DeviceFile(in.string(), in.number());
        }
    }

    /** A port, counted from 1, with its network interface and that one's IPv4 address. */
    public record Port(int number, Fabric fabric, PortState state, String rate, String netdev, String address) {
        private void write(Encoder out) {
            out.number(number).number(fabric.ordinal()).number(state.ordinal());
            out.string(rate).string(netdev).string(address);
        }

        private static Port read(Decoder in) {
            return new Port(
                    in.number(),
                    in.constant(Fabric.values()),
                    in.constant(PortState.values()),
                    in.string(),
                    in.string(),
                    in.string());
        }
    }

    /**
     * One adapter.
     *
     * @param file the device file of the adapter's own interface: PSM's, Slingshot's, or else verbs
     * @param verbs its verbs device file, whose path is empty if the kernel offers none
     * @param contexts PSM hardware contexts, or -1 if unknown; likewise {@code freeContexts}
     */
    public record Adapter(
            String name,
            String model,
            String firmware,
            List<Port> ports,
            DeviceFile file,
            DeviceFile verbs,
            int contexts,
            int freeContexts) {

        /** The model of the kernel's RoCE in software, which runs on any Ethernet card. */
        public static final String SOFT_ROCE = "Soft-RoCE";

        private void write(Encoder out) {
            out.string(name).string(model).string(firmware).list(ports, Port::write);
            file.write(out);
            verbs.write(out);
            out.number(contexts).number(freeContexts);
        }

        private static Adapter read(Decoder in) {
            return new Adapter(
                    in.string(),
                    in.string(),
                    in.string(),
                    in.list(Port::read),
                    DeviceFile.read(in),
                    DeviceFile.read(in),
                    in.number(),
                    in.number());
        }
    }

    /** Whether there is any fabric device at all, usable or not. */
    public boolean hasDevices() {
        return !adapters.isEmpty();
    }

    public void write(Encoder out) {
        out.list(adapters, Adapter::write)
                .strings(otherDevices)
                .number(memlockSoft)
                .number(memlockHard);
        out.strings(driverless)
                .flag(hasMv2Conf)
                .flag(hasCopyModule)
                .number(cores)
                .number(cpus);
        out.list(
                addresses,
                (address, to) -> to.string(address.name())
                        .number(address.address())
                        .number(address.prefix())
                        .flag(address.hasCarrier()));
    }

    public static FabricReport read(Decoder in) {
        return new FabricReport(
                in.list(Adapter::read),
                in.strings(),
                in.longNumber(),
                in.longNumber(),
                in.strings(),
                in.flag(),
                in.flag(),
                in.number(),
                in.number(),
                in.list(from -> new InterfaceAddress(from.string(), from.number(), from.number(0, 32), from.flag())));
    }
}
