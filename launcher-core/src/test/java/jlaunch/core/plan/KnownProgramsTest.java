package jlaunch.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jlaunch.core.cli.Typed;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.tasks.SteppedLoop;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownProgramsTest {
    private final SteppedLoop time = new SteppedLoop();
    private final KnownPrograms programs = new KnownPrograms(time.loop);
    private final List<MpiLibrary> found = new ArrayList<>();

    @TempDir
    Path home;

    @BeforeEach
    void install() throws IOException {
        Files.copy(
                Path.of("/bin/true"),
                Files.createDirectory(home.resolve("late")).resolve("app"));
    }

    @Test
    void aProgramIsReadOnceWhateverItsArgumentsAndTaskNumber() {
        assertThat(detect("app one", 1)).isSameAs(detect("app two", 2));
        assertThat(detect("-genv I_MPI_ROOT /opt/2021 app", 3).label()).startsWith("Intel MPI");
        assertThat(detect("app", 4)).isSameAs(found.getFirst());
    }

    @ParameterizedTest
    @CsvSource({
        "SEED, true",
        "OMP_NUM_THREADS, true",
        "LD_LIBRARY_PATH, false",
        "I_MPI_ROOT, false",
        "HOME, false",
        "UCX_CONFIG_DIR, false"
    })
    void itIsReadAgainOnlyForAnotherValueOfAVariableThatTheReadingAskedFor(String name, boolean shared) {
        MpiLibrary first = detect("-genv " + name + " /1 app", 1);
        assertThat(detect("-genv " + name + " /1 app", 2)).isSameAs(first);
        if (shared) {
            assertThat(List.of(detect("-genv " + name + " /2 app", 3), detect("app", 4)))
                    .allSatisfy(mpi -> assertThat(mpi).isSameAs(first));
        } else {
            assertThat(List.of(detect("-genv " + name + " /2 app", 3), detect("app", 4)))
                    .allSatisfy(mpi -> assertThat(mpi).isNotSameAs(first));
        }
    }

    @Test
    void aProgramThatIsRewrittenOrHiddenAndAParameterFileThatAppearsAreNoticed() throws IOException {
        assertThat(detect("app", 1).origin()).contains("links no MPI");

        Files.writeString(home.resolve("late/app"), "#!/bin/sh\n");
        assertThat(detect("app", 2).origin()).contains("is a script");

        Files.copy(
                Path.of("/bin/true"),
                Files.createDirectory(home.resolve("early")).resolve("app"));
        assertThat(detect("app", 3).origin()).contains("links no MPI");

        Files.writeString(Files.createDirectory(home.resolve(".openmpi")).resolve("mca-params.conf"), "pml = ob1\n");
        assertThat(detect("app", 4).installation().parameters()).containsKey("OMPI_MCA_pml");
    }

    @Test
    void onlyLaunchesThatWereQueuedBeforeACheckAndFollowItAtOnceShareIt() {
        time.pass(1);
        assertThat(checksFor("app", 0)).isEqualTo(1);
        assertThat(checksFor("app", 0)).isZero();
        assertThat(checksFor("app", time.nanoTime())).isEqualTo(1);
        assertThat(checksFor("make", 0)).isEqualTo(1);
        assertThat(checksFor("app", 0)).isEqualTo(1);
        time.pass(50);
        assertThat(checksFor("app", 0)).isEqualTo(1);
        assertThat(found).hasSize(6);
    }

    private MpiLibrary detect(String line, int task) {
        LaunchRequest request = request(line);
        ask(request.forTask(Integer.toString(task), request.output()), time.nanoTime());
        time.work();
        return found.getLast();
    }

    private int checksFor(String line, long askedNanos) {
        ask(request(line), askedNanos);
        return time.work();
    }

    private void ask(LaunchRequest request, long askedNanos) {
        programs.detect(request, askedNanos, look -> found.add(look.mpi), error -> {
            throw error;
        });
    }

    private LaunchRequest request(String line) {
        return Typed.request(line, Map.of("HOME", home.toString(), "PATH", home + "/early:" + home + "/late"));
    }
}
