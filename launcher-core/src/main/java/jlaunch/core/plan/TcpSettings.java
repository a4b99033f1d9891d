package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.core.cluster.Grant;
import jlaunch.core.fabric.TcpChoice;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;

/** The settings of the {@link TcpChoice}. Its turn comes after {@link FabricSettings}. */
final class TcpSettings implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        List<TcpChoice.Node> nodes = new ArrayList<>();
        for (Grant.Member member : facts.grant().members()) {
            nodes.add(new TcpChoice.Node(member.host(), member.report(), Optional.empty()));
        }
        if (!TcpChoice.isNeeded(nodes)) {
            return;
        }
        TcpChoice.Plan plan = TcpChoice.choose(nodes, Optional.empty());
        plan.problems().forEach(problem -> settings.warn(problem.brief()));
        MpiLibrary mpi = facts.mpi();
        for (int node = 0; node < nodes.size(); node++) {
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
}
