package jlaunch.proxy.rank;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import jlaunch.control.binding.Binder;
import jlaunch.control.binding.Binding;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.binding.CpuList;
import jlaunch.control.binding.LocalRanks;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.binding.SlotShare;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.linux.Affinity;
import jlaunch.platform.linux.Spawn;

/**
 * The CPUs, memory and GPUs of a world's ranks on this node. The world's part of the node is what the scheduler granted,
 * narrowed to its slots if it shares the node with other launches; bindings lie inside that. Making one may read files.
 */
public final class Placement {
    private final Machine machine;
    private final BitSet proxyCpus = Affinity.own();
    private final BitSet cpus;
    private final boolean unasked;
    private final boolean described;
    private final boolean oneSession;
    private final List<Binding> bindings;
    private final RankGpus gpus;
    private final List<Map<String, String>> identities;

    public Placement(Machine machine, WorldSpec world, NodeSetup setup, LocalRanks ranks) {
        this.machine = machine;
        NodeShare share = setup.share();
        BitSet allowed = machine.allowedCpus(share.cpus());
        cpus = share.reservation().narrows() ? SlotShare.cpus(machine.topology(allowed), share.reservation()) : allowed;
        BindingSpec spec = world.parent().isPresent() ? world.binding().withoutRankFile() : world.binding();
        unasked = spec.isUnasked();
        described = machine.isDescribed();
        oneSession = setup.oneSession();
        Binder binder = new Binder(spec, share, ranks);
        bindings = binder.bindsNothing(cpus.cardinality())
                ? Collections.nCopies(ranks.numbers().size(), Binding.NONE)
                : binder.bind(machine.topology(allowed).restrictedTo(cpus));
        gpus = RankGpus.deal(machine, spec, share, ranks, bindings);
        identities = setup.identity().of(world.hosts(), world.map(), ranks.numbers());
        if (spec.report()) {
            machine.topology();
        }
    }

    /** Adds the variables that tell a rank its place and its GPUs. */
    public void addVariables(int localRank, Map<String, String> variables) {
        variables.putAll(identities.get(localRank));
        gpus.addVariables(localRank, variables);
    }

    /** Empty for a rank that is not bound. */
    public String locality(int localRank) {
        BitSet own = bindings.get(localRank).cpus();
        return own.isEmpty() ? "" : machine.topology().locality(own);
    }

    /** As "0-3,8". Empty for a rank that is not bound. */
    public String cpuList(int localRank) {
        return CpuList.format(bindings.get(localRank).cpus());
    }

    public String describe(int localRank) {
        return bindings.get(localRank).describe(machine.topology()) + gpus.describe(localRank);
    }

    /** Gives a rank that is about to start its CPUs and its memory policy. Ranks that take turns at the CPUs share a session. */
    public void apply(int localRank, Spawn spawn) {
        if (oneSession) {
            spawn.shareSession();
        }
        if (described) {
            return;
        }
        Binding binding = bindings.get(localRank);
        BitSet own = binding.cpus().isEmpty() ? cpus : binding.cpus();
        if (!own.equals(proxyCpus)) {
            spawn.bind(own, !unasked); // A sandbox may forbid it.
        }
        spawn.bindMemory(binding.memoryMode(), binding.memoryNodes());
    }
}
