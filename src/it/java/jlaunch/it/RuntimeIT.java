package jlaunch.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What jlaunch does about its own JVM. */
class RuntimeIT {
    private static final Shell HERE = new LocalShell();

    /** Makes {@code tree/bin/jlaunch}, whose options {@code tree/lib/jvm.options} may be added to. */
    private static final Shell WITH_OWN_OPTIONS = HERE.after("""
            cp -rs '%s' tree
            cp -L --remove-destination "$(readlink tree/bin/jlaunch)" tree/bin
            cp -L --remove-destination "$(readlink tree/lib/jvm.options)" tree/lib
            """.formatted(Stage.DISTRIBUTION));

    private static final String LINKERS_USED = """
            echo -Xlog:class+init=info:file=classes >>tree/lib/jvm.options
            tree/bin/jlaunch -n 2 echo hello
            grep -c "Initializing 'jdk/internal/foreign/abi/DowncallLinker'" classes || :
            """;

    @Test
    void theShippedRuntimeNeedsNoPublicLinker() {
        assertThat(WITH_OWN_OPTIONS.run(LINKERS_USED).succeededQuietly().lines())
                .containsExactly("hello", "hello", "0");
    }

    @Test
    void aJdkWhoseInternalsHaveChangedStillLaunches() throws IOException {
        Path patch = Stage.DIRECTORY.resolve("changed-jdk");
        for (String name : List.of("X86_64Architecture", "sysv/CallArranger")) {
            String file = "jdk/internal/foreign/abi/x64/" + name + ".class";
            String code = Files.readString(Path.of(URI.create("jrt:/java.base/" + file)), ISO_8859_1);
            Files.createDirectories(patch.resolve(file).getParent());
            Files.writeString(patch.resolve(file), code.replace("abiFor", "abiNew"), ISO_8859_1);
        }
        Result result = WITH_OWN_OPTIONS.run(
                "echo --patch-module=java.base=" + patch + " >>tree/lib/jvm.options\n" + LINKERS_USED);
        assertThat(result.succeededQuietly().lines()).containsExactly("hello", "hello", "1");
    }

    @ParameterizedTest
    @CsvSource({"-n 1, 1", "-launcher fork -hosts far, 125"})
    void aCrashGivesOneLineAndAPrivateReport(String options, int status) {
        Result result = HERE.run("""
                mkdir ../tmp; ulimit -Sc hard
                TMPDIR=${PWD%%/*}/tmp jlaunch %s sh -c 'kill -SEGV $PPID; sleep 600' >../out
                echo $?; cat ../out; ls -A; stat -c %%a ../tmp/jlaunch-crash.*; grep -c '^#  SIGSEGV' ../tmp/jlaunch-crash.*
                """.formatted(options));
        assertThat(result.lines()).containsExactly(Integer.toString(status), "600", "1");
        assertThat(result.stderr().lines()).singleElement().asString().contains("crashed", "tmp/jlaunch-crash.");
    }

    @Test
    void sigquitReachesTheRanksAndLeavesDescriptorThreeAlone() {
        Result result = HERE.run("""
                jlaunch -outfile-pattern /dev/fd/3 sh -c 'trap "echo quit; exit" QUIT; kill -QUIT $PPID; while :; do sleep 1; done 2>&-' 3>three
                echo $?; cat three
                """);
        assertThat(result.lines()).endsWith("quit").hasSize(2);
        assertThat(result.stderr()).doesNotContain("thread dump");
    }

    @Test
    void theNamesOfStdoutStillMeanTheCallers() {
        Result result = HERE.run("""
                ln -s /dev/stdout link
                for name in /dev/stdout /dev/fd/1 link; do jlaunch -outfile-pattern $name echo $name | cat; done
                jlaunch --keep echo kept
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("/dev/stdout", "/dev/fd/1", "link", "kept");
    }

    @ParameterizedTest
    @ValueSource(strings = {"unlimited", "4194304"})
    void aSmallLaunchReservesLittleHoweverMuchIsAllowed(String limit) {
        Result result = HERE.run("ulimit -v " + limit + """
                ; jlaunch -launcher fork -hosts localhost,far sh -c 'awk "/^VmSize/ { print \\$2 }" /proc/$PPID/status'
                """);
        assertThat(result.succeededQuietly().lines())
                .hasSize(2)
                .allSatisfy(kilobytes -> assertThat(Integer.parseInt(kilobytes)).isLessThan(330 << 10));
    }

    @Test
    void aDeletedDirectoryIsNamed() {
        Result result = HERE.run("mkdir gone; cd gone; rmdir ../gone; jlaunch echo started");
        assertThat(result.status()).isEqualTo(125);
        // Bash has its say before the script's first line.
        assertThat(result.stderr().lines().filter(line -> !line.startsWith("shell-init")))
                .containsExactly("jlaunch: the current directory has been deleted; change to another");
    }

    @Test
    void aLowLimitOnProcessesIsNamedWhereverItBites() {
        Result result = HERE.run("""
                used=$(ps -Lu "$USER" --no-headers | wc -l)
                for room in 0 12 30 40; do (ulimit -u $((used + room)); exec jlaunch -n 200 sleep 600); done
                """);
        assertThat(result.stderr().lines()).hasSize(4).allMatch(line -> line.matches("jlaunch: .*ulimit -u.*"));
    }
}
