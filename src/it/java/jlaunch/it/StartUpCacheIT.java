package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A class that the build's training did not reach costs every launch that needs it half a millisecond. */
class StartUpCacheIT {
    /** The linker makes one class, and the order of events decides on a few more. */
    private static final int MOST_UNTRAINED = 15;

    @ParameterizedTest
    @EnumSource(names = {"MPICH_5", "INTEL_MPI", "OPEN_MPI_5"})
    void aLaunchWithAnAdapterAndASiteFileFindsItsClassesInTheCache(MpiLibrary library) {
        Result result = new LocalShell().run("""
                set -e; source "$RESOURCES/fabric/trees"
                adapter n1 mlx5_0 MT4119 16.35 '4: ACTIVE'
                home=$(readlink -f "$(command -v jlaunch)"); home=${home%%/bin/*}
                cp -rs "$home" copy; rm copy/bin/jlaunch copy/lib/command.options; cp "$home/bin/jlaunch" copy/bin
                echo -Xlog:class+load:file=loaded | cat "$home/lib/command.options" - >copy/lib/command.options
                JLAUNCH_SYSROOT=trees/n1 JLAUNCH_CONFIG=$home/share/jlaunch/examples/site/new-nodes-intel-mpi.yaml \\
                  copy/bin/jlaunch -n 2 %s >out 2>err
                grep -c ' of 2 sum 1 ' out; grep -c FabricChoice' ' loaded; grep -v 'shared objects file' loaded
                """.formatted(library.hello()));

        assertThat(result.succeeded().lines()).startsWith("2", "1").hasSizeLessThanOrEqualTo(2 + MOST_UNTRAINED);
    }
}
