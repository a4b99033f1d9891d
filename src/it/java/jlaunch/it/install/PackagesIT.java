package jlaunch.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jlaunch.it.Hello;
import jlaunch.it.LocalShell;
import jlaunch.it.MiniCluster;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both packages, on nodes that have no Java. */
class PackagesIT {
    /** A rank that asks its parent, a JVM, for its mappings. The JVM unmaps a cache that it rejects. */
    private static final String CACHE = """
            cache='grep -q /lib/jlaunch.aot /proc/$PPID/maps && echo cached || echo uncached'
            """;

    private final Shell node = Packages.in(Site.headNode()).after(CACHE);
    private final String hello = MpiLibrary.MPICH_5.hello().toString();

    @Test
    void theTarballRunsAJobFromAReadOnlyPathWithBlanksThroughALinkWithNoEnvironment() {
        Result result = node.run("""
                if command -v java || test -w "$tree/lib"; then exit 1; fi
                ln -s "$tree/bin/jlaunch" link
                env -i ./link -hosts node1:2,node2,node3 %s | sort
                env -i ./link -hosts node1,node2 sh -c "$cache"
                """.formatted(hello)).succeededQuietly();

        assertThat(result.lines().subList(0, 4)).isEqualTo(Hello.onNodes(2, 1, 1));
        assertThat(result.lines().stream().skip(4)).containsExactly("cached", "cached");
    }

    @Test
    void aPlainCopyUsesItsCacheAndRunsWithoutOneThatIsDamaged() {
        Result result = node.run("""
                cp -r "$tree" copy
                ln -s copy current
                current/bin/jlaunch sh -c "$cache"
                printf damaged | dd of=copy/lib/jlaunch.aot conv=notrunc status=none
                current/bin/jlaunch sh -c "$cache"
                rm -r copy
                """);

        assertThat(result.succeededQuietly().lines()).containsExactly("cached", "uncached");
    }

    @Test
    void theDebianPackageInstallsRunsAJobAndLeavesNothingWhenRemoved() {
        Shell root = Packages.in(MiniCluster.get().shell("root", "node1"));
        try {
            root.run("dpkg --force-unsafe-io -i \"$packages\"/*.deb").succeededQuietly();
            Result result = node.run("""
                    /usr/bin/jlaunch -n 2 %s | sort
                    /usr/bin/jlaunch sh -c "$cache"
                    test -s /usr/share/bash-completion/completions/jlaunch
                    test -s /usr/share/zsh/vendor-completions/_jlaunch
                    find /opt/jlaunch ! -type l '(' ! -user root -o -perm /022 ')'
                    """.formatted(hello)).succeededQuietly();

            assertThat(result.lines().subList(0, 2)).isEqualTo(Hello.onNodes(2));
            assertThat(result.lines().stream().skip(2)).containsExactly("cached");
        } finally {
            root.run("dpkg -r jlaunch; test ! -e /opt/jlaunch; test ! -L /usr/bin/jlaunch")
                    .succeeded();
        }
    }

    @Test
    void aProxyOfAnotherVersionIsRefusedByName() {
        // The version is a constant in each module's descriptor: a tag, its length, and the text.
        Result result = node.run("""
                cp -r "$tree" other
                rm other/lib/jlaunch.aot
                version=$(jlaunch --version)
                V=${version#* } perl -0777 -pi -e 's/(\\x01\\x00.)\\Q$ENV{V}\\E/$1 . "9" . substr $ENV{V}, 1/gse' \\
                  other/runtime/lib/modules
                trap 'rm -r other' EXIT
                jlaunch -hosts node1,node2 --remote-path "$PWD/other/bin/jlaunch" echo started
                """);

        assertThat(result.status()).isEqualTo(125);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr())
                .matches(
                        "jlaunch: node2 has jlaunch 9.* at .*/other/bin/jlaunch, but this is .*; install the same.*\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"bash ssh.sh >job.out", "sbatch --wait -o job.out slurm.sh", "qsub -sync y -o job.out sge.sh"})
    void theExampleJobScriptsRunSixRanksOnThreeNodes(String submit) {
        assertThat(runExample(Site.headNode(), submit))
                .hasSize(6)
                .allMatch(line -> line.matches("rank . of 6 sum 15 host node. shared 2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"torque.sh", "pbs.sh"})
    void theExamplesForPbsFillTheStandInsJob(String script) {
        assertThat(runExample(
                        Site.TORQUE,
                        "uniq \"$PBS_NODEFILE\" >nodes; PBS_NODEFILE=$PWD/nodes bash " + script + " >job.out"))
                .isEqualTo(Hello.onNodes(1, 1, 1));
    }

    @Test
    void theRuntimeNeedsNoNewerGlibcThanRhel8Has() {
        List<String> minors = Packages.in(new LocalShell())
                .run("objdump -p \"$tree\"/runtime/{bin/java,lib/*.so,lib/server/*.so} | grep -oP 'GLIBC_2\\.\\K\\d+'")
                .succeededQuietly()
                .lines();

        assertThat(minors).isNotEmpty().allMatch(minor -> Integer.parseInt(minor) <= 28);
    }

    @Test
    void aJavaProgramNeedsOnlyTheJarsInTheTree() {
        Result result = Packages.in(new LocalShell())
                .run("""
                '%s/bin/java' -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED \\
                  -cp "$tree/share/jlaunch/java/*" '%s' "$tree"
                """.formatted(System.getProperty("java.home"), Stage.RESOURCES.resolve("install/Workflow.java")));

        assertThat(result.succeededQuietly().lines()).containsExactly("2", "2", "status 0");
    }

    @Test
    void theLicencesAreThere() {
        Result result = Packages.in(new LocalShell()).run("""
                cd "$tree"
                grep -l 'Apache License' share/doc/jlaunch/LICENSE
                grep -l 'Atsuhiko Yamanaka' share/doc/jlaunch/jsch/LICENSE.txt
                grep -l 'GNU General Public License' runtime/legal/java.base/LICENSE
                """);

        assertThat(result.succeededQuietly().lines()).hasSize(3);
    }

    private List<String> runExample(Shell where, String submit) {
        return Packages.in(where).run("""
                cp "$tree"/share/jlaunch/examples/jobs/* .
                ln -s %s app
                { %s; } >&2
                sort job.out
                """.formatted(hello, submit)).succeeded().lines();
    }
}
