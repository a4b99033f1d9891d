package jlaunch.core.plan;

import jlaunch.api.LaunchException;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.binding.LocalRanks;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.binding.Reservation;
import jlaunch.core.cluster.Grant;

/** OpenMP starts a thread for each CPU that a rank may use. This says how many where that is not what the rank is due. */
final class ThreadSettings implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        Grant grant = facts.grant();
        BindingSpec binding = facts.request().binding();
        int asked = binding.cpus().perRank();
        if (asked == 0 && (!grant.scheduled() || binding.isOff())) {
            return;
        }
        int[] ranks = grant.map().ranks().counts(grant.members().size());
        for (int node = 0; node < ranks.length; node++) {
            Grant.Member member = grant.members().get(node);
            NodeShare share = member.share();
            int usable = member.usableCpus();
            int granted = share.job().cpus();
            if (asked > 0) {
                int most = Math.max(usable, Math.max(granted, member.slots()));
                if ((long) ranks[node] * asked > most && !binding.isOff()) {
                    throw LaunchException.input("--cpus-per-rank " + asked + " needs " + (long) ranks[node] * asked
                            + " CPUs on " + member.host() + ", but the job has " + most
                            + "; -bind-to none lets ranks share them");
                }
            } else if (granted < usable) {
                Reservation own = share.reservation();
                long cpus = own.narrows() ? (long) granted * own.slots().length / own.slotCount() : granted;
                settings.set(
                        node,
                        LocalRanks.OPENMP_THREADS,
                        Long.toString(Math.max(1, cpus / ranks[node])),
                        "the job was granted " + granted + " of the " + usable + " CPUs that it can use");
            }
        }
        if (asked > 0) {
            settings.set(LocalRanks.OPENMP_THREADS, Integer.toString(asked), "--cpus-per-rank");
        }
    }
}
