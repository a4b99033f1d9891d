package jlaunch.proxy.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.TaskGpus;
import jlaunch.control.binding.Binding;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.binding.GpuShares;
import jlaunch.control.binding.Gpus;
import jlaunch.control.binding.LocalRanks;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.binding.Reservation;
import jlaunch.control.binding.SlotShare;

/**
 * The GPUs of a world's ranks on this node. The world has those that it reserved, or else those that go with its slots,
 * or else all that the job sees.
 *
 * @param variables the names by which ranks are told
 * @param shares for each rank; none if the ranks are told nothing
 */
record RankGpus(List<String> variables, List<List<String>> shares) {
    private static final RankGpus UNTOUCHED = new RankGpus(List.of(), List.of());

    static RankGpus deal(Machine machine, BindingSpec spec, NodeShare share, LocalRanks ranks, List<Binding> bindings) {
        TaskGpus rule = spec.gpus(share.job());
        Reservation reservation = share.reservation();
        boolean dealt = rule.kind() != TaskGpus.Kind.ALL;
        if (!dealt && share.gpus().isEmpty() && !reservation.narrows()) {
            return UNTOUCHED;
        }
        Environment environment = ranks.environments().getFirst();
        Gpus visible = machine.gpus(environment, share.gpus());
        GpuShares own = machine.locate(visible.devices());
        int count = visible.devices().size();
        if (reservation.gpus().length > 0) {
            // A launch that sees other devices than the pool does has chosen its own.
            List<Integer> reserved = Arrays.stream(reservation.gpus()).boxed().toList();
            own = count == reservation.gpuCount() ? own.select(reserved, machine.topology()) : own;
        } else if (count > 0 && reservation.slots().length > 0 && (dealt || reservation.narrows())) {
            own = own.select(SlotShare.positions(count, reservation), machine.topology());
        }
        List<BitSet> cpus = new ArrayList<>(Collections.nCopies(ranks.before(), new BitSet()));
        bindings.forEach(binding -> cpus.add(binding.cpus()));
        long needed = (long) cpus.size() * spec.gpusPerProc();
        if (needed > own.devices().size()) {
            throw LaunchException.input("-gpus-per-proc " + spec.gpusPerProc() + " needs " + needed
                    + " GPUs on this node, but the job sees "
                    + (count == 0 ? "none" : own.devices().size() + " (" + String.join(",", own.devices()) + ")"));
        }
        return count == 0
                ? UNTOUCHED
                : new RankGpus(visible.variables(), own.deal(rule, cpus).subList(ranks.before(), cpus.size()));
    }

    void addVariables(int localRank, Map<String, String> to) {
        for (String name : variables) {
            to.put(name, String.join(",", shares.get(localRank)));
        }
    }

    /** The end of a line of {@code -report-bindings}. */
    String describe(int localRank) {
        return shares.isEmpty() ? "" : "; GPUs " + String.join(",", shares.get(localRank));
    }
}
