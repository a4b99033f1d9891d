package jlaunch.control.binding;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * What the user asked for, checked but not yet applied to any node. The three texts are the options' values in lower
 * case, and empty when not given; docs/binding.md lists their forms.
 */
public record BindingSpec(String bindTo, String mapBy, String membind, int gpusPerProc, boolean report) {
    public static final BindingSpec NONE = new BindingSpec("", "", "", 0, false);

    /** Checks the options' values. {@code gpusPerProc} is 0 to leave the GPUs alone. */
    public static BindingSpec parse(
            Optional<String> bindTo,
            Optional<String> mapBy,
            Optional<String> membind,
            int gpusPerProc,
            boolean report) {
        if (bindTo.isEmpty() && mapBy.isEmpty() && membind.isEmpty()) {
            return new BindingSpec("", "", "", gpusPerProc, report);
        }
        BindingSpec spec = new BindingSpec(plain(bindTo), plain(mapBy), plain(membind), gpusPerProc, report);
        boolean bindsCpus = spec.layout().isPresent() || spec.mapping().ranksPerObject() > 0;
        boolean bindsMemory = spec.memory().mode() != MemoryPolicy.DEFAULT;
        return new BindingSpec(
                bindsCpus ? spec.bindTo : "",
                bindsCpus ? spec.mapBy : "",
                bindsMemory ? spec.membind : "",
                gpusPerProc,
                report);
    }

    private static String plain(Optional<String> value) {
        return value.orElse("").strip().toLowerCase(Locale.ROOT);
    }

    /** Whether there is nothing to do or to report, so that the topology need not be read. */
    public boolean isNone() {
        return bindTo.isEmpty() && mapBy.isEmpty() && membind.isEmpty() && gpusPerProc == 0 && !report;
    }

    /** How many ranks {@code ppr:N:OBJECT} puts on a node like this one; 0 for any other mapping. */
    public int ranksPerNode(Topology topology, BitSet allowedCpus) {
        Mapping mapping = mapping();
        if (mapping.ranksPerObject() == 0) {
            return 0;
        }
        List<BitSet> objects = ObjectLayout.enough(
                topology.restrictedTo(allowedCpus), mapping.level().orElseThrow(), mapping.count());
        return objects.size() / mapping.count() * mapping.ranksPerObject();
    }

    public void write(Encoder out) {
        out.string(bindTo).string(mapBy).string(membind).number(gpusPerProc).flag(report);
    }

    public static BindingSpec read(Decoder in) {
        return new BindingSpec(in.string(), in.string(), in.string(), in.number(0, Integer.MAX_VALUE), in.flag());
    }

    Optional<CpuLayout> layout() {
        Mapping mapping = mapping();
        return valueOf("-bind-to", () -> CpuLayout.parse(bindTo, mapping));
    }

    MemoryPolicy memory() {
        return valueOf("-membind", () -> MemoryPolicy.parse(membind));
    }

    private Mapping mapping() {
        return valueOf("-map-by", () -> Mapping.parse(mapBy));
    }

    private static <T> T valueOf(String option, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (LaunchException e) {
            throw e.at(option);
        }
    }
}
