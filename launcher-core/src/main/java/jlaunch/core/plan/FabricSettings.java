package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.core.cluster.Grant;
import jlaunch.core.fabric.FabricChoice;
import jlaunch.core.fabric.FabricPlan;
import jlaunch.core.fabric.FabricRequest;
import jlaunch.core.fabric.Knob;
import jlaunch.core.mpi.Transports;

/** The settings of the {@link FabricChoice} and of the site file. */
final class FabricSettings implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        LaunchRequest.Tuning tuning = facts.request().tuning();
        Grant grant = facts.grant();
        if (tuning.fabric().isEmpty() && tuning.site().rules().isEmpty() && !hasDevices(grant)) {
            settings.note("Fabric: " + FabricChoice.NO_DEVICES);
            return;
        }
        FabricPlan plan = FabricChoice.choose(new FabricRequest(
                nodes(grant),
                facts.mpi(),
                Transports.of(facts.mpi()),
                facts.user(),
                tuning.site(),
                tuning.fabric(),
                facts.jobKey(),
                FabricRequest.memlockFix(
                        grant.manager(), facts.request().caller().environment())));
        settings.note("Fabric: " + plan.summary());
        plan.warnings().forEach(settings::warn);
        for (int node = 0; node < plan.nodes().size(); node++) {
            FabricPlan.Node planned = plan.nodes().get(node);
            for (FabricPlan.Variable variable : planned.variables().values()) {
                settings.set(node, variable.name(), variable.value(), variable.reason());
            }
            if (!planned.mv2Conf().isEmpty()) {
                settings.supply(node, "mv2.conf", planned.mv2Conf());
                settings.set(
                        node,
                        Knob.MV2_RDMA_CM_CONF_FILE_PATH.name(),
                        NodeSetup.PRIVATE_DIRECTORY,
                        "the node has no /etc/mv2.conf, so one with its address is supplied");
            }
        }
    }

    private static boolean hasDevices(Grant grant) {
        for (Grant.Member member : grant.members()) {
            if (member.report().fabric().hasDevices()) {
                return true;
            }
        }
        return false;
    }

    private static List<FabricRequest.Node> nodes(Grant grant) {
        int[] ranks = grant.map().ranks().counts(grant.members().size());
        List<FabricRequest.Node> nodes = new ArrayList<>();
        for (Grant.Member member : grant.members()) {
            // One of many launches on a node has only its own slots.
            OptionalInt slots = member.share().slotCount() > 0
                    ? OptionalInt.of(member.share().slots().length)
                    : grant.scheduled() ? OptionalInt.of(member.slots()) : OptionalInt.empty();
            nodes.add(FabricRequest.Node.of(member.host(), member.report().fabric(), ranks[nodes.size()], slots));
        }
        return nodes;
    }
}
