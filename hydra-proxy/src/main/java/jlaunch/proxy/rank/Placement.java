package jlaunch.proxy.rank;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.binding.Binder;
import jlaunch.control.binding.Binding;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.binding.Gpus;
import jlaunch.control.binding.SlotShare;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Self;

/**
 * The CPUs, memory and GPUs of a world's ranks on this node. The world's part of the node is what the scheduler granted,
 * narrowed to its slots if it shares the node with other launches; bindings lie inside that.
 */
public final class Placement {
    private static final Binding UNBOUND = new Binding(new BitSet(), 0, new BitSet(), List.of());

    private final Machine machine;
    private final BitSet proxyCpus = Self.affinity();
    private final BitSet cpus;
    private final Gpus gpus;
    private final boolean gpusNarrowed;
    private final List<Binding> bindings;

    /** {@code ranksBefore} is how many ranks of the job the node has already. */
    public Placement(
            Machine machine, BindingSpec spec, NodeSetup setup, Environment ranks, int ranksBefore, int count) {
        this.machine = machine;
        BitSet granted = new BitSet();
        setup.cpus().forEach(granted::set);
        BitSet allowed = machine.allowedCpus();
        if (granted.intersects(allowed)) {
            allowed.and(granted);
        }
        boolean shared = setup.slots().length > 0 && setup.slots().length < setup.slotCount();
        cpus = shared ? SlotShare.cpus(machine.topology(), allowed, setup.slots(), setup.slotCount()) : allowed;

        boolean needed = spec.gpusPerProc() > 0 || !setup.gpus().isEmpty() || (shared && machine.hasGpu());
        Gpus visible = needed ? Gpus.visible(ranks, machine.sysroot()) : new Gpus(List.of(), List.of());
        if (!setup.gpus().isEmpty() && visible.variables().stream().noneMatch(ranks::has)) {
            visible = new Gpus(
                    visible.devices().isEmpty() ? List.of("CUDA_VISIBLE_DEVICES") : visible.variables(), setup.gpus());
        }
        gpus = shared
                ? new Gpus(visible.variables(), SlotShare.of(visible.devices(), setup.slots(), setup.slotCount()))
                : visible;
        gpusNarrowed = !gpus.devices().isEmpty() && (shared || !setup.gpus().isEmpty());
        if (spec.isNone()) {
            bindings = List.of();
        } else if (setup.slotCount() == 0 && setup.slots().length == count) {
            // Not confined, but beside other launches: each rank takes the binding that goes with its slot.
            List<Binding> all =
                    Binder.bind(spec, machine.topology(), cpus, gpus.devices(), 0, setup.slots()[count - 1] + 1);
            bindings = Arrays.stream(setup.slots()).mapToObj(all::get).toList();
        } else {
            bindings = Binder.bind(spec, machine.topology(), cpus, gpus.devices(), ranksBefore, count);
        }
    }

    /** Adds the variables that give a rank its GPUs. */
    public void addVariables(int localRank, Map<String, String> variables) {
        List<String> own = of(localRank).gpus();
        if (!own.isEmpty() || gpusNarrowed) {
            String value = String.join(",", own.isEmpty() ? gpus.devices() : own);
            gpus.variables().forEach(name -> variables.put(name, value));
        }
    }

    /** Empty for a rank that is not bound. */
    public String locality(int localRank) {
        BitSet own = of(localRank).cpus();
        return own.isEmpty() ? "" : machine.topology().locality(own);
    }

    /** As "0,1,8". Empty for a rank that is not bound. */
    public String cpuList(int localRank) {
        return String.join(
                ",", of(localRank).cpus().stream().mapToObj(Integer::toString).toList());
    }

    public String describe(int localRank) {
        return of(localRank).describe(machine.topology());
    }

    /** Runs the spawn of a rank on this thread with the rank's affinity and memory policy, which it inherits. */
    public int applying(int localRank, IntSupplier spawn) {
        Binding binding = of(localRank);
        BitSet own = binding.cpus().isEmpty() ? cpus : binding.cpus();
        boolean bindsCpus = !own.equals(proxyCpus) && !machine.isDescribed();
        boolean bindsMemory = binding.memoryMode() != 0 && !machine.isDescribed();
        try {
            check("CPUs", bindsCpus ? Self.setAffinity(own) : 0);
            check("memory", bindsMemory ? Self.setMemoryPolicy(binding.memoryMode(), binding.memoryNodes()) : 0);
            return spawn.getAsInt();
        } finally {
            if (bindsCpus) {
                Self.setAffinity(proxyCpus);
            }
            if (bindsMemory) {
                Self.setMemoryPolicy(0, new BitSet());
            }
        }
    }

    private Binding of(int localRank) {
        return bindings.isEmpty() ? UNBOUND : bindings.get(localRank);
    }

    private static void check(String what, int result) {
        if (result < 0) {
            throw LaunchException.system("the kernel refuses to bind " + what + ": " + Errno.text(-result));
        }
    }
}
