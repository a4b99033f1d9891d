package jlaunch.core.plan;

import jlaunch.core.cluster.Grant;

/** Where the ranks of a {@code --torch-env} launch meet. The rest of its variables differ by rank. */
final class TorchSettings implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        Grant grant = facts.grant();
        if (grant.identity().port() == 0) {
            return;
        }
        String machine = grant.members().getFirst().report().identity();
        boolean alone = grant.members().stream()
                .allMatch(member -> member.report().identity().equals(machine));
        // A lone machine may not be able to look up its own name.
        settings.set("MASTER_ADDR", alone ? "localhost" : grant.identity().firstHost(), "rank 0 runs there");
        settings.set("MASTER_PORT", Integer.toString(grant.identity().port()), "it is free on rank 0's host");
    }
}
