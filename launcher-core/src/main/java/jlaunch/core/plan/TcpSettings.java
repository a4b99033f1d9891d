package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.LaunchException;
import jlaunch.core.cluster.Grant;
import jlaunch.core.fabric.Problem;
import jlaunch.core.fabric.TcpChoice;
import jlaunch.core.map.HostAlias;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.platform.linux.InterfaceAddress;

/** The settings of the {@link TcpChoice}. Its turn comes after {@link FabricSettings}. */
final class TcpSettings implements SettingSource {
    /** A proxy gives it the host's name in the map, as Hydra does. MPICH's ch3 device publishes that name's address. */
    private static final String HOST_NAME = "PMI_HOSTNAME";

    @Override
    public void addTo(Settings settings, Facts facts) {
        List<TcpChoice.Node> nodes = new ArrayList<>();
        for (Grant.Member member : facts.grant().members()) {
            nodes.add(new TcpChoice.Node(member.host(), member.report(), member.alias()));
            if (member.alias().isPresent()) {
                confirm(member.alias().get(), member);
            }
        }
        if (!TcpChoice.isNeeded(nodes)) {
            return;
        }
        TcpChoice.Plan plan = TcpChoice.choose(nodes, facts.request().tuning().network());
        for (Problem problem : plan.problems()) {
            settings.warn(problem.brief());
        }
        MpiLibrary mpi = facts.mpi();
        for (int node = 0; node < nodes.size(); node++) {
            nameHost(settings, node, nodes.get(node));
            if (plan.reason().isPresent()) {
                List<String> names = plan.interfaces(node);
                settings.edit(node, variables -> {
                    for (MpiFamily family : mpi.candidates()) {
                        family.useInterfaces(
                                mpi, settings.fabric(), names, plan.reason().get(), variables);
                    }
                });
            }
        }
    }

    private static void confirm(HostAlias alias, Grant.Member member) {
        if (alias.guessed()
                && member.report().fabric().addresses().stream().noneMatch(own -> own.address() == alias.address())) {
            throw LaunchException.input(alias.name() + " is not in the allocation: its address, "
                    + InterfaceAddress.text(alias.address()) + ", is not one of " + member.host() + "'s");
        }
    }

    private static void nameHost(Settings settings, int index, TcpChoice.Node node) {
        String listed = node.alias().isPresent() ? node.alias().get().name() : node.host();
        if (listed.startsWith("localhost") || listed.startsWith("127.")) {
            settings.set(index, HOST_NAME, node.report().hostName(), "other nodes cannot reach " + listed);
        } else if (!listed.equals(node.host())) {
            settings.set(index, HOST_NAME, listed, "the host was listed under this name");
        }
    }
}
