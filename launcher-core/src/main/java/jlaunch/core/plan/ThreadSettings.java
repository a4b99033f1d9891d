package jlaunch.core.plan;

import jlaunch.api.LaunchException;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.binding.LocalRanks;
import jlaunch.core.cluster.Grant;

/**
 * OpenMP starts a thread for each CPU that a rank may use. This says how many where that is not what the rank is due: threads
 * spin while they wait for each other, so too many can make a job hundreds of times as slow.
 */
final class ThreadSettings implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        Grant grant = facts.grant();
        BindingSpec binding = facts.request().binding();
        int asked = binding.cpus().perRank();
        int[] ranks = grant.map().ranks().counts(grant.members().size());
        for (int node = 0; node < ranks.length && !binding.isOff(); node++) {
            if (asked > 0) {
                checkRoom(grant.members().get(node), ranks[node], asked);
            } else {
                divide(settings, facts, node, ranks[node]);
            }
        }
        if (asked > 0) {
            settings.set(LocalRanks.OPENMP_THREADS, Integer.toString(asked), "--cpus-per-rank");
        }
    }

    private static void checkRoom(Grant.Member member, int ranks, int asked) {
        int most = Math.max(member.usableCpus(), Math.max(member.share().job().cpus(), member.slots()));
        if ((long) ranks * asked > most) {
            throw LaunchException.input("--cpus-per-rank " + asked + " needs " + (long) ranks * asked + " CPUs on "
                    + member.host() + ", but the job has " + most + "; -bind-to none lets ranks share them");
        }
    }

    private static void divide(Settings settings, Facts facts, int node, int ranks) {
        Grant.Member member = facts.grant().members().get(node);
        int usable = member.usableCpus();
        int granted = facts.grant().scheduled()
                ? Math.min(usable, member.share().job().cpus())
                : usable;
        boolean spawned = facts.request().map().ranksBefore() > 0;
        // The default binding leaves these ranks all of the CPUs.
        boolean unbound = facts.request().binding().isUnasked() && ranks > (spawned ? 1 : member.partOf(usable));
        if (granted < usable || unbound) {
            settings.set(
                    node,
                    LocalRanks.OPENMP_THREADS,
                    Integer.toString(Math.max(1, member.partOf(granted) / ranks)),
                    granted < usable
                            ? "the job was granted " + granted + " of the " + usable + " CPUs that it can use"
                            : "the node's ranks share their CPUs");
        }
    }
}
