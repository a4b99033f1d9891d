package jlaunch.it.dropin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import jlaunch.it.LocalShell;
import jlaunch.it.Machine;
import jlaunch.it.MpiLibrary;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each option and variable that a real launcher tells of is on the page of other launchers' settings. */
class CompletenessIT {
    private static final String NAMES = """
            options() { grep -oE '^ +-[^ ]+' | tr '|/' '\\n\\n' | sed -E 's/^ *-+//'; }
            variables() { grep -aoE "\\b($2)_[A-Z0-9_]{3,}" "$(realpath $1)"; }
            """;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            MPICH_5    ; $launcher -h | options
            MPICH_5    ; variables $launcher 'HYDRA|MPIEXEC'
            INTEL_MPI  ; $launcher --help | options
            INTEL_MPI  ; variables $launcher.hydra 'I_MPI_(HYDRA|JOB|PIN|FAULT|BIND|OFFLOAD)'
            OPEN_MPI_4 ; $launcher --help all | options
            """)
    void nothingIsLeftOut(MpiLibrary library, String listing) throws IOException {
        List<String> names = new LocalShell()
                .run(NAMES + "launcher=" + library.launcher() + "\n" + listing + " | sort -u")
                .lines();
        List<String> listed = Pattern.compile("`-*([\\w*-]+)")
                .matcher(String.join(
                        " ",
                        Files.readAllLines(Machine.REPOSITORY.resolve("docs/other-launchers.md")).stream()
                                .filter(line -> line.startsWith("| "))
                                .map(line -> line.split("\\|", -1)[2])
                                .toList()))
                .results()
                .map(match -> match.group(1).replace("*", ".*"))
                .toList();

        assertThat(names).hasSizeGreaterThan(10);
        assertThat(names.stream().filter(name -> listed.stream().noneMatch(name::matches)))
                .isEmpty();
    }
}
