package jlaunch.core.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import jlaunch.api.TextFile;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.site.Site;
import jlaunch.core.site.SiteFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Options from files. */
class DefaultsTest {
    private static Site site(String text) {
        return SiteFiles.read(new TextFile("site.yaml", text), Site.NONE);
    }

    @Test
    void aSitesDefaultsYieldToLaterFilesVariablesAndOptions() {
        Site system = site("defaults: --timeout 1m -ppn 2 --grace 5");
        Site both = SiteFiles.read(new TextFile("own.yaml", "defaults:\n  - -ppn 3\n  - -genv A 'x y'\n"), system);

        LaunchRequest request = Typed.request("--grace 7 a", Map.of("MPIEXEC_TIMEOUT", "9"), both);

        assertThat(request.map().perNode()).isEqualTo(3);
        assertThat(request.supervision().timeoutMillis()).isEqualTo(9000);
        assertThat(request.supervision().graceMillis()).hasValue(7000);
        assertThat(request.apps().getFirst().variables()).containsEntry("A", "x y");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -n 4          | site.yaml:2: -n cannot be a default
            --explain     | site.yaml:2: --explain cannot be a default
            -l ./app      | site.yaml:2: './app' is not an option
            -bnd-to core  | site.yaml:2: there is no option '-bnd-to'
            -ppn many     | site.yaml:2: -ppn: the value must be a whole number
            """)
    void aBadDefaultIsNamedWithItsLine(String defaults, String message) {
        assertThatThrownBy(() -> Typed.request("a", Map.of(), site("version: 1\ndefaults: " + defaults)))
                .hasMessageStartingWith(message);
    }

    @Test
    void hydrasConfigFileHoldsDefaultsAndALineMayGoOn(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("c"), "-ppn \\\r\n 3\r\n-genv A 1\r\n");

        assertThat(Typed.request("-genv A 2 a", Map.of("HYDRA_CONFIG_FILE", file.toString())))
                .usingRecursiveComparison()
                .ignoringFields("caller")
                .isEqualTo(Typed.request("-ppn 3 -genv A 2 a"));
    }

    @Test
    void aTuningFileSetsParametersAndVariables(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("t"), "-x A=1 --mca pml ucx\nbtl = self,sm\n");

        assertThat(Typed.request("--mca pml ob1 --tune " + file + " a")
                        .apps()
                        .getFirst()
                        .variables())
                .isEqualTo(Map.of("A", "1", "OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "self,sm"));
    }
}
