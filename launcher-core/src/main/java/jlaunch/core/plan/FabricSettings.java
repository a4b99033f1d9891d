package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.NodePath;
import jlaunch.core.cluster.Grant;
import jlaunch.core.fabric.FabricChoice;
import jlaunch.core.fabric.FabricPlan;
import jlaunch.core.fabric.FabricRequest;
import jlaunch.core.mpi.MpiFamily.AddressFile;
import jlaunch.core.mpi.Setting;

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
                facts.user(),
                tuning.site(),
                tuning.fabric(),
                facts.jobKey(),
                FabricRequest.memlockFix(
                        grant.manager(), facts.request().caller().environment())));
        settings.runOn(plan.steering());
        settings.note("Fabric: " + plan.summary() + caveat(plan, facts));
        plan.warnings().forEach(settings::warn);
        for (int node = 0; node < plan.nodes().size(); node++) {
            FabricPlan.Node planned = plan.nodes().get(node);
            for (Setting setting : planned.variables().values()) {
                settings.add(node, setting);
            }
            if (planned.addresses().isPresent()) {
                AddressFile file = planned.addresses().get().file();
                NodePath directory = new NodePath.DirectoryWith(
                        file.name(), planned.addresses().get().text());
                settings.edit(node, variables -> variables.set(file.variable(), directory, file.reason()));
            }
        }
    }

    private static String caveat(FabricPlan plan, Facts facts) {
        if (plan.nodes().size() == 1) {
            return "; within the one node, ranks use shared memory";
        }
        return facts.mpi().linked() || plan.fabric() == Fabric.TCP
                ? ""
                : "; whether the program's library drives it is not known without --mpi";
    }

    private static boolean hasDevices(Grant grant) {
        for (Grant.Member member : grant.members()) {
            if (member.report().fabric().hasDevices()
                    || !member.report().fabric().otherDevices().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private static List<FabricRequest.Node> nodes(Grant grant) {
        int[] ranks = grant.map().ranks().counts(grant.members().size());
        List<FabricRequest.Node> nodes = new ArrayList<>();
        for (Grant.Member member : grant.members()) {
            NodeShare share = member.share();
            int granted = Math.max(
                    member.slots(), Math.max(share.job().cpus(), share.cpus().size()));
            FabricRequest.Node node = FabricRequest.Node.of(
                    member.host(),
                    member.report().fabric(),
                    ranks[nodes.size()],
                    grant.scheduled() ? OptionalInt.of(granted) : OptionalInt.empty());
            if (grant.scheduled()) {
                node = node.confinedTo(member.report().cpus());
            }
            nodes.add(share.reservation().narrows() ? node.narrowedTo(share.slots().length, share.slotCount()) : node);
        }
        return nodes;
    }
}
