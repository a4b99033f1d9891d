package jlaunch.core.mpi;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import jlaunch.api.Words;
import jlaunch.control.protocol.Fabric;

/**
 * A setting by which the user or the site has chosen a fabric, and the fabrics that would satisfy it. A value that is
 * not fully understood is no such choice: jlaunch keeps it and passes no judgement.
 */
public record ExplicitChoice(String setting, Set<Fabric> fabrics) {
    static final Set<Fabric> VERBS = Set.of(Fabric.INFINIBAND, Fabric.ROCE, Fabric.IWARP);
    static final Set<Fabric> TCP = Set.of(Fabric.TCP);

    private static final Splitter ITEMS =
            Splitter.on(CharMatcher.anyOf(",:;")).trimResults().omitEmptyStrings();
    private static final List<String> WITHIN_A_NODE = Words.of("shm self sm vader smcuda mm posix sysv cma knem xpmem"
            + " cuda cuda_copy cuda_ipc gdr_copy rocm ze ofi_rxm ofi_rxd");

    /** The choice, if any, in a variable that lists transports, each of which has a {@code meaning}. */
    static List<ExplicitChoice> in(String name, Function<String, Set<Fabric>> meaning, Variables variables) {
        Set<Fabric> fabrics = EnumSet.noneOf(Fabric.class);
        for (String item : ITEMS.split(Ascii.toLowerCase(variables.given(name)))) {
            if (!WITHIN_A_NODE.contains(item)) {
                Set<Fabric> meant = meaning.apply(item);
                if (meant.isEmpty()) {
                    return List.of();
                }
                fabrics.addAll(meant);
            }
        }
        return fabrics.isEmpty() ? List.of() : List.of(new ExplicitChoice(variables.quote(name), fabrics));
    }
}
