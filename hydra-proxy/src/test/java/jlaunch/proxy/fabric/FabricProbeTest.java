package jlaunch.proxy.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.control.protocol.FabricReport.DeviceFile;
import jlaunch.control.protocol.FabricReport.Port;
import jlaunch.control.protocol.FabricReport.PortState;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Limit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FabricProbeTest {
    @TempDir
    Path root;

    private void put(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text + "\n");
    }

    private void sys(String device, String... filesAndTexts) throws IOException {
        for (int i = 0; i < filesAndTexts.length; i += 2) {
            put("sys/class/infiniband/" + device + "/" + filesAndTexts[i], filesAndTexts[i + 1]);
        }
    }

    private FabricReport probe() {
        return FabricProbe.probe(root.toString());
    }

    @Test
    void aMachineWithoutDevicesReportsOnlyItsLimits() {
        assertThat(probe().hasDevices()).isFalse();
        assertThat(probe().memlockHard()).isEqualTo(Limit.MEMLOCK.hard());
    }

    @Test
    void eachPortHasItsOwnLinkLayerStateAndAddress() throws IOException {
        sys("mlx4_0", "hca_type", "MT4099", "fw_ver", "2.42.5000");
        sys("mlx4_0", "ports/1/state", "2: INIT", "ports/1/rate", "56 Gb/sec (4X FDR)");
        sys("mlx4_0", "ports/2/state", "4: ACTIVE", "ports/2/link_layer", "Ethernet");
        sys("mlx4_0", "device/net/ib0/dev_port", "0", "device/net/eth2/dev_port", "0", "device/net/eth2/dev_id", "0x1");
        put("sys/class/infiniband_verbs/uverbs3/ibdev", "mlx4_0");
        put("dev/infiniband/uverbs3", "");
        put("ip-addr", "4: eth2    inet 10.1.0.7/16 brd 10.1.255.255 scope global eth2");

        Adapter adapter = probe().adapters().getFirst();

        assertThat(adapter.model() + " " + adapter.firmware()).isEqualTo("MT4099 2.42.5000");
        assertThat(adapter.file()).isEqualTo(new DeviceFile("/dev/infiniband/uverbs3", 0));
        assertThat(adapter.ports())
                .containsExactly(
                        new Port(1, Fabric.INFINIBAND, PortState.UNCONFIGURED, "56 Gb/sec (4X FDR)", "ib0", ""),
                        new Port(2, Fabric.ROCE, PortState.ACTIVE, "", "eth2", "10.1.0.7"));
    }

    @Test
    void theDriverDecidesTheFabricWhateverUdevCallsTheDevice() throws IOException {
        sys("ibp67s0", "ports/1/state", "4: ACTIVE", "nctxts", "16", "nfreectxts", "13", "device/vendor", "0x1077");
        Files.createSymbolicLink(root.resolve("sys/class/infiniband/ibp67s0/device/driver"), Path.of("../ib_qib"));
        for (int cpu = 0; cpu < 8; cpu++) {
            put("sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings", "00000000,00000011");
        }

        Adapter adapter = probe().adapters().getFirst();

        assertThat(adapter.ports().getFirst().fabric()).isEqualTo(Fabric.PSM);
        assertThat(adapter.file()).isEqualTo(new DeviceFile("/dev/ipath", Errno.ENOENT));
        assertThat(adapter.freeContexts() + "/" + adapter.contexts()).isEqualTo("13/16");
        assertThat(probe()).returns(4, FabricReport::cores).returns(8, FabricReport::cpus);
    }

    @Test
    void everyKindOfDeviceIsRecognisedAndSurvivesTheWire() throws IOException {
        sys("efa_0", "ports/1/state", "4: ACTIVE");
        sys("hfi1_0", "ports/1/state", "1: DOWN", "ports/1/phys_state", "3: Disabled");
        sys("irdma0", "node_type", "4: RNIC", "ports/1/link_layer", "Ethernet");
        sys("scif0", "ports/1/state", "4: ACTIVE");
        put("sys/class/cxi/cxi0/device/net/hsn0/operstate", "up");

        FabricReport report = probe();
        Encoder out = new Encoder();
        report.write(out);

        assertThat(report.adapters())
                .flatMap(Adapter::ports)
                .map(port -> port.fabric() + " " + port.state())
                .containsExactly("EFA ACTIVE", "PSM2 DISABLED", "IWARP DOWN", "SLINGSHOT ACTIVE");
        assertThat(FabricReport.read(new Decoder(out.toBytes()))).isEqualTo(report);
    }

    @Test
    void anAdapterOfNoKnownFabricIsNotTakenForNone() throws IOException {
        sys("rdmap6s0", "node_type", "6: usNIC UDP", "ports/1/state", "4: ACTIVE");
        put("sys/class/bxi/bxi0/nid", "1");
        put("sys/class/net/eth0/mtu", "1500");

        assertThat(probe().adapters()).isEmpty();
        assertThat(probe().otherDevices()).containsExactly("bxi", "rdmap6s0");
    }

    @Test
    void theRightToLockMemoryLiftsTheLimit() throws IOException {
        sys("mlx5_0", "ports/1/state", "4: ACTIVE");
        put("proc/self/limits", "Max locked memory         65536                65536                bytes");
        assertThat(probe().memlockHard()).isEqualTo(65536);

        put("proc/self/status", "CapEff:\t0000000000004000");
        assertThat(probe().memlockHard()).isEqualTo(Limit.UNLIMITED);
    }

    @Test
    void onlyAnExaminationFindsAnAdapterWithoutADriver() throws IOException {
        put("sys/bus/pci/devices/0000:03:00.0/class", "0x020700");
        put("sys/bus/pci/devices/0000:03:00.0/vendor", "0x15b3");
        put("sys/bus/pci/devices/0000:03:00.0/device", "0x1017");
        put("sys/bus/pci/devices/0000:04:00.0/class", "0x020000");

        assertThat(probe().driverless()).isEmpty();
        assertThat(FabricProbe.examine(root.toString()).driverless()).containsExactly("0000:03:00.0 [15b3:1017]");
    }

    @Property(seed = "41")
    void anyBytesAreAReportOrAreRefusedAsMalformed(@ForAll byte[] bytes) {
        try {
            assertThat(FabricReport.read(new Decoder(bytes)).adapters()).hasSizeLessThan(bytes.length);
        } catch (LaunchException e) {
            assertThat(e).hasMessageContaining("malformed");
        }
    }
}
