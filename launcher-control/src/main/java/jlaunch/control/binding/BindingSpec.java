package jlaunch.control.binding;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import jlaunch.api.TaskGpus;
import jlaunch.api.TaskShape;
import jlaunch.api.Words;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * What the user asked for, checked but not yet applied to any node.
 *
 * @param membind in lower case, and empty when not given
 * @param gpusPerProc 0 to leave the GPUs alone, or {@link #JOBS_GPUS}
 * @param dialect whose reading the options get
 * @param replacing whether jlaunch stands in for that launcher, and so has its defaults too
 */
public record BindingSpec(
        CpuRequest cpus, String membind, int gpusPerProc, boolean report, Dialect dialect, boolean replacing) {
    /** GPUs are dealt out as the scheduler's job says. */
    public static final int JOBS_GPUS = -1;

    /** The most CPUs that a rank can ask for. */
    public static final int MAX_CPUS = CpuList.MAX_CPUS;

    /** What applies when nothing is asked for. */
    public static final BindingSpec NONE =
            new BindingSpec(CpuRequest.of("", ""), "", JOBS_GPUS, false, Dialect.JLAUNCH, false);

    /** Checks the options' values. */
    public static BindingSpec parse(CpuRequest cpus, String membind, int gpusPerProc, boolean report) {
        BindingSpec spec = new BindingSpec(cpus, membind, gpusPerProc, report, Dialect.JLAUNCH, false);
        var _ = CpuLayouts.choose(spec, 1, TaskShape.PLAIN);
        var _ = spec.memory();
        var _ = cpus.excepted();
        if (!List.of("", "node", "slot", "fill").contains(cpus.rankBy())
                && Level.named(cpus.rankBy()).isEmpty()) {
            throw LaunchException.input(
                    "--rank-by: " + Words.excerpt(cpus.rankBy()) + " is not one of node, slot, fill, " + Level.CHOICES);
        }
        if (!cpus.only().isEmpty()) {
            var _ = valueOf("--cpu-list", () -> SlotList.parse(cpus.only()));
        }
        return spec;
    }

    /** As that launcher would take the same options, or none. */
    public BindingSpec replacing(Dialect launcher) {
        return new BindingSpec(cpus, membind, gpusPerProc, report, launcher, launcher != Dialect.JLAUNCH);
    }

    /** For a program whose users know the options from that launcher. */
    public BindingSpec forUsersOf(Dialect launcher) {
        return replacing ? this : new BindingSpec(cpus, membind, gpusPerProc, report, launcher, false);
    }

    /** For a spawned world, whose ranks are not those of the rank file. */
    public BindingSpec withoutRankFile() {
        return new BindingSpec(cpus.withoutRankFile(), membind, gpusPerProc, report, dialect, replacing);
    }

    /** Whether the user wants the ranks' CPUs left alone. */
    public boolean isOff() {
        return cpus.bindTo().equals("none");
    }

    /** Whether any binding is jlaunch's own idea, which must never fail a launch. */
    public boolean isUnasked() {
        return cpus.bindTo().isEmpty()
                && mapping().level().isEmpty()
                && mapping().cpusPerRank() + cpus.perRank() == 0
                && cpus.only().isEmpty()
                && cpus.rankSlots().isEmpty()
                && membind.isEmpty();
    }

    /** How GPUs are dealt out in a job that has asked for this. */
    public TaskGpus gpus(TaskShape job) {
        return gpusPerProc == JOBS_GPUS ? job.gpus() : gpusPerProc == 0 ? TaskGpus.ALL : TaskGpus.each(gpusPerProc);
    }

    /** What {@code ppr:N:OBJECT} asks for, unless the object is the node. */
    public Optional<PerObject> perObject() {
        Mapping mapping = mapping();
        return mapping.ranksPerObject() == 0
                ? Optional.empty()
                : Optional.of(
                        new PerObject(mapping.ranksPerObject(), mapping.level().orElseThrow(), mapping.count()));
    }

    /** The job's part of a node, less what the request keeps off. */
    Topology narrow(Topology machine) {
        if (cpus.only().isEmpty() && cpus.except().isEmpty()) {
            return machine;
        }
        BitSet kept = cpus.only().isEmpty()
                ? (BitSet) machine.cpus().clone()
                : CpuList.union(SlotList.parse(cpus.only()).on(machine, cpus.cpu()));
        kept.andNot(cpus.excepted());
        if (kept.isEmpty()) {
            throw LaunchException.input("all of the job's CPUs (" + CpuList.format(machine.cpus()) + ") are excluded");
        }
        return machine.restrictedTo(kept);
    }

    public void write(Encoder out) {
        cpus.write(out);
        out.string(membind).number(gpusPerProc).flag(report);
        out.number(dialect.ordinal()).flag(replacing);
    }

    public static BindingSpec read(Decoder in) {
        return new BindingSpec(
                CpuRequest.read(in),
                in.string(),
                in.number(JOBS_GPUS, Integer.MAX_VALUE),
                in.flag(),
                in.constant(Dialect.values()),
                in.flag());
    }

    MemoryPolicy memory() {
        return valueOf("-membind", () -> MemoryPolicy.parse(membind));
    }

    Mapping mapping() {
        return cpus.mapBy().isEmpty() ? Mapping.NONE : valueOf("-map-by", () -> Mapping.parse(cpus.mapBy()));
    }

    private static <T> T valueOf(String option, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (LaunchException e) {
            throw e.at(option);
        }
    }
}
