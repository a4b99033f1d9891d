package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;

/** Works out the CPUs and memory of one world's ranks on a node. Pure: the proxy applies the result as it spawns. */
public final class Binder {
    private final BindingSpec spec;
    private final Reservation reservation;
    private final LocalRanks ranks;
    private final Optional<CpuLayout> layout;

    public Binder(BindingSpec spec, NodeShare share, LocalRanks ranks) {
        this.spec = spec;
        this.ranks = ranks;
        reservation = share.reservation();
        layout = CpuLayouts.choose(spec, ranks.worldSize(), share.job());
    }

    /** Whether no rank would be bound on a node with so many CPUs, whose topology then need not be read. */
    public boolean bindsNothing(int cpus) {
        boolean unbound =
                layout.isEmpty() || (layout.get() instanceof EvenShares shares && shares.leavesUnbound(cpus, ranks));
        return unbound && spec.membind().isEmpty() && spec.cpus().only().isEmpty();
    }

    /** The ranks' bindings, all inside {@code job}: the node, cut down to the CPUs that the world may use. */
    public List<Binding> bind(Topology job) {
        Topology machine = spec.narrow(job);
        int[] slots = reservation.slots();
        // Beside other launches, but not confined: each rank takes the place that goes with its slot.
        boolean bySlot = !reservation.confined()
                && slots.length == ranks.count()
                && spec.cpus().rankSlots().isEmpty()
                && !(layout.isPresent() && layout.get().dividesNode());
        int count = bySlot ? reservation.slotCount() : ranks.before() + ranks.count();
        List<BitSet> places = layout.isPresent() ? layout.get().places(machine, count, ranks) : List.of(new BitSet());
        MemoryPolicy memory = spec.memory();
        List<Binding> bindings = new ArrayList<>();
        for (int rank = 0; rank < ranks.count(); rank++) {
            BitSet cpus = places.get((bySlot ? slots[rank] : ranks.before() + rank) % places.size());
            if (!CpuList.contains(job.cpus(), cpus)) {
                throw LaunchException.input("the binding names CPUs " + CpuList.format(cpus)
                        + ", but the job may use only " + CpuList.format(job.cpus()) + " on this node");
            }
            boolean listed = cpus.isEmpty() && !spec.cpus().only().isEmpty();
            bindings.add(memory.applyTo(listed ? machine.cpus() : cpus, machine));
        }
        return bindings;
    }
}
